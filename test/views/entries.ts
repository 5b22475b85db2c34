import { Writable } from 'node:stream';
import { upgrader } from '../../src/journal/upgrade.ts';
import type { Event } from '../../src/model/events.ts';
import { applyToSummary, emptySummary } from '../../src/state/run-summary.ts';
import { terminalView } from '../../src/views/terminal/lines.ts';

export const ROOT = '/project';
export const COMMAND = "phase-run 4 --check 'npm test'";
export const PLAN = { format: 'phase', path: `${ROOT}/docs/phases/Phase-4-Billing.md`, title: 'Billing', phase: 4 };

export const unit = (id, statuses = ['open'], more = {}) => ({
  id,
  title: `Title ${id}`,
  state: statuses.some((status) => ['open', 'blocked'].includes(status)) ? 'open' : 'complete',
  ui: false,
  dependsOn: [],
  tasks: statuses.map((status, index) => ({ n: index + 1, text: `Task ${index + 1} of ${id}`, status, modules: [] })),
  criteria: ['one', 'two'],
  checks: [],
  ...more,
});

export const schedule = (more = {}) => ({
  plan: PLAN,
  units: [unit('4.1'), unit('4.2')],
  waves: [['4.1', '4.2']],
  waits: {},
  skipped: [],
  checks: [{ command: 'npm test', why: 'the test script' }],
  steps: [{ role: 'implement', agent: 'claude', skills: ['implement'] }],
  warnings: [],
  ...more,
});

export const claim = (more = {}) => ({
  ...{ completed: [1], blocked: [], manual: [], reasons: {} },
  ...{ checks: '', notes: '', decisions: [], followUps: [] },
  ...more,
});

export const check = (more = {}) => ({
  ...{ command: 'npm test', optional: false, ok: true, exitCode: 0, timedOut: false, ms: 1200 },
  ...{ log: `${ROOT}/.git/phase-run/check.log`, excerpt: '' },
  ...more,
});

export const finding = (more = {}) => ({
  ...{ id: 'f-1', check: 'criterion', kind: 'not-met', blocking: true, units: ['4.2'] },
  message: '"A refund lowers the total" NOT_MET',
  ...more,
});

export const verdict = (unit, n, value = 'MET', more = {}) => ({
  ...{ unit, subject: 'criterion', n, text: `Criterion ${n}`, verdict: value, evidence: 'src/a.ts:1' },
  ...more,
});

export const usage = (costUsd) => ({ inputTokens: 1000, cachedTokens: 20_000, outputTokens: 300, costUsd });

export const started = (maxAttempts = 3) => ({
  ...{ type: 'run.started', workflow: 'phase' },
  ...{ argv: ['phase-run', '4', '--check', 'npm test'], cwd: ROOT, command: COMMAND, root: ROOT, pid: 1, maxAttempts },
});

export const wave = (type = 'wave.opened', index = 1) => ({
  ...{ type, wave: `w${index}`, index, plan: PLAN },
  units: { '4.1': 'a', '4.2': 'b' },
  base: { tree: 't', start: 't' },
});

export const opening = () => [started(), { type: 'plan.scheduled', schedule: schedule() }, wave()];

export const gate = (status, more = {}, attempt = 1) => ({
  type: 'gate.finished',
  units: ['4.1', '4.2'],
  attempt,
  result: {
    ...{ gate: 'verify', status, tree: 't', checks: [check()], findings: [], affected: [], changed: [] },
    verdicts: [verdict('4.1', 1), verdict('4.1', 2), verdict('4.2', 1), verdict('4.2', 2)],
    reviewed: true,
    ...more,
  },
});

export const call = (id, role, used, more = {}) => [
  { type: 'call.started', call: id, key: id, role, units: ['4.1'], agent: 'claude', attempt: 1, dir: '/calls' },
  { type: 'call.finished', call: id, ms: 252_000, usage: used, ...more },
];

export const checkpoint = (more = {}) => ({
  type: 'plan.checkpoint',
  checkpoint: { plan: PLAN, units: [unit('4.1', ['done']), unit('4.2', ['done'])], claims: {}, ...more },
});

export const ended = (ending, exitCode) => ({ type: 'run.ended', ending, exitCode });

const upgrade = upgrader();

/** Hands the events on as a journal of format 1 is read. */
export function feed(listen, events: Event[]) {
  for (const event of events) listen(upgrade({ ...event, v: 1, ts: '2026-12-25T10:00:00.123Z', run: 'r1' }));
}

/** A listener that folds each entry before the view hears of it, as a run does. */
export function following(view) {
  const summary = emptySummary();
  const listen = view(summary);
  return (entry) => {
    applyToSummary(summary, entry);
    return listen(entry);
  };
}

export function summaryOf(events) {
  const summary = emptySummary();
  feed((entry) => applyToSummary(summary, entry), events);
  return summary;
}

/** What the terminal view prints for these events. */
export function shown(events, { tty = false, verbose = false } = {}) {
  let text = '';
  const write = (chunk, _encoding, done) => {
    text += chunk;
    done();
  };
  const out = Object.assign(new Writable({ write }), { isTTY: tty });
  feed(
    following((summary) => terminalView(summary, { out, verbose })),
    events,
  );
  return text;
}
