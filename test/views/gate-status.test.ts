import { expect, test } from 'vitest';
import { statusText } from '../../src/views/wording/gate-status.ts';

const remark = { kind: 'remark' };
const [met, unverified] = [{ verdict: 'MET' }, { verdict: 'UNVERIFIED' }];

test.each([
  ['PARTIAL', [met], [remark, remark, remark], 'passed, 3 remarks'],
  ['PARTIAL', [met], [remark, { kind: 'test-removed', excused: { by: 'waived' } }], 'passed, 1 remark'],
  ['PARTIAL', [met, unverified], [], 'nothing failed, 1 unverified'],
  ['PARTIAL', [unverified], [remark, { kind: 'no-checks' }], 'nothing failed, 1 unverified, no check ran, 1 remark'],
  ['FAIL', [met], [remark], 'FAIL'],
])('%s with %j and %j reads "%s"', (status, verdicts, findings, text) => {
  expect(statusText({ status, verdicts, findings })).toBe(text);
});
