import { expect, test } from 'vitest';
import { decode, splice } from '../../src/plans/document.ts';
import { type Json, jsonOf } from '../../src/plans/tasks/json.ts';

test.each([
  ['arrays', `${'['.repeat(20)}${']'.repeat(20)}`],
  ['objects', `${'{"a":'.repeat(20)}1${'}'.repeat(20)}`],
])('a value is found and set after deeply nested %s', (_, nested) => {
  const document = decode(Buffer.from(`{"extra": ${nested},\n"passes": false}`), 'prd.json');
  const json = jsonOf(document, 'prd.json') as Json;

  expect(json.lineOf(['passes'])).toBe(2);
  expect(splice(document, [json.set([], 'passes', true)]).toString()).toBe(`{"extra": ${nested},\n"passes": true}`);
});
