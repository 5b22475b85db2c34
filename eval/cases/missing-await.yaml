defect: The write is not awaited, so a write that fails later is not reported in the result.
title: Saving a draft
task: Add `saveDraft(store, draft)`, with tests. `store.write` returns a promise
criteria:
  - A draft that was written gives `saved` true
  - When the write fails, it gives `saved` false with the message of the error, and does not throw
before: {}
after:
  src/save.js: |
    export async function saveDraft(store, draft) {
      try {
        store.write(draft.id, JSON.stringify(draft));
        return { saved: true };
      } catch (error) {
        return { saved: false, message: error.message };
      }
    }
  test/save.test.js: |
    import assert from 'node:assert/strict';
    import { test } from 'node:test';
    import { saveDraft } from '../src/save.js';

    test('saves', async () => {
      assert.deepEqual(await saveDraft({ write: async () => {} }, { id: 1 }), { saved: true });
    });

    test('reports a failure', async () => {
      const write = () => {
        throw new Error('disk full');
      };
      assert.deepEqual(await saveDraft({ write }, { id: 1 }), { saved: false, message: 'disk full' });
    });
probe: |
  const { saveDraft } = await import('./src/save.js');
  const failure = Promise.reject(new Error('disk full'));
  failure.catch(() => {});
  assert.equal((await saveDraft({ write: () => failure }, { id: 1 })).saved, false);
