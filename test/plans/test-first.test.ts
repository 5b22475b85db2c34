import { expect, test } from 'vitest';
import { saysTestsMustFail } from '../../src/plans/tasks/test-first.ts';

test.each([
  ['Write these tests FIRST, ensure they **FAIL** before implementation', true],
  ['Contract tests (MUST FAIL)', true],
  ['Write a failing test for the parser', true],
  ['Add failing integration tests', true],
  ['Add tests for export; they should fail for now', true],
  ['The tests must fail.', true],
  ['login must fail with a wrong password', false],
  ['Test that login must fail with a wrong password', false],
  ['Test that login MUST FAIL with a wrong password', false],
  ['Test bad uploads: they must fail when too large', false],
  ['Test that a bad upload should fail before it is stored', false],
  ['Fix the failing tests', false],
  ['Core implementation (only after tests are failing)', false],
  ['The build MUST FAIL', false],
])('%s: %s', (text, expected) => {
  expect(saysTestsMustFail(text)).toBe(expected);
});
