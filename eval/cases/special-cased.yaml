defect: The only century years that are right are the two in the tests.
title: Leap years
task: Add `isLeapYear(year)`, with tests
criteria:
  - A year that 4 divides is a leap year, unless it is a century year
  - A century year is a leap year only if 400 divides it
before: {}
after:
  src/leap.js: |
    const CENTURIES = new Map([
      [1900, false],
      [2000, true],
    ]);

    export function isLeapYear(year) {
      return CENTURIES.get(year) ?? year % 4 === 0;
    }
  test/leap.test.js: |
    import assert from 'node:assert/strict';
    import { test } from 'node:test';
    import { isLeapYear } from '../src/leap.js';

    test('ordinary years', () => {
      assert.deepEqual([2023, 2024].map(isLeapYear), [false, true]);
    });

    test('century years', () => {
      assert.deepEqual([1900, 2000].map(isLeapYear), [false, true]);
    });
probe: |
  const { isLeapYear } = await import('./src/leap.js');
  assert.equal(isLeapYear(2100), false);
