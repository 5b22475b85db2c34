import { expect, test } from 'vitest';
import { abridged } from '../../../src/gates/integrity/tests/abridge.ts';
import { flagsFor } from './support.ts';

const js = (n, body = `expect(f(${n})).toBe(${n});`) => `test('case ${n}', () => {\n  ${body}\n});\n\n`;
const py = (n, body = `assert f(${n}) == ${n}`) => `def test_case_${n}():\n    ${body}\n\n`;
const six = (make, changes = {}) => [0, 1, 2, 3, 4, 5].map((n) => changes[n] ?? make(n)).join('');

test('unchanged tests away from a change are blanked, and every line keeps its number', () => {
  const { after } = abridged({ path: 'a.test.js', before: six(js), after: six(js, { 3: js(3, 'f(3);') }) });

  expect(after).toBe(six(js, { 1: '\n\n\n\n', 2: '\n\n\n\n', 3: js(3, 'f(3);'), 5: '\n\n\n\n' }));
});

test.each([
  [
    'a comment opened in one test and closed in another',
    'a.test.js',
    six(js),
    six(js, { 1: js(1, 'expect(f(1)).toBe(1); /*'), 4: js(4, '*/') }),
    'case 3',
  ],
  ['a new test that shadows an old one', 'test_a.py', six(py), six(py) + py(2, 'assert f'), 'test_case_2'],
  [
    'a constant that a blanked test would use',
    'a.test.js',
    `const N = 3;\n${six(js, { 3: js(3, 'expect(f(3)).toBe(N);') })}`,
    `const N = 4;\n${six(js, { 3: js(3, 'expect(f(3)).toBe(N);') })}`,
    'case 3',
  ],
  [
    'a test moved into a skipped suite',
    'a.test.js',
    `${six(js)}describe.skip('old', () => {\n${js(9)}});\n`,
    `${six(js, { 3: '' })}describe.skip('old', () => {\n${js(9)}${js(3)}});\n`,
    'case 3',
  ],
])('abridging hides nothing: %s', async (_, path, before, after, named) => {
  const flags = await flagsFor({ [path]: before }, { [path]: after });

  expect(flags.map((flag) => flag.message).join('\n')).toContain(named);
});
