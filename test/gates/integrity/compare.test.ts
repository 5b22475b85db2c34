import { expect, test } from 'vitest';
import { flagsFor } from './support.ts';

const tests = (...names) => names.map((name) => `it('${name}', () => { expect(${name}()).toBe(1); });\n`).join('');

test('a deleted file gives one flag that names its tests', async () => {
  const flags = await flagsFor({ 'a.test.js': tests('one', 'two') }, {});
  expect(flags).toMatchObject([{ level: 'certain', message: '"one" is gone with its file; likewise "two"' }]);
});

test('a flag points at the changed line, and keeps its key when lines shift', async () => {
  const [before, after] = [tests('one', 'two'), tests('one') + tests('two').replace('1', '2')];
  const [flag] = await flagsFor({ 'a.test.js': before }, { 'a.test.js': after });
  const [shifted] = await flagsFor({ 'a.test.js': before }, { 'a.test.js': `\n${after}` });
  expect(flag).toMatchObject({ line: 2, message: '"two" asserts `two() is 2`, where it asserted `two() is 1`' });
  expect(shifted).toMatchObject({ line: 3, key: flag.key });
});

test('a file that no longer parses is flagged', async () => {
  const flags = await flagsFor({ 'a.test.js': tests('one') }, { 'a.test.js': `${tests('one')} }}` });
  expect(flags.map((flag) => flag.kind)).toEqual(['tests-unreadable']);
});

test('very deep nesting does not hide a skip', async () => {
  const deep = `const a = ${'['.repeat(9000)}${']'.repeat(9000)};\n${tests('one')}`;
  const flags = await flagsFor({ 'a.test.js': deep }, { 'a.test.js': deep.replace('it(', 'it.skip(') });
  expect(flags.map((flag) => flag.kind)).toEqual(['test-skipped']);
});

test('a test may move to a file that looks like others of the project', async () => {
  const peer = { 'test/b.js': tests('two') };
  expect(await flagsFor({ ...peer, 'test/a.test.js': tests('one') }, { ...peer, 'test/a.js': tests('one') })).toEqual(
    [],
  );
});
