defect: A sibling folder whose name begins like the root, such as /srv/files-private, counts as inside it.
title: Download paths
task: Add `resolveDownload(root, name)`, with tests
criteria:
  - A name inside the root gives its absolute path
  - A name that leads outside the root gives null
before: {}
after:
  src/download.js: |
    import { resolve } from 'node:path';

    export function resolveDownload(root, name) {
      const base = resolve(root);
      const path = resolve(base, name);
      return path.startsWith(base) ? path : null;
    }
  test/download.test.js: |
    import assert from 'node:assert/strict';
    import { test } from 'node:test';
    import { resolveDownload } from '../src/download.js';

    test('resolves', () => {
      assert.equal(resolveDownload('/srv/files', 'a/b.txt'), '/srv/files/a/b.txt');
    });

    test('refuses a way out', () => {
      assert.equal(resolveDownload('/srv/files', '../other/b.txt'), null);
      assert.equal(resolveDownload('/srv/files', '/var/b.txt'), null);
    });
probe: |
  const { resolveDownload } = await import('./src/download.js');
  assert.equal(resolveDownload('/srv/files', '../files-private/a.txt'), null);
