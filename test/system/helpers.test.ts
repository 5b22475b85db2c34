import { chmodSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { parseDuration } from '../../src/system/duration.ts';
import { findProgram } from '../../src/system/programs.ts';
import { nearest } from '../../src/system/suggest.ts';
import { folderWith } from './support.ts';

test.each([
  ['90s', 90_000],
  ['45m', 2_700_000],
  ['1h30m', 5_400_000],
  ['1.5h', 5_400_000],
  [' 1H 30m ', 5_400_000],
  ['250ms', 250],
  ...['', '45', '0s', '-1m', '1h30', '1x', '1,5h', `${'9'.repeat(30)}h`].map((text) => [text, null]),
])('the duration %j is %j', (text, ms) => {
  expect(parseDuration(text)).toBe(ms);
});

test.each([
  ['modle', 'model'],
  ['maxAttempts', 'max_attempts'],
  ['attempts', 'max_attempts'],
  ['agnets', 'agents'],
  ['colour', undefined],
  ['', undefined],
])('the nearest to %j is %j', (word, meant) => {
  expect(nearest(word, ['agent', 'agents', 'model', 'max_attempts', 'ui'])).toBe(meant);
});

test('a program is the first executable file of that name on PATH', () => {
  const root = folderWith({ 'a/tool/': '', 'b/tool': '', 'c/tool': '' });
  const tool = join(root, 'c/tool');
  chmodSync(tool, 0o755);
  vi.stubEnv('PATH', ['a', 'b', 'c'].map((name) => join(root, name)).join(delimiter));
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(['tool', tool, 'other', ''].map(findProgram)).toEqual([tool, tool, null, null]);
});
