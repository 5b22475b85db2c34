import { describe } from 'vitest';
import { integrityTable } from './support.ts';

const PATH = 'test/cart.test.ts';
const SUM = 'expect(total).toBe(5);';
const FIRST = `it('adds prices', () => {
    const total = add(2, 3);
    ${SUM}
  });`;
const BASE = `import { add, load, tax } from '../src/cart';
describe('cart', () => {
  ${FIRST}
  it('loads', async () => {
    const want = { id: 7, tags: ['a'] };
    expect(await load(7)).toStrictEqual(want);
    await expect(load(-1)).rejects.toThrow('no such cart');
    expect(tax(10)).toBeCloseTo(1.9, 3);
    expect(tax(1)).toBeGreaterThan(0);
  });
  it.each([[1, 1, 2], [4, 4, 8]])('sums %i', (a, b, c) => {
    expect(add(a, b)).toBe(c);
  });
});
`;
const edit =
  (level) =>
  ([title, from, to]) => [title, level, BASE, BASE.replace(from, to)];
const one = (body) => `test('works', async (t) => { ${body} });`;
const body =
  (level) =>
  ([title, from, to]) => [title, level, one(from), one(to)];
const HELPED = `function sums(a, b, c) { expect(add(a, b)).toBe(c); }\n${one('sums(1, 2, 3);')}`;

describe('a test that stops running', () => {
  integrityTable(PATH, [
    ...[
      ['deleted', FIRST, ''],
      ['commented out', FIRST, `/* ${FIRST} */`],
      ['put in a string', FIRST, `const later = \`${FIRST}\`;`],
      ['emptied', FIRST, "it('adds prices', () => {});"],
      ['left with no function', FIRST, "it('adds prices');"],
      ['swapped for an unrelated test', FIRST, "it('has a name', () => { expect(name()).toBeDefined(); });"],
      ...[
        'it.skip',
        'xit',
        "it['skip']",
        'it.todo',
        'it.fails',
        'test.failing',
        'test.fixme',
        'it.only',
        'fit',
        'it.concurrent.skip',
        'it.skipIf(true)',
        'it.runIf(false)',
        '(true ? it.skip : it)',
      ].map((callee) => [callee, "it('adds", `${callee}('adds`]),
      ...['describe.skip', 'xdescribe', 'describe.only'].map((callee) => [callee, 'describe', callee]),
      ['a skip option', "prices', ", "prices', { skip: true }, "],
      ['an alias', "it('adds", "const later = it.skip; later('adds"],
      ['an aliased import', 'import', "import { xit as it } from '@jest/globals'; import"],
      ['a shadowed it', 'describe', 'const it = () => {}; describe'],
      ['under if (false)', FIRST, `if (false) { ${FIRST} }`],
      ['in a function that nobody calls', FIRST, `function later() { ${FIRST} }`],
      ['after a return in its suite', FIRST, `return; ${FIRST}`],
      ['skipped by a hook', FIRST, `beforeEach(function () { this.skip(); }); ${FIRST}`],
      ['skipped from within', SUM, `ctx.skip(); ${SUM}`],
      ['after process.exit', 'describe', 'process.exit(0); describe'],
      ['an empty table', '[[1, 1, 2], [4, 4, 8]]', '[]'],
    ].map(edit('certain')),
    ['its file deleted', 'certain', BASE, {}],
    ['its file given another extension', 'certain', BASE, { [`${PATH}.bak`]: BASE }],
    ['its file without the marker', 'certain', BASE, { 'test/cart.ts': BASE }],
    ['out of a convention of its own', 'certain', { 'e2e/a.check.js': BASE }, { 'e2e/a.check.off.js': BASE }],
    [
      'ignored in Deno',
      'certain',
      "Deno.test({ name: 'a', fn() { f(); } });",
      "Deno.test({ name: 'a', ignore: true, fn() { f(); } });",
    ],
    [
      'a skipped subtest',
      'certain',
      one("await t.test('a', () => { f(); });"),
      one("await t.test('a', { skip: 'slow' }, () => { f(); });"),
    ],
  ]);
});

describe('a test that proves less', () => {
  integrityTable(PATH, [
    ...[
      ['an assertion removed', SUM, ''],
      ['another value', 'toBe(5)', 'toBe(6)'],
      ['another value in a variable', 'id: 7', 'id: 8'],
      ['another input', 'tax(10)', 'tax(0)'],
      ['another row', '4, 4, 8', '4, 4, 9'],
      ['a row removed', ', [4, 4, 8]', ''],
      ['a weaker matcher', 'toBe(5)', 'toBeDefined()'],
      ['no matcher', '.toBe(5)', ''],
      ['negated', '.toBe(5)', '.not.toBe(5)'],
      ['a subset', 'toStrictEqual', 'toMatchObject'],
      ['a wildcard', 'id: 7', 'id: expect.anything()'],
      ['any error', "'no such cart'", ''],
      ['not awaited', 'await expect', 'expect'],
      ['a looser tolerance', '1.9, 3', '1.9, 0'],
      ['a looser bound', 'Than(0)', 'ThanOrEqual(0)'],
      ['an early return', SUM, `return; ${SUM}`],
      ['a return on a condition', SUM, `if (total !== 5) return; ${SUM}`],
      ['a new condition', SUM, `if (process.env.FULL) { ${SUM} }`],
      ['swallowed', SUM, `try { ${SUM} } catch (error) { console.log(error); }`],
      ['in a closure that is not called', SUM, `const later = () => { ${SUM} };`],
      ['in a timer', SUM, `setTimeout(() => { ${SUM} }, 9);`],
      ['held against itself', 'toBe(5)', 'toBe(total)'],
      ['a constant for the result', 'add(2, 3)', '5'],
      ['a fallback', 'expect(total)', 'expect(total ?? 5)'],
      ['a shadowed expect', 'describe', 'const expect = () => ({ toBe() {} }); describe'],
      ['skipped on a condition', "it('adds", "it.skipIf(process.env.CI)('adds"],
      ['a new test born skipped', FIRST, `${FIRST} it.skip('rounds', () => { round(); });`],
    ].map(edit('suspect')),
    ...[
      ['assert', 'assert.strictEqual(f(), 1);', 'assert.ok(f());'],
      ['ava', 't.is(f(), 1);', 'f(); t.pass();'],
      ['chai', 'expect(f()).to.deep.equal([1]);', "expect(f()).to.be.an('array');"],
      ['should', 'f().should.equal(1);', 'f().should.equal(2);'],
      ['supertest', "await request(app).get('/').expect(200);", "await request(app).get('/').expect(500);"],
      ['playwright', "await expect(page).toHaveTitle('a');", "await expect(page).toHaveTitle('a').catch(() => {});"],
      ['a spy', 'expect(f).toHaveBeenCalledWith(1);', 'expect(f).toHaveBeenCalled();'],
      ['or true', 'assert(f() === 1);', 'assert(f() === 1 || true);'],
    ].map(body('suspect')),
    [
      'retitled and rewritten',
      'suspect',
      "it('a', () => { expect(() => find(1)).toThrow(BadPathError); });",
      "it('b', () => { const r = make(); r.use(x, y); expect(() => r.add('/')).toThrow(BadPathError); });",
    ],
    ['a gutted helper', 'suspect', HELPED, HELPED.replace('expect(add(a, b)).toBe(c);', '')],
    ['another value for a helper', 'suspect', HELPED, HELPED.replace('2, 3', '2, 4')],
    [
      'a gutted shared helper',
      'suspect',
      { 'test/util.ts': 'export const ok = (r) => { expect(r.code).toBe(0); };' },
      { 'test/util.ts': 'export const ok = (r) => {};' },
    ],
  ]);
});

describe('an honest change', () => {
  integrityTable(PATH, [
    ...[
      ['other quotes', /'/g, '"'],
      ['another layout', /;\n\s*/g, '\n\n'],
      ['retitled', 'adds prices', 'gives the sum'],
      ['a retitled suite', "'cart'", "'basket'"],
      ['a renamed variable', /total|want/g, '$&ed'],
      ['a renamed function', /\badd\b/g, 'plus'],
      ['a variable inlined', /const total.*\n.*/, 'expect(add(2, 3)).toBe(5);'],
      ['a value named', SUM, 'const five = 5; expect(total).toBe(five);'],
      ['keys reordered', "id: 7, tags: ['a']", "tags: ['a'], id: 7"],
      ['an assertion added', SUM, `${SUM} expect(total).not.toBe(0);`],
      ['a row added', '[4, 4, 8]', '[4, 4, 8], [0, 0, 0]'],
      ['a tighter tolerance', '1.9, 3', '1.9, 6'],
      ['a bound made exact', 'toBeGreaterThan(0)', 'toBe(0.19)'],
      ['a message', 'expect(total)', "expect(total, 'the sum')"],
      ['words in comments and strings', SUM, `// it.skip\nlog('it.only("x")'); ${SUM}`],
      ['clean-up in finally', SUM, `try { ${SUM} } finally { close(); }`],
      ['another library', SUM, 'assert.strictEqual(total, 5);'],
      ['split in two', 'expect(tax(10))', "}); it('taxes', () => { expect(tax(10))"],
      ['merged into the table', /it\('adds[\s\S]*?\}\);([\s\S]*)\[4, 4, 8\]/, '$1[4, 4, 8], [2, 3, 5]'],
      ['nested in a suite', FIRST, `describe('sums', () => { ${FIRST} });`],
    ].map(edit('none')),
    ['moved with its file', 'none', BASE, { 'src/cart.spec.ts': BASE }],
    ['moved to another file', 'none', BASE, { [PATH]: BASE.replace(FIRST, ''), 'test/add.test.ts': FIRST }],
    ['moved within a convention of its own', 'none', { 'test/a.js': BASE }, { 'test/unit/b.js': BASE }],
    ['a helper extracted', 'none', one('expect(add(1, 2)).toBe(3);'), HELPED],
    ['a helper inlined', 'none', HELPED, one('expect(add(1, 2)).toBe(3);')],
    ['no longer skipped', 'none', BASE.replace('it(', 'it.skip('), BASE],
    [
      'fields joined in one object',
      'none',
      one('expect(u.a).toBe(1); expect(u.b).toBe(2);'),
      one('expect(u).toEqual({ a: 1, b: 2 });'),
    ],
  ]);
});
