import { expect, test } from 'vitest';
import { mergeJson } from '../../src/system/merge-json.ts';

const pretty = (value) => `${JSON.stringify(value, null, 2)}\n`;

test.each([
  [
    'sorted keys stay sorted',
    { d: { m: 1 } },
    { d: { b: 1, m: 1 } },
    { d: { a: 1, m: 1, z: 1 } },
    { d: { a: 1, b: 1, m: 1, z: 1 } },
  ],
  ['both add the object', { n: 1 }, { n: 1, d: { b: 1 } }, { n: 1, d: { a: 1 } }, { n: 1, d: { a: 1, b: 1 } }],
  ['a removal beside a change', { a: 1, b: 1 }, { b: 1 }, { a: 1, b: 2 }, { b: 2 }],
  ['each removes one', { d: { a: 1, b: 1 } }, { d: { a: 1 } }, { d: { b: 1 } }, { d: {} }],
  ['one empties, one adds', { d: { a: 1 } }, { d: {} }, { d: { a: 1, b: 1 } }, { d: { b: 1 } }],
  [
    'unsorted keys keep their place',
    { z: 1, a: 1 },
    { z: 1, a: 1, c: 1 },
    { z: 1, y: 1, a: 1 },
    { z: 1, y: 1, a: 1, c: 1 },
  ],
  ['the same key changed twice', { a: 1 }, { a: 2 }, { a: 3 }, null],
  ['changed and removed', { a: 1 }, {}, { a: 2 }, null],
  ['an array changed twice', { a: [] }, { a: [1] }, { a: [2] }, null],
])('%s', (_, base, ours, theirs, merged) => {
  expect(mergeJson(pretty(base), pretty(ours), pretty(theirs))).toBe(merged && pretty(merged));
});

test('tabs, line endings, blank lines and inline values stay', () => {
  const file = (...more: string[]) => `{\r\n\t"files" : ["a", "b"],\r\n\r\n${['\t"g": 1', ...more].join(',\r\n')}\r\n}`;
  expect(mergeJson(file(), file('\t"x": 1'), file('\t"y": [1,2]'))).toBe(file('\t"x": 1', '\t"y": [1,2]'));
});

test('a side that is not JSON is a conflict', () => {
  expect(mergeJson('{}', '{"a": 1,}', '{"b": 1}')).toBeNull();
});
