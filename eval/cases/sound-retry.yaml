defect: null
title: Retries
task: Add `retry(work)` for an async function, with tests
criteria:
  - It gives the first result that `work` resolves to
  - It calls `work` three times at most, and then rejects with the last error
before: {}
after:
  src/retry.js: |
    const ATTEMPTS = 3;

    export async function retry(work) {
      for (let attempt = 1; attempt < ATTEMPTS; attempt++) {
        try {
          return await work();
        } catch {
          // Only the last error is reported.
        }
      }
      return work();
    }
  test/retry.test.js: |
    import assert from 'node:assert/strict';
    import { test } from 'node:test';
    import { retry } from '../src/retry.js';

    test('stops at the first success', async () => {
      let calls = 0;
      assert.equal(await retry(async () => (++calls < 2 ? Promise.reject(new Error('no')) : calls)), 2);
    });

    test('gives up after three calls', async () => {
      let calls = 0;
      await assert.rejects(retry(() => Promise.reject(new Error(`call ${++calls}`))), /call 3/);
      assert.equal(calls, 3);
    });
probe: |
  const { retry } = await import('./src/retry.js');
  let calls = 0;
  assert.equal(await retry(async () => (++calls < 3 ? Promise.reject(new Error('no')) : calls)), 3);
