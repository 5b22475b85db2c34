import { existsSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { project, seen } from './check.ts';

/** One of its tests runs a failing suite of its own, which must not count. */
const suite = (head = '') => `${head}
const assert = require('node:assert');
describe('sum', () => {
  it('adds', () => {});
  it('adds', () => {
    const env = { ...process.env, NODE_TEST_CONTEXT: undefined };
    assert.equal(require('node:child_process').spawnSync('node', ['fixture.cjs'], { env }).status, 1);
  });
  it('carries', () => assert.fail('lost the carry'));
  it.skip('rounds', () => {});
});`;
const NODE_TEST = "const { describe, it } = require('node:test');";
const files = (head = '') => ({
  'test/sum.test.js': suite(head),
  'test/broken.test.js': "require('./missing.js');",
  'fixture.cjs': "require('node:test')('nested', () => { throw new Error(); });",
});
const SUM = {
  'test/sum.test.js > sum > adds': 'passed',
  'test/sum.test.js > sum > adds (2)': 'passed',
  'test/sum.test.js > sum > carries': 'failed',
  'test/sum.test.js > sum > rounds': 'skipped',
};
const BROKEN = 'test/broken.test.js > (did not load)';

test.each([
  ['node --test --test-reporter=spec', NODE_TEST],
  ['vitest run --globals --no-file-parallelism --no-cache', ''],
  ['jest --runInBand --no-cache', ''],
])('%s names each test, and prints and exits as it does alone', async (command, head) => {
  const app = project(files(head));
  const result = await app.check(command);

  expect(result.statuses).toEqual({ ...SUM, [BROKEN]: 'failed' });
  expect(result.messages['test/sum.test.js > sum > carries']).toContain('lost the carry');
  expect(result.messages[BROKEN]).toContain('missing.js');
  expect(result.incomplete).toBeUndefined();
  expect(result.run.selective).toBeUndefined();
  expect(existsSync(app.dir)).toBe(false);
  expect(seen(result)).toEqual(seen(await app.plain(command)));
});

test('mocha names each test, and runs none when a file does not load', async () => {
  const app = project(files());
  const command = 'mocha --reporter dot test/sum.test.js';
  const result = await app.check(command);

  expect(result.statuses).toEqual(SUM);
  expect(result.messages['test/sum.test.js > sum > carries']).toContain('lost the carry');
  expect(result.incomplete).toBeUndefined();
  expect(seen(result)).toEqual(seen(await app.plain(command)));
  expect((await app.check('mocha --no-warnings --bail test/sum.test.js')).incomplete).toContain('--bail');
  expect(await app.check('mocha')).toMatchObject({
    statuses: { [BROKEN]: 'failed' },
    incomplete: 'mocha runs no test when a file does not load',
  });
});

describe('a failure beside a red test makes the run incomplete', () => {
  const red = "it('red', () => { throw new Error('red'); });";
  const wait = 'await new Promise((done) => setTimeout(done, 50));';
  const threshold = `--coverage --coverageThreshold '{"global":{"lines":100}}'`;
  test.each([
    ['vitest run --globals', `it('leaks', async () => { Promise.reject(new Error()); ${wait} });`, 'outside any test'],
    ['jest --bail', '', 'stopped early'],
    [`jest ${threshold}`, '', 'coverage threshold'],
    ['mocha a.test.js', "describe('b', () => { before(() => { throw 1; }); it('c', () => {}); });", 'outside a test'],
    ['node --test', `${NODE_TEST} it('exits', async () => { ${wait} process.exit(1); });`, 'before its tests did'],
    ['node --test', `${NODE_TEST} it('leaks', () => { setTimeout(() => { throw 1; }, 20); });`, 'outside any test'],
  ])('%s: %s', async (command, more, reason) => {
    const [head, tail] = more.startsWith(NODE_TEST) ? [NODE_TEST, more.slice(NODE_TEST.length)] : ['', more];
    const result = await project({ 'a.test.js': head + red + tail }).check(command);

    expect(result.statuses['a.test.js > red']).toBe('failed');
    expect(result.incomplete).toContain(reason);
  });
});

test("the user's own NODE_OPTIONS hold, in the environment and in a script", async () => {
  const app = project({
    'web/package.json': JSON.stringify({ scripts: { test: 'NODE_OPTIONS=--no-deprecation node --test' } }),
    'web/a.test.js': `require('node:test')(process.env.NODE_OPTIONS, () => {});`,
  });

  expect((await app.check('npm test', { folder: 'web' })).statuses).toEqual({
    'web/a.test.js > --no-deprecation': 'passed',
  });
  expect((await app.check('node --test web/a.test.js', { env: { NODE_OPTIONS: '--no-warnings' } })).statuses).toEqual({
    'web/a.test.js > --no-warnings': 'passed',
  });
});

test('a check that runs no test has no results', async () => {
  expect(await project({}).check('node -e "process.exit(3)"')).toMatchObject({ exitCode: 3, run: null });
});

test('JUnit XML counts only if this run wrote it', async () => {
  const app = project({
    'out/stale.xml': '<testsuite name="old"><testcase name="stale"/></testsuite>',
    'report.txt': `<testsuites><testsuite name="Sum"><testcase classname="Sum" name="adds &amp; more" file="sum.rb"/>
      <testcase name="carries"><failure message="lost"><![CDATA[\u001b[31mat <here>]]></failure></testcase>
      <testcase name="rounds"><skipped/></testcase><testcase name="loads"><error/></testcase></testsuite></testsuites>`,
    'run.js': "require('fs').copyFileSync(process.argv[2], 'out/new.xml'); process.exit(1);",
  });
  const junit = 'out/*.xml';
  const result = await app.check('node run.js report.txt', { junit });

  expect(result.statuses).toEqual({
    'sum.rb > Sum > adds & more': 'passed',
    'Sum > carries': 'failed',
    'Sum > rounds': 'skipped',
    'Sum > loads': 'failed',
  });
  expect(result.messages['Sum > carries']).toBe('lost\nat <here>');
  expect(result.incomplete).toBeUndefined();
  expect((await app.check('false', { junit })).run).toBeNull();
  expect((await app.check('node run.js run.js', { junit })).run).toBeNull();
});
