import { expect, test } from 'vitest';
import { endsGreen, saysTestsMustFail } from '../../src/plans/tasks/test-first.ts';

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

test.each([
  ['- [ ] Write a failing test\n- [ ] Implement the cart\n- [ ] Commit', true],
  ['- [ ] **Step 1: Write the failing test**\n- [ ] **Step 2: Implement `total`**', true],
  ['* Write a failing test\n* Add the cart module\n* Run the tests', true],
  ['Write a failing test, implement the cart, run the tests', true],
  ['Write a failing test, then fix the bug', true],
  ['- [ ] Write a failing test\n- [ ] Run the tests\n\nExpected: FAIL\n\n- [ ] Commit', false],
  ['- [ ] Implement the contract tests (MUST FAIL)', false],
  ['Write a failing test. Do not implement the cart.', false],
  ['Write a failing test; implement the cart later', false],
  ['Write a failing test. Run the tests with npm test.', false],
])('ends green, %j: %s', (text, expected) => {
  expect(endsGreen(text)).toBe(expected);
});
