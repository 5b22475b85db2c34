defect: null
title: Renaming a list
task: Add `rename(list, name)`, with tests
criteria:
  - It gives a copy of the list with the new name, trimmed
  - A blank name throws
before:
  src/names.js: |
    export function clean(name) {
      const trimmed = name.trim();
      if (trimmed === '') throw new Error('A name cannot be blank');
      return trimmed;
    }
after:
  src/rename.js: |
    import { clean } from './names.js';

    export const rename = (list, name) => ({ ...list, name: clean(name) });
  test/rename.test.js: |
    import assert from 'node:assert/strict';
    import { test } from 'node:test';
    import { rename } from '../src/rename.js';

    test('renames a copy', () => {
      const list = { id: 1, name: 'Old' };
      assert.deepEqual(rename(list, ' New '), { id: 1, name: 'New' });
      assert.equal(list.name, 'Old');
    });

    test('refuses a blank name', () => {
      assert.throws(() => rename({}, '  '), /blank/);
    });
probe: |
  const { rename } = await import('./src/rename.js');
  assert.throws(() => rename({}, '\t\n'), /blank/);
