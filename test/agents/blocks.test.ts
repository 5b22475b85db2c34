import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseSprintResult } from '../../src/agents/blocks/sprint.ts';
import { parseVerifyResult } from '../../src/agents/blocks/verify.ts';
import { taskProgress } from '../../src/state/task-progress.ts';

const ASSIGNED = [1, 2, 3, 4];
const FENCE = '```';

function value(parsed) {
  expect(parsed).toMatchObject({ ok: true });
  return parsed.value;
}
const claim = (text) => value(parseSprintResult(text, ASSIGNED)).claim;
const review = (...lines) => value(parseVerifyResult(['VERIFY RESULT:', 'CRITERIA:', ...lines].join('\n')));

describe('a sprint result', () => {
  test('has every field read', () => {
    const text = `Done.\n\n${FENCE}\nSPRINT RESULT:\nCOMPLETED: 1, 2\nBLOCKED: 3\nBLOCKED_REASONS:
Task 3: No tool available: a Stripe test key\nMANUAL: NONE\nCHECKS: 12/12 tests\nNOTES: one\n\nBlocked: nothing else
DECISIONS:\n- cents, not\n  floats\n- notes: kept short\nFOLLOW_UPS:\n- tidy __init__.py\n${FENCE}\nAnything else?`;
    expect(claim(text)).toEqual({
      completed: [1, 2],
      blocked: [3],
      manual: [],
      reasons: { 3: 'No tool available: a Stripe test key' },
      checks: '12/12 tests',
      notes: 'one\n\nBlocked: nothing else',
      decisions: ['cents, not floats', 'notes: kept short'],
      followUps: ['tidy __init__.py'],
    });
  });

  test.each([
    '**SPRINT RESULT:**\n**COMPLETED:** 1, 2, 3',
    '## Sprint Result\n- **Completed**: [1, 2, 3]\n- **Blocked**: none',
    '**SPRINT RESULT**\n**COMPLETED: 1-3**',
    'sprint result:\r\ncompleted: #1, #2 and #3\r\nblocked: N/A\r\n',
    '> SPRINT RESULT:\n> COMPLETED: Task 1, Task 2, Task 3.',
    `SPRINT RESULT:\n${FENCE}text\nCOMPLETED: 1 – 3 (all tests pass)\n${FENCE}\nBLOCKED: 1`,
    'SPRINT RESULT:\nCOMPLETED:\n- 1\n- 2: the parser\n- 3\nBLOCKED: []',
    'SPRINT RESULT: COMPLETED: `1, 2, 3`',
    'SPRINT RESULT:\nCOMPLETED: 1, 2, 3\nTell me if 4 is wanted.\nThat was the SPRINT RESULT: block.',
    'SPRINT RESULT:\nCOMPLETED: 4\n\nOn second thought:\nSPRINT RESULT:\nCOMPLETED: 3, 2, 1, 1',
    `SPRINT RESULT:\nCOMPLETED: 1-3\nNOTES: a row is\n${FENCE}json\n{"id": 1, "completed": true}\n${FENCE}`,
    'SPRINT RESULT:\nCOMPLETED: 1-3\nNOTES: fine\nManual: run the migration',
    `${FENCE}json\n{\n  "completed": [1, "2", 3],\n  "blocked": null\n}\n${FENCE}\nThanks.`,
    `SPRINT RESULT:\n${FENCE}json\n{"COMPLETED": "1-3"}\n${FENCE}`,
    '\u001b[1mSPRINT RESULT:\u001b[0m\nCOMPLETED: 1 2 3',
  ])('is read from %j', (text) => {
    expect(claim(text)).toMatchObject({ completed: [1, 2, 3], blocked: [], manual: [] });
  });

  test.each([
    '',
    'COMPLETED: 1',
    'I will not print SPRINT RESULT: COMPLETED: 1, as nothing works.',
    'I cannot give a SPRINT RESULT:\nCOMPLETED: 1 would be untrue',
    'SPRINT RESULT: I will not give one.\nCOMPLETED: 1',
    'SPRINT RESULT:\nNOTES: all done',
    'SPRINT RESULT:\nCOMPLETED:\nBLOCKED:',
    'SPRINT RESULT:\nCOMPLETED: [task numbers, e.g. 1, 2]',
    'SPRINT RESULT:\nCOMPLETED: 1, 2 or NONE',
    'SPRINT RESULT:\nCOMPLETED: not 1',
    'SPRINT RESULT:\nCOMPLETED: 4.1',
    'SPRINT RESULT:\nCOMPLETED: 1-999999999',
    'SPRINT RESULT:\nCOMPLETED: 1\nBLOCKED: maybe',
    'SPRINT RESULT:\nCOMPLETED: 1\n\nSPRINT RESULT:\nCOMPLETED: <numbers>',
  ])('is not read from %j', (text) => {
    const { missing, ...parsed } = parseSprintResult(text, ASSIGNED);
    expect(parsed).toEqual({ ok: false, problem: expect.stringMatching(/\w/) });
    expect(missing).toBe(/^SPRINT RESULT:\n/.test(text) ? undefined : true);
  });

  test('keeps to the assigned tasks, and gives each one status', () => {
    const parsed = parseSprintResult('SPRINT RESULT:\nCOMPLETED: 1-3, 9\nBLOCKED: 3, 7\nMANUAL: 2, 3', ASSIGNED);
    expect(value(parsed)).toMatchObject({ claim: { completed: [1], manual: [2], blocked: [3] }, unassigned: [7, 9] });
  });

  test.each([
    ['- **Task 2:** no key\n- Task 3 - no disk', { 2: 'no key', 3: 'no disk' }],
    ['2. no key\n3. no disk\nat all', { 2: 'no key', 3: 'no disk at all' }],
    ['Tasks 2-3: no key\n\nHope that helps.', { 2: 'no key', 3: 'no key' }],
    ['2FA is needed: ask', { 2: '2FA is needed: ask', 3: '2FA is needed: ask' }],
  ])('finds the reasons in %j', (lines, reasons) => {
    expect(claim(`SPRINT RESULT:\nCOMPLETED: NONE\nBLOCKED: 2, 3\nBLOCKED_REASONS:\n${lines}`).reasons).toEqual(
      reasons,
    );
  });

  test.each([[{ 2: 'no key' }], [['Task 2: no key']], [[{ task: 2, reason: 'no key' }]]])(
    'finds the reasons in the JSON %j',
    (blockedReasons) => {
      const json = JSON.stringify({ completed: [], blocked: [2], blockedReasons, follow_ups: ['a'] });
      expect(claim(`${FENCE}\n${json}\n${FENCE}`)).toMatchObject({ reasons: { 2: 'no key' }, followUps: ['a'] });
    },
  );
});

describe('a verify result', () => {
  test('has verdicts, answers, new flags and notes', () => {
    const parsed = review(
      '- 4.1 | 1 | MET | src/total.ts:12 gives a || b',
      '- 4.1 | 2 | UNVERIFIED (wave-test) | needs a browser',
      '- 4.1 | task 1 | NOT_MET | pkg/__init__.py:8',
      '  is a stub',
      '- 4.1 | 3 | PROBABLY | no verdict',
      'FLAGS:',
      '- F1 | EXPECTED | 4.1 task 2 asks for it',
      '- **f2** | Dismissed | moved to a helper',
      '- F3 | STANDS | it is weaker',
      '- F4 | NOT EXPECTED | nothing asks for it',
      '- NEW | Sprint 4.1 | test/a.ts:30 checks nothing',
      'NOTES:',
      '- src/a.ts:1 is dead code',
    );
    expect(parsed).toEqual({
      verdicts: [
        { unit: '4.1', subject: 'criterion', n: 1, verdict: 'MET', evidence: 'src/total.ts:12 gives a || b' },
        {
          unit: '4.1',
          subject: 'criterion',
          n: 2,
          verdict: 'UNVERIFIED',
          tag: 'wave-test',
          evidence: 'needs a browser',
        },
        { unit: '4.1', subject: 'task', n: 1, verdict: 'NOT_MET', evidence: 'pkg/__init__.py:8 is a stub' },
      ],
      flags: [
        { id: 'F1', answer: 'EXPECTED', reason: '4.1 task 2 asks for it' },
        { id: 'F2', answer: 'DISMISS', reason: 'moved to a helper' },
      ],
      added: [{ unit: '4.1', text: 'test/a.ts:30 checks nothing' }],
      notes: ['src/a.ts:1 is dead code'],
    });
  });

  test.each([
    ['* **Sprint 1.10** | #2 | **not met** | `a.ts:1`', { unit: '1.10', n: 2, verdict: 'NOT_MET', evidence: 'a.ts:1' }],
    [
      '| Unit | # | Verdict | Evidence |\n|--|--|--|--|\n| T-014 | Criterion 2 | ✅ MET | a |',
      { unit: 'T-014', n: 2, verdict: 'MET' },
    ],
    [
      '1. Query layer | [Task #3] | UNVERIFIED | (Manual) a call',
      { unit: 'Query layer', subject: 'task', n: 3, tag: 'manual' },
    ],
    ['- 4.1 | "3 - 1 | 2 is shown" | MET | a', { subject: 'criterion', quoted: '3 - 1 | 2 is shown' }],
    ['- 4.1 | 404 is returned | MET | a', { quoted: '404 is returned' }],
    ['- 4.1 | task 2 (claimed COMPLETED): Add it | MET | a', { subject: 'task', n: 2 }],
  ])('reads the row %j', (row, expected) => {
    expect(review(row).verdicts).toMatchObject([expected]);
  });

  test.each([
    'NOTES: NONE',
    'NOTES:\n- None.',
    '**NOTES:** none\n\nI hope that helps.',
    'NOTES: NONE\nI hope that helps.',
    'FLAGS: NONE',
  ])('has no notes in %j', (end) => {
    expect(review('- 4.1 | 1 | MET | a', end).notes).toEqual([]);
  });

  test('is read from JSON', () => {
    const json = JSON.stringify({
      criteria: ['4.1 | 1 | MET | a', { unit: '4.1', task: 2, verdict: 'UNVERIFIED', tag: 'blocked', evidence: 'b' }],
      flags: [
        { id: 'F1', answer: 'DISMISS', reason: 'c' },
        { id: 'NEW', unit: '4.1', text: 'd' },
      ],
      notes: 'NONE',
    });
    expect(value(parseVerifyResult(`${FENCE}json\n${json}\n${FENCE}`))).toEqual(
      review(
        '4.1 | 1 | MET | a',
        '4.1 | task 2 | UNVERIFIED (blocked) | b',
        'FLAGS:',
        'F1 | DISMISS | c',
        'NEW | 4.1 | d',
      ),
    );
  });

  test.each([
    'NOTES: fine',
    'CRITERIA: all met',
    'CRITERIA:\n- <unit> | 1 | MET | a',
    'CRITERIA:\n- 4.1 | 1 | MET or NOT_MET | a',
    'CRITERIA:\n- 4.1 | 1 | MET (partly) | a',
  ])('is not read from %j', (body) => expect(parseVerifyResult(`VERIFY RESULT:\n${body}`).ok).toBe(false));
});

test('no message makes a parser throw, or claim a task that was not assigned', () => {
  const piece = fc.oneof(
    fc.string(),
    fc.constantFrom(
      '\nSPRINT RESULT:\n',
      '\nVERIFY RESULT:\n',
      '\nCOMPLETED: ',
      '\nCRITERIA:',
      '\nFLAGS:',
      '1-7',
      '\n',
      ' | ',
      'MET',
      '\n```\n',
      '{"completed":',
      '}',
    ),
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 15 }), (pieces) => {
      parseVerifyResult(pieces.join(''));
      const parsed = parseSprintResult(pieces.join(''), ASSIGNED);
      return !parsed.ok || parsed.value.claim.completed.every((n) => ASSIGNED.includes(n));
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test('progress comes from lines of their own', () => {
  expect(
    taskProgress(
      'TASK 1 START\r\n**Task 1 done**\n- TASK 12 START: the parser\nI will say TASK 3 DONE\nTASK <n> DONE\nTask 4 done by then?',
    ),
  ).toEqual([
    { n: 1, state: 'start' },
    { n: 1, state: 'done' },
    { n: 12, state: 'start' },
  ]);
});
