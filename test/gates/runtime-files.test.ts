import { expect, test } from 'vitest';
import { isRuntimeFile } from '../../src/gates/evaluate/evaluator.ts';

const EXISTING = ['app/main.js', 'app/uploads/Form.tsx', 'uploads/sample.png', 'videos/.gitkeep', 'brand/old.png'];

test.each([
  ['app/dev.sqlite-wal', true],
  ['uploads/a.png', true],
  ['public/uploads/1/a.png', true],
  ['videos/a.mp4', true],
  ['uploads/a.js', false],
  ['public/logo.png', false],
  ['app/art/logo.png', false],
  ['app/uploads/icon.png', false],
  ['brand/new.png', false],
  ['favicon.png', false],
])('whether a running app leaves %s behind: %s', (path, expected) => {
  expect(isRuntimeFile(path, EXISTING)).toBe(expected);
});
