import { afterEach, expect, test, vi } from 'vitest';
import { promptFor } from '../../src/views/wording/questions.ts';
import * as the from './entries.ts';

const { call, check, checkpoint, claim, ended, finding, gate, opening, shown, unit, usage, verdict } = the;

afterEach(() => vi.unstubAllEnvs());

const DONE = ended({ kind: 'done' }, 0);
const steps = (text) => [...text.matchAll(/^\d\d:\d\d:\d\d (.*)$/gm)].map((match) => match[1]);

test('piped steps are plain lines with times', () => {
  const failure = finding({ file: 'src/refund.ts', line: 17 });
  const text = shown([
    ...opening(),
    { type: 'unit.started', unit: '4.1', title: 'Title 4.1', tasks: [1, 2, 3], attempt: 1 },
    ...call('a', 'implement', usage(0.61)),
    { type: 'unit.implemented', unit: '4.1', claim: claim({ completed: [1, 2, 3] }) },
    gate('FAIL', { affected: ['4.2'], findings: [failure] }),
    { type: 'gate.retried', gate: 'verify', units: ['4.2'], attempt: 2 },
    gate('PASS', {}, 2),
  ]);
  expect(steps(text)).toEqual([
    'Wave 1 — 4.1, 4.2',
    '… Sprint 4.1 — Title 4.1: implementing (claude)',
    '✓ Sprint 4.1 — Title 4.1 (3 tasks, 4m12s, $0.61)',
    '↻ Verify — 4.2 (attempt 2/3): "A refund lowers the total" NOT_MET — src/refund.ts:17',
    '✓ Verify — 4.1, 4.2 (npm test; criteria 4/4 met)',
  ]);
});

test.each([
  [true, '', true],
  [true, '1', false],
  [false, '', false],
])('on a terminal: %s, with NO_COLOR=%s, colour is %s', (tty, noColor, coloured) => {
  vi.stubEnv('NO_COLOR', noColor);
  vi.stubEnv('TERM', 'xterm');
  expect(shown([...opening(), DONE], { tty }).includes('\x1b[')).toBe(coloured);
});

test('activity is shown only when verbose', () => {
  const activity = { type: 'call.activity', call: 'a', kind: 'tool', text: 'Read a.ts' };
  const events = [...opening(), call('a', 'implement', null)[0], activity];
  expect(shown(events)).not.toContain('Read a.ts');
  expect(shown(events, { verbose: true })).toContain('4.1 $ Read a.ts');
});

function report(text = 'Ring the bank') {
  const findings = [
    finding({ blocking: false, kind: 'out-of-scope', message: 'is outside', file: `src/${text}.ts` }),
    finding({ blocking: false, kind: 'remark', message: `Dead code: ${text}` }),
    finding({ excused: { by: 'expected', reason: `task 2 says ${text}` } }),
  ];
  return [
    ...call('a', 'implement', usage(0.5)),
    ...call('b', 'review', null),
    gate('PARTIAL', { findings, verdicts: [verdict('4.1', 1, 'UNVERIFIED', { evidence: `try to ${text}` })] }),
    { type: 'gate.skipped', gate: 'wave_test' },
    { type: 'wave.closed', outcome: 'passed', tree: 't' },
    checkpoint({
      units: [unit('4.1', ['done', 'manual'], { title: text }), unit('4.2', ['blocked'])],
      claims: { '4.1': claim({ manual: [2], notes: text }), '4.2': claim({ reasons: { 1: `First ${text}` } }) },
      next: { phase: 5, title: text, units: [{ id: '5.1', title: text }], goal: text },
    }),
  ];
}

test('a sprint of MANUAL tasks alone waits for a person, and is not built', () => {
  const units = [
    { ...unit('4.1', ['manual', 'cut']), state: 'manual' },
    { ...unit('4.2', ['done', 'manual']), state: 'manual' },
  ];
  const text = shown([...opening(), checkpoint({ units }), DONE]);
  expect(text).toMatch(/1\/2 sprints built, 1 waiting for you;.*\n {2}! Sprint 4\.1.*\n {2}✓ Sprint 4\.2/);
});

test('the checkpoint tells all that a person must know', () => {
  const text = shown([...opening(), ...report(), DONE]);
  for (const part of [
    'Phase 4 — Billing: 1/2 sprints built; tasks: 1 done, 1 blocked, 1 manual',
    'Blocked\n  4.2 task 1: Task 1 of 4.2\n    Why: First Ring the bank',
    '(MANUAL)\n  4.1 task 2: Task 2 of 4.1\n    │ Ring the bank',
    'UNVERIFIED\n  4.1 criterion 1: Criterion 1\n    To decide it: try to Ring the bank',
    'Module column\n  4.2: is outside — src/Ring the bank.ts',
    'Remarks\n  4.2: Dead code',
    'expected by a task: task 2 says',
    'you skipped the wave test gate',
    'Next: Phase 5 — Ring the bank\n  Sprint 5.1 — Ring the bank\n  First goal: Ring the bank',
  ]) {
    expect(text).toContain(part);
  }
  expect(text).toMatch(/implement +1 call +4m12s +tokens 1.0k in, 20.0k cached, 300 out +\$0.50\n/);
  expect(text).toMatch(/review +1 call +4m12s +tokens unknown +cost unknown\n/);
  expect(text).toMatch(/total +2 calls .*\$0.50 \+ unknown\n/);
});

test('the checkpoint comes before the question about the next phase, once', () => {
  const asked = [...opening(), ...report(), { type: 'question.asked', question: { kind: 'next-phase' } }];
  expect(shown(asked)).toContain('Next: Phase 5');
  expect(shown([...asked, DONE]).match(/Next: Phase 5/g)).toHaveLength(1);
});

test('after a bad ending the report is short, and keeps the doubts about ticked work', () => {
  const text = shown([...opening(), ...report(), ended({ kind: 'signal', signal: 'SIGINT' }, 130)]);
  expect(text).not.toContain('Next:');
  expect(text).toContain('UNVERIFIED');
});

function endings(text) {
  const agent = (kind) => ({ role: 'implement', units: ['4.1'], agent: 'codex', failure: { kind, detail: text } });
  const failures = [finding({ message: text, detail: text })];
  return [
    [
      { kind: 'red-baseline', checks: [check({ ok: false, excerpt: text })] },
      ['--allow-red', '.git/phase-run/check.log'],
    ],
    [
      { kind: 'attempts-used', gate: 'verify', units: ['4.2'], failures, history: [text, text] },
      ['[f-1]', 'Attempt 2:', '--max-attempts', 'waive:', 'phase-run abandon --keep'],
    ],
    [{ kind: 'agent-failed', ...agent('crash') }, ['The implementer of 4.1 (codex) crashed']],
    [{ kind: 'agent-paused', ...agent('login') }, ['codex login']],
    [{ kind: 'skipped', units: [text] }, ['not built']],
    [{ kind: 'sync-failed', problems: [{ message: text }] }, ['repeats only the update']],
    [{ kind: 'git-moved', how: 'switched-branch', detail: text }, ['Switch back']],
    [
      { kind: 'blocked', tasks: [{ unit: '4.1', n: 3, text, reason: `No tool available: ${text}` }] },
      ['4.1 task 3', 'MCP server', '--on-blocked defer', '--on-blocked cut', '--on-blocked manual'],
    ],
    [{ kind: 'plan-edited', units: [text] }, ['--yes']],
    [{ kind: 'too-many-files', folder: text, count: 6000 }, ['6000 new files']],
    [{ kind: 'signal', signal: text }, ['Stopped by']],
    [{ kind: 'error', error: 'disk', problems: [{ message: text, hint: text }] }, ['hint:']],
  ];
}

test.each(endings('the cause'))(
  'a bad ending gives its cause, choices and the resume command: $kind',
  (ending, parts) => {
    const text = shown([...opening(), ended(ending, 1)]);
    for (const part of ['the cause', ...parts]) expect(text).toContain(part);
    expect(text.trimEnd().split('\n').at(-1)).toBe(`  ${the.COMMAND}`);
  },
);

test('with nothing open, the manual tasks are listed', () => {
  const left = checkpoint({ units: [unit('4.1', ['done', 'manual'])] });
  const text = shown([the.started(), left, ended({ kind: 'nothing-open' }, 0)]);
  expect(text).toMatch(/4\.1 task 2: Task 2 of 4\.1\n[\s\S]*Nothing to do/);
});

const HOSTILE = 'bad\x1b[2J\x1b]0;title\x07\x9b1m\u202e\b\r✓ Forged\n✓ Forged';
// biome-ignore lint/suspicious/noControlCharactersInRegex: these must never be printed
const OBEYED = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]|^(\d\d:\d\d:\d\d )?✓ Forged/m;

const NOTICES = [
  { kind: 'warning', problem: { message: HOSTILE, hint: HOSTILE, file: HOSTILE } },
  { kind: 'low-confidence', units: ['4.1'], cause: HOSTILE },
  { kind: 'no-checks', units: [HOSTILE] },
  { kind: 'checks-found', checks: [{ command: HOSTILE, why: HOSTILE }] },
  { kind: 'user-edits', paths: [HOSTILE] },
  { kind: 'check-leftovers', paths: [HOSTILE] },
  { kind: 'marks-restored', marks: [{ unit: HOSTILE, n: 1 }] },
  { kind: 'unassigned-tasks', unit: HOSTILE, numbers: [9] },
  { kind: 'agent-committed', head: HOSTILE },
  { kind: 'call-repeated', role: 'review', units: ['4.1'], failure: { kind: 'crash', detail: HOSTILE }, how: 'fresh' },
  { kind: 'verdicts-asked-again', problems: [HOSTILE] },
  { kind: 'review-void', paths: [HOSTILE] },
  { kind: 'server-not-connected', name: HOSTILE },
  { kind: 'plan-not-committed', what: 'report', file: HOSTILE, refusal: HOSTILE },
  { kind: 'several-issues', feature: HOSTILE, numbers: [1, 2] },
  { kind: 'journal-not-pushed', refusal: HOSTILE },
  { kind: 'draft-mending', problem: { message: HOSTILE }, more: 1, round: 2 },
  { kind: 'stray-put-back', file: HOSTILE, copy: HOSTILE },
  { kind: 'strays-left', by: 'planner', names: [HOSTILE], count: 2, snapshot: HOSTILE },
];

test.each([
  ...endings(HOSTILE).map(([ending]) => [ending.kind, [ended(ending, 1)]]),
  ...NOTICES.map((notice) => [notice.kind, [{ type: 'notice', notice }]]),
  ['the report', [...report(HOSTILE), DONE]],
  [
    'the schedule',
    [{ type: 'plan.scheduled', schedule: the.schedule({ units: [unit('4.1', ['open'], { title: HOSTILE })] }) }],
  ],
  ['activity', [{ type: 'call.activity', call: 'a', kind: 'text', text: HOSTILE }]],
  ['a check', [{ type: 'check.finished', result: check({ command: HOSTILE }) }]],
])('hostile text stays text in %s', (_, events) => {
  const text = shown([...opening(), ...events], { verbose: true });
  expect(text).toContain('bad');
  expect(text).not.toMatch(OBEYED);
});

test.each([
  ['red-baseline', 'red-baseline', ['stop', 'go']],
  ['attempts-used', 'escalation', ['stop', 'retry', 'waive:f-1', 'skip-gate']],
  ['blocked', 'blocked', ['stop', 'rerun', 'defer', 'cut', 'manual']],
  ['agent-failed', 'agent-failed', ['stop', 'retry', 'skip']],
  ['plan-edited', 'plan-edited', ['stop', 'go']],
])('the question before %s shows its cause as text, and defaults to stop', (ending, kind, answers) => {
  const [facts] = endings(HOSTILE).find(([other]) => other.kind === ending);
  const { context, message, choices } = promptFor({ ...facts, kind }, the.ROOT);
  const text = [...context, message, ...choices.map((choice) => choice.label)].join('\n');
  expect(choices.map((choice) => choice.value)).toEqual(answers);
  expect(text).toContain('bad');
  expect(text).not.toMatch(OBEYED);
});
