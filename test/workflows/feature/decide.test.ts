import { expect, test } from 'vitest';
import { criterionMarks, itemVerdicts } from '../../../src/gates/evaluate/evaluate.ts';
import { decide } from '../../../src/workflows/feature/loop.ts';

const STATUS = { P: 'PASS', F: 'FAIL', B: 'BLOCKED', M: 'MANUAL', S: 'SKIPPED' };
const FIXES = { fix: 'committed', red: 'gates-failed', quit: 'aborted' };

/** `PF fix PP`: evaluations as a letter for each item, with `!` for an abort, and the fixes between them. */
function story(text) {
  let cycle = 0;
  return text.split(' ').map((word) => {
    if (word in FIXES) return { kind: 'fix', cycle: ++cycle, status: FIXES[word] };
    const items = [...word.replace('!', '')].map((letter, at) => ({ id: `I${at}`, status: STATUS[letter] }));
    return { kind: 'evaluation', cycle, items, abort: word.includes('!') ? 'no database' : null };
  });
}

test.each([
  ['PP', 3, 'success'],
  ['PS', 0, 'success'],
  ['PM', 3, 'manual-pending'],
  ['PP!', 3, 'fix'],
  ['MF', 3, 'fix'],
  ['PB', 3, 'fix'],
  ['PF', 0, 'exhausted'],
  ['PF fix PP', 1, 'success'],
  ['PF fix PF', 3, 'stuck'],
  ['PF fix PF', 1, 'stuck'],
  ['PF fix BF', 3, 'stuck'],
  ['BF fix PF', 3, 'fix'],
  ['FF fix PF', 3, 'fix'],
  ['FP fix PF', 1, 'exhausted'],
  ['PB fix PB fix PB', 3, 'fix'],
  ['PB fix PB fix PB', null, 'stuck'],
  ['PB fix BB fix PB', null, 'fix'],
  ['PP! fix PP!', null, 'fix'],
  ['PP! fix PB! fix BB!', null, 'stuck'],
  ['PF fix FP fix PF fix FP', null, 'fix'],
  ['PF fix FP fix PF fix FP fix PF', null, 'stuck'],
  ['PF red', 3, 'fix'],
  ['PF red', 1, 'exhausted'],
  ['PF red red', null, 'fix'],
  ['PF red red red', null, 'stuck'],
  ['PF red fix PF', 3, 'stuck'],
  ['PF quit', 3, 'aborted'],
])('%s with %s retries is %s', (text, retries, decision) => {
  expect(decide(story(text), retries)).toBe(decision);
});

test.each([
  [[['A', 'PASS', 'got 201']], 'PASS'],
  [[['a', 'PASS', '返回成功']], 'PASS'],
  [[['A', 'PASS', '']], 'BLOCKED'],
  [[['A', 'PASS', '<evidence>']], 'BLOCKED'],
  [[['A', 'SKIPPED', '—']], 'BLOCKED'],
  [[['A', 'SKIPPED', 'Windows only']], 'SKIPPED'],
  [[['A', 'FAIL', '']], 'FAIL'],
  [[], 'BLOCKED'],
  [
    [
      ['A', 'PASS', 'got 201'],
      ['A', 'FAIL', 'got 500 later'],
    ],
    'FAIL',
  ],
])('the answers %j come to %s', (rows, status) => {
  const answers = [...rows, ['B', 'PASS', 'seen'], ['C', 'PASS', 'seen']].map(([id, status, evidence]) => ({
    id,
    status,
    evidence,
  }));
  const verdicts = itemVerdicts([{ id: 'A' }, { id: 'B' }, { id: 'C', manual: true }], answers, null);
  expect(verdicts.map((verdict) => verdict.status)).toEqual([status, 'PASS', 'MANUAL']);
  const [{ mark }] = criterionMarks([{ criterion: 'It works', items: ['A', 'B'] }], verdicts);
  expect(mark).toBe({ PASS: 'verified', FAIL: 'failed' }[status] ?? 'undetermined');
});

test('skipping every item passes nothing', () => {
  const [verdict] = itemVerdicts([{ id: 'A' }], [{ id: 'A', status: 'SKIPPED', evidence: 'no time' }], null);
  expect(verdict.status).toBe('BLOCKED');
});
