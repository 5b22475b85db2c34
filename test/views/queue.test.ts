import { expect, test } from 'vitest';
import { runJson } from '../../src/views/json.ts';
import { runLogLines } from '../../src/views/run-log.ts';
import { parkReason, recoverCommand } from '../../src/views/wording/parked.ts';
import { promptFor } from '../../src/views/wording/questions.ts';
import * as the from './entries.ts';

const { check, claim, ended, finding, gate, shown, unit, verdict } = the;

const plan = { format: 'tasks', path: `${the.ROOT}/tasks.md`, title: 'Accounts' };
const red = (more = {}) =>
  finding({ check: 'command', units: ['T-015'], message: 'npm test failed', detail: 'expected 2', ...more });
const failed = (failure, name = 'verify') => ({ kind: 'gate', gate: name, failures: [failure] });
const parked = (more = {}) => ({
  ...{ units: { 'T-015': 'd' }, branch: 'work-phase/T-015', commit: 'c', from: 'e4f5a6b', cause: failed(red()) },
  ...more,
});
const completed = {
  ...{ unit: 'T-014', title: 'Reset', from: 'a1b2c3d000', to: 'e4f5a6b000', verified: 3, reviewed: true },
  unshown: [verdict('T-014', 4, 'UNVERIFIED')],
};
const report = (text = 'Tidy the mailer') => ({
  plan,
  units: [unit('T-014', ['done'])],
  completed: [{ ...completed, title: text }],
  parked: [{ unit: 'T-015', title: text, earlier: false, parked: parked({ cause: failed(red({ detail: text })) }) }],
  skipped: [{ unit: 'T-016', title: text, waitsFor: ['T-015'] }],
  left: ['T-017'],
  followUps: [{ unit: 'T-014', text }],
});
const opened = (id) => ({ ...the.wave(), plan, units: { [id]: 'd' } });
const schedule = the.schedule({
  ...{ plan, units: [unit('T-014'), unit('T-015', ['open'], { dependsOn: ['T-014'] })], suite: 'npm run e2e' },
  waves: [['T-014'], ['T-015']],
  skipped: [{ unit: 'T-009', reason: 'parked' }],
});
const night = (ending, text?) => [
  { ...the.started(2), workflow: 'queue', command: 'work-phase' },
  { type: 'plan.scheduled', schedule },
  opened('T-014'),
  ...the.call('a', 'implement', the.usage(0.5)),
  { type: 'wait.finished', role: 'implement', units: ['T-014'], ms: 90_000 },
  gate('PASS', { findings: [finding({ excused: { by: 'expected', reason: 'the task asks for it' } })] }),
  gate('PASS', { gate: 'commit' }),
  { type: 'wave.closed', outcome: 'passed', tree: 't' },
  { type: 'task.completed', task: completed },
  opened('T-015'),
  { type: 'park.finished', parked: parked() },
  { type: 'wave.closed', outcome: 'parked', tree: 't' },
  { type: 'queue.reported', report: report(text) },
  ended(ending, 1),
];
const PARKED = { kind: 'parked', parked: [parked()] };
const crash = { kind: 'crash', detail: 'segfault' };

test.each([
  '  1. T-014 — Title T-014\n  2. T-015 — Title T-015 (depends on T-014)\n',
  '--retry-parked tries again): T-009',
  ':00 ✓ T-014 — a1b2c3d..e4f5a6b — 3 criteria verified\n',
  ':00 ⚠ T-015 — parked (tests failed) — recover: work-phase/T-015\n',
  'Accounts: 1 completed, 1 parked, 1 skipped, 1 not reached',
  'Accepted, but not verified: criterion 4: Criterion 4',
  'the task asks for it',
  'T-015: npm test failed',
  '\n      git merge --squash work-phase/T-015\n',
  'T-016 — Tidy the mailer: waits for T-015',
  'Not reached\n  T-017',
  'T-014: Tidy the mailer',
  '1m30s waiting',
  '$0.50',
])('a night on a task list tells %j', (part) => {
  expect(shown(night(PARKED))).toContain(part);
});

test.each([
  [PARKED, 'work parked: T-015'],
  [{ ...PARKED, breaker: 2 }, '2 tasks parked in a row'],
  [{ kind: 'max-reached', max: 2 }, 'Stopped after 2 tasks'],
  [{ kind: 'waiting', units: ['T-016'] }, 'cannot do: T-016'],
  [{ kind: 'stopped', units: ['T-015'] }, 'You stopped the run at T-015'],
  [{ kind: 'park-failed', units: ['T-015'], paths: ['vendor/x'], why: 'nested-repository' }, 'vendor/x'],
  [{ kind: 'red-baseline', checks: [check({ ok: false })] }, 'red baseline'],
  [{ kind: 'attempts-used', gate: 'commit', units: ['T-015'], failures: [red()], history: [] }, 'Commit failed'],
  [{ kind: 'agent-failed', role: 'implement', units: ['T-015'], agent: 'codex', failure: crash }, 'segfault'],
  [{ kind: 'git-moved', how: 'switched-branch', detail: '' }, 'Switch back'],
])('a task list ends in its own words: %#', (ending, part) => {
  const text = shown(night(ending));
  expect(text.split(part)).toHaveLength(2);
  expect(text).not.toMatch(/sprint|wave/i);
  expect(text.includes('--allow-red')).toBe(ending.kind === 'red-baseline');
  expect(text.endsWith('\n  work-phase\n')).toBe(true);
});

test('text from a list or a worker stays text in the report', () => {
  const text = shown(night(PARKED, 'bad\x1b[2J\r✓ Forged\n✓ Forged'));
  expect(text).not.toContain('\x1b');
  expect(text).not.toMatch(/^\s*✓ Forged/m);
});

test.each([
  [failed(red()), 'tests failed'],
  [failed(red({ message: 'npm run lint failed' })), 'checks failed'],
  [failed(finding()), 'criteria not met'],
  [failed(red(), 'commit'), 'commit failed'],
  [{ kind: 'agent', role: 'implement', failure: crash }, 'the implementer crashed'],
  [{ kind: 'user' }, 'by you'],
])('the short reason for parking: %#', (cause, reason) => {
  expect(parkReason(parked({ cause }))).toBe(reason);
});

test.each([
  [{ branch: 'work-phase/a$b' }, true, "git merge --squash 'work-phase/a$b'"],
  [{ branch: 'p/a;b' }, false, "git diff-tree -p --binary e4f5a6b 'p/a;b' | git apply"],
  [
    { branch: 'p/1', from: null },
    false,
    'git diff-tree -p --binary "$(git hash-object -t tree /dev/null)" p/1 | git apply',
  ],
])('the recovery command for %j', (more, queue, command) => {
  expect(recoverCommand(parked(more), queue)).toBe(command);
});

test('a phase run parks one sprint, and its wave goes on', () => {
  const one = parked({ units: { '4.2': 'b' }, branch: 'phase-run/parked/4.2' });
  const blocked = [{ unit: '4.3', n: 1, text: 'Pay', reason: 'no key' }];
  const events = [
    ...the.opening(),
    { type: 'park.finished', parked: one },
    ended({ kind: 'parked', parked: [one], blocked }, 1),
  ];
  for (const part of [
    'git diff-tree -p --binary e4f5a6b phase-run/parked/4.2 | git apply\n',
    'expected 2',
    'Why: no key',
  ]) {
    expect(shown(events)).toContain(part);
  }
  expect(the.summaryOf(events).plans[0].jobs[0].units).toEqual(['4.1']);
});

test('the JSON result holds the report', () => {
  expect(runJson(the.summaryOf(night(PARKED)))).toMatchObject({
    units: [{ id: 'T-014' }],
    completed: [{ unit: 'T-014', verified: 3 }],
    parked: [{ unit: 'T-015', branch: 'work-phase/T-015', recover: 'git merge --squash work-phase/T-015' }],
    skipped: [{ unit: 'T-016', waitsFor: ['T-015'] }],
    followUps: [{ unit: 'T-014' }],
  });
});

test('the run log has no line for the commit gate', () => {
  const fold = the.following(runLogLines);
  const gates = [];
  const events = [...the.opening(), gate('PASS'), gate('FAIL', { gate: 'commit' })];
  the.feed((entry) => gates.push(...fold(entry).map((line) => line.gate)), events);
  expect(gates).toEqual(['verify', 'verify']);
});

test.each([
  ['a short diff', {}, '+a\r✓ Forged\n', '  │ +a ✓ Forged', ['accept', 'send-back', 'park', 'stop']],
  [
    'a long diff',
    {},
    '+a\n'.repeat(230),
    '30 more lines\n  The whole diff: a.patch',
    ['accept', 'send-back', 'park', 'stop'],
  ],
  ['a failed agent', { failure: crash }, '', 'segfault', ['send-back', 'park', 'stop']],
])('an approval with %s', (_, more, diff, part, answers) => {
  const question = {
    ...{ kind: 'approval', unit: 'T-015', title: 'Mail', patch: `${the.ROOT}/a.patch` },
    ...{ claim: claim({ notes: 'Used the queue' }), checks: [check()], findings: [finding()], ...more },
  };
  const { context, choices } = promptFor(question, the.ROOT, diff);
  for (const text of [part, 'Used the queue', 'npm test passed', 'NOT_MET']) expect(context.join('\n')).toContain(text);
  expect(choices.map((choice) => choice.value)).toEqual(answers);
});
