import { expect, test } from 'vitest';
import { openQuestion } from '../../src/state/operations.ts';
import { html } from '../../src/views/html/html.ts';
import { createRunLogView } from '../../src/views/run-view/run-log.ts';
import { createRunView } from '../../src/views/run-view/run-view.ts';
import { runStatusOf, stageOf } from '../../src/views/run-view/status.ts';
import { diffView } from '../../src/views/web/diff.ts';
import { columnsOf } from '../../src/views/web/graph.ts';
import { htmlReport } from '../../src/views/web/report.ts';
import { shownFile } from '../../src/views/web/shown-files.ts';
import { Rig } from '../support/rig.ts';
import { evalResult, FeatureRig } from '../workflows/feature/support.ts';
import { BREAK, CHECK, listFiles, ONE_GO } from '../workflows/queue/backlog.ts';

/** Folds one entry at a time, as a live page does, and checks that each is understood. */
function told(entries) {
  const { runView, add } = createRunView();
  for (const entry of entries) expect(add([entry]), entry.type).toBe(0);
  return runView;
}

const stages = (runView, live = false) =>
  columnsOf(runView).map(({ units }) =>
    units.map((unit) => `${unit.name}: ${stageOf(runView, unit, live)}`).join(', '),
  );
const words = (entries) => htmlReport(entries).replace(/<style>.*<\/style>|<[^>]+>/g, '');

const FAILED = { role: 'implement', units: ['4.1'], agent: 'claude', failure: { kind: 'usage-limit', detail: '' } };
const stamped = (...events) =>
  [
    {
      type: 'run.started',
      workflow: 'phase',
      argv: ['phase-run', '4'],
      command: 'phase-run 4',
      root: '/p',
      maxAttempts: 3,
    },
    ...events,
  ].map((event, n) => ({ v: 1, ts: new Date(1e12 + n * 1000).toISOString(), run: 'one', ...event }));
const ASKED = { type: 'question.asked', question: { kind: 'red-baseline', checks: [] } };
const WAITING = { type: 'wait.started', until: 2e12, ...FAILED };
const ended = (exitCode, ending) => ({ type: 'run.ended', exitCode, ending });

test.each([
  ['Running', true, []],
  ['Interrupted', false, [ASKED]],
  ['Needs you', true, [ASKED]],
  ['Running', true, [ASKED, { type: 'question.answered', kind: 'red-baseline', answer: 'go' }]],
  ['Waiting', true, [WAITING]],
  ['Running', true, [WAITING, { type: 'wait.finished', ms: 1, ...FAILED }]],
  ['Done', false, [ended(0, { kind: 'done' })]],
  ['Paused', false, [ended(4, { kind: 'budget', measure: 'costUsd', limit: 1, spent: 2 })]],
  ['Failed', false, [ended(1, { kind: 'red-baseline', checks: [] })]],
])('the status of a run is %s (case %#)', (word, live, events) => {
  expect(runStatusOf(told(stamped(...events)), live).word).toBe(word);
});

test('an entry that cannot be understood is counted, and the rest are told', () => {
  const { runView, add } = createRunView();
  expect(add(stamped({ type: 'gate.finished' }, { type: 'notice', ts: 'soon' }, { type: 'from.later' }, ASKED))).toBe(
    2,
  );
  expect(openQuestion(runView.summary)).toEqual(ASKED.question);
});

test('a verdict that does not list the changed files is understood', () => {
  const result = { gate: 'verify', status: 'PASS', checks: [], verdicts: [], findings: [], affected: [] };
  const runView = told(stamped({ type: 'gate.finished', units: ['4.1'], attempt: 1, result }));
  expect(runView.units.get('4.1').stage).toBe('built');
});

test('a phase that fails shows which sprint did, with its evidence and the command that resumes', async () => {
  const sprints = [{ id: '4.1', tasks: [{ status: 'x' }] }, '4.2', '4.3', { id: '4.4', depends: 'Sprint 4.3' }];
  const rig = new Rig({ phases: { 4: sprints } });
  rig.agent.on({ role: 'review' }, { verdicts: { '4.3 | 1': 'NOT_MET | README.md:1 says otherwise' } });
  expect(await rig.run('4', ...ONE_GO)).toExit(1);

  expect(stages(told(rig.journal()))).toEqual([
    'Sprint 4.1: earlier',
    'Sprint 4.2: stopped, Sprint 4.3: failed',
    'Sprint 4.4: waiting',
  ]);
  expect(words(rig.journal())).toMatch(/To resume.*phase-run 4.*Not metPart 4\.3 worksREADME\.md:1 says otherwise/s);
  expect(words(rig.journal().slice(0, -3))).toContain('Interrupted');
});

test('a task list shows what was done, parked and left', async () => {
  const rig = new Rig({ config: CHECK, files: listFiles(['T001', 'T002', { id: 'T003', depends: 'T002' }]) });
  rig.agent.on({ role: 'implement', unit: 'T002' }, BREAK);
  await rig.run('work', ...ONE_GO);

  const runView = told(rig.journal());
  expect(stages(runView)).toEqual(['T001: done', 'T002: parked', 'T003: skipped']);
  expect(runStatusOf(runView, false).word).toBe('Parked');
  expect(words(rig.journal())).toMatch(
    /What next\s+[^⚠]*phase-run work .*--retry-parked.*⚠ T002 — parked.*work-phase\/T002/,
  );
  const { job: wave } = runView.units.get('T002');
  expect(rig.git('diff', '--name-only', wave.base.tree, wave.tree)).toContain('broken.txt');
});

test('a feature shows its groups, items and cycles', async () => {
  const rig = new FeatureRig();
  rig.evaluations(evalResult('PASS', 'FAIL'), evalResult());
  expect(await rig.feature()).toExit(0);

  expect(stages(told(rig.journal()))).toEqual(['F03.1: done', 'F03.2: done', 'Evaluation: done']);
  expect(words(rig.journal())).toContain('✓ MetA user can upload a videoAPI-UPLOAD-01');
  expect(words(rig.journal())).toMatch(
    /PassedAPI-UPLOAD-02 An empty file is refused.*Evaluation: fail \(1 passed, 1 failed\).*Fix: committed.*Evaluation: clean/s,
  );
});

test('a step plan shows its acceptance', async () => {
  const plan = '# Plan: Search\n\n## Steps\n\n1. Add the index.\n\n## Acceptance Criteria\n\n- [ ] A note is found.\n';
  const rig = new Rig({ config: CHECK, files: { 'plan.md': plan } });
  expect(await rig.run('steps', 'plan.md')).toExit(0);

  expect(stages(told(rig.journal()))).toEqual(['The plan: done', 'Acceptance: done']);
  expect(words(rig.journal())).toMatch(/Acceptance✓ MetA note is found/);
});

test('a bare run log may leave fields out, or hold ones of its own', () => {
  const { runView, add } = createRunLogView('log.jsonl');
  const line = (sprint, gate, result, more) => ({ ts: '2026-03-02T09:00:00Z', sprint, gate, result, ...more });
  const lines = [
    line('2.1', 'implement', 'blocked', { summary: { odd: true } }),
    line('2.1', 'doc_sync', 'pass', { files: 'a.ts' }),
    line(2.2, 'task', 'start', { summary: 3, wave: 2 }),
    line(2.2, 'constructor', 'fail', { wave: 2 }),
    line('2.3', 'verify', 'pass', { ts: 'never' }),
    {},
  ];

  expect(add(lines)).toBe(2);
  expect(stages(runView)).toEqual(['Sprint 2.1: blocked', 'Sprint 2.2: failed']);
  expect(runView.units.get('2.2').tasks).toMatchObject([{ n: 3 }]);
});

const checked = (command) => [
  { type: 'check.started', command },
  { type: 'check.finished', result: { command, ok: false, exitCode: 1, ms: 1, excerpt: '', log: '/p/log' } },
];
const warned = (message) => ({ type: 'notice', notice: { kind: 'warning', problem: { message } } });

test('entries that print nothing do not push out the start of the log or the timeline', () => {
  const silent = Array(12_000).fill({ type: 'gate.idle', gate: 'verify' });
  const page = words(stamped(warned('The first line'), ...checked('the-first-check'), ...silent));
  expect(page).toMatch(/Timeline.*the-first-check.*Log.*The first line/s);
  expect(page).not.toContain('not shown');
});

test.each([
  ['lines', 2001, (n) => warned(`Line ${n}`)],
  ['lines', 13_000, (n) => warned(`Line ${n}`)],
  ['steps', 5001, (n) => checked(`check-${n}`)],
])('a page says that it leaves out earlier %s of %i', (what, length, event) => {
  const page = words(stamped(...Array.from({ length }, (_, n) => event(n)).flat()));
  expect(page).toContain(`Earlier ${what} are not shown.`);
  expect(page).toMatch(new RegExp(`(Line |check-)${length - 1}`));
});

test("a diff that is cut short names its unit as one word of the shell's", () => {
  const lines = Array.from({ length: 2001 }, (_, at) => ({ after: at + 1, text: '' }));
  const files = [shownFile({ path: 'a.js', status: 'added', lines })];
  const view = diffView({ files, shared: [], withheld: [] }, { id: 'Search index' }, 'unit');
  expect(html`${view}`.markup.replaceAll('&#39;', "'")).toContain("phase-run diff 'Search index'");
});
