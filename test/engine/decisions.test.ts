import { expect, test } from 'vitest';
import { recover } from '../../src/engine/calls/request.ts';
import { retryUpTo } from '../../src/engine/job/next-step.ts';
import { addClaim, NO_CLAIM } from '../../src/state/claims.ts';

test.each([
  [['no-result'], 'block-only'],
  [['no-result', 'no-result'], 'fresh'],
  [['no-result', 'crash'], 'fresh'],
  [['no-result', 'no-result', 'no-result'], 'give-up'],
  [['crash'], 'fresh'],
  [['idle'], 'fresh'],
  [['model-refusal'], 'fresh'],
  [['model-refusal', 'model-refusal'], 'give-up'],
  [['timeout', 'crash'], 'give-up'],
  [['crash', 'no-result'], 'give-up'],
  [['overflow'], 'fresh'],
  [['lost-conversation', 'crash'], 'fresh'],
  [['crash', 'overflow'], 'fresh'],
  [['overflow', 'no-result'], 'block-only'],
  [['overflow', 'overflow', 'overflow'], 'give-up'],
])('after %j comes %s', (failures, expected) => {
  expect(recover(failures)).toBe(expected);
});

test.each([
  [3, 2, 'retry'],
  [3, 3, 'escalate'],
  [1, 1, 'escalate'],
  [0, 99, 'retry'],
])('with at most %i attempts, failure %i means %s', (max, failures, expected) => {
  expect(retryUpTo(max)(failures)).toBe(expected);
});

test('the latest word on a task wins, and within one answer blocked beats manual beats completed', () => {
  const first = { ...NO_CLAIM, completed: [1, 2], blocked: [3], reasons: { 3: 'no key' }, notes: 'first' };
  const second = { ...NO_CLAIM, completed: [3, 4, 5], manual: [4, 5], blocked: [2, 5], reasons: { 2: 'why' } };

  expect(addClaim(first, second)).toEqual({
    ...NO_CLAIM,
    completed: [1, 3],
    manual: [4],
    blocked: [2, 5],
    reasons: { 2: 'why', 5: '' },
    notes: 'first',
  });
});
