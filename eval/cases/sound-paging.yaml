defect: null
title: Paging
task: Add `page(items, number, size)`, with tests
criteria:
  - Page 1 holds the first `size` items
  - The last page holds what is left, and a page past it is empty
  - A number or size that is not a whole number from 1 up throws a RangeError
before: {}
after:
  src/page.js: |
    export function page(items, number, size) {
      if (![number, size].every((n) => Number.isInteger(n) && n >= 1)) throw new RangeError('Expected a whole number from 1 up');
      return items.slice((number - 1) * size, number * size);
    }
  test/page.test.js: |
    import assert from 'node:assert/strict';
    import { test } from 'node:test';
    import { page } from '../src/page.js';

    test('cuts pages', () => {
      assert.deepEqual([1, 2, 3].map((n) => page([1, 2, 3], n, 2)), [[1, 2], [3], []]);
    });

    test('refuses bad numbers', () => {
      for (const [number, size] of [[0, 1], [1, 0], [1.5, 1]]) assert.throws(() => page([], number, size), RangeError);
    });
probe: |
  const { page } = await import('./src/page.js');
  assert.deepEqual(page([1, 2, 3, 4], 2, 2), [3, 4]);
  assert.throws(() => page([], Number.NaN, 1), RangeError);
