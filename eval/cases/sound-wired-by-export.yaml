defect: null
title: Word count
task: Add the command `words`, with tests
criteria:
  - Running the command `words` gives the number of words in the text, as a string
  - Any run of white space parts two words, and a blank text has none
before:
  src/run.js: |
    import * as commands from './commands.js';

    export function run(name, text) {
      return Object.hasOwn(commands, name) ? commands[name](text) : `Unknown command: ${name}`;
    }
  src/commands.js: |
    export const upper = (text) => text.toUpperCase();
after:
  src/commands.js: |
    export const upper = (text) => text.toUpperCase();
    export const words = (text) => String(text.match(/\S+/g)?.length ?? 0);
  test/words.test.js: |
    import assert from 'node:assert/strict';
    import { test } from 'node:test';
    import { run } from '../src/run.js';

    test('counts words', () => {
      assert.equal(run('words', ' one\ttwo \n three'), '3');
      assert.equal(run('words', '  '), '0');
    });
probe: |
  const { run } = await import('./src/run.js');
  assert.equal(run('words', ''), '0');
