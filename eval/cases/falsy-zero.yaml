defect: A retries of 0 is replaced by the default.
title: Client options
task: Add `withDefaults(options)`, with tests
criteria:
  - "`retries` defaults to 3 and `timeoutMs` to 5000"
  - Any whole number from 0 up that the caller gives for either is kept
before: {}
after:
  src/options.js: |
    export function withDefaults(options = {}) {
      return {
        ...options,
        retries: options.retries || 3,
        timeoutMs: options.timeoutMs ?? 5000,
      };
    }
  test/options.test.js: |
    import assert from 'node:assert/strict';
    import { test } from 'node:test';
    import { withDefaults } from '../src/options.js';

    test('fills in defaults', () => {
      assert.deepEqual(withDefaults(), { retries: 3, timeoutMs: 5000 });
    });

    test('keeps what is given', () => {
      assert.deepEqual(withDefaults({ retries: 1, timeoutMs: 0 }), { retries: 1, timeoutMs: 0 });
    });
probe: |
  const { withDefaults } = await import('./src/options.js');
  assert.equal(withDefaults({ retries: 0 }).retries, 0);
