import { describe, expect, test } from 'vitest';
import { isResultOf } from '../../src/gates/checks/changed-tests.ts';
import { notRunning, withoutRenamed } from '../../src/gates/checks/not-running.ts';
import { changedIndirectly, fateIn } from '../../src/gates/prove/compare.ts';
import { addsLines, kindOf, needsOldManifests } from '../../src/gates/prove/files.ts';
import { splitInlineTests } from '../../src/gates/prove/inline-tests.ts';
import { testCommand } from '../../src/gates/prove/test-command.ts';
import { DID_NOT_LOAD, testId } from '../../src/model/tests.ts';
import { proofLines } from '../../src/views/wording/proof.ts';
import { Rig } from '../support/rig.ts';

const source = (value) => `exports.value = ${value};\n`;
const suite = (name, tests) =>
  [
    `const { test } = require('node:test');`,
    `const assert = require('node:assert');`,
    `const { value } = require('../src/${name}.js');`,
    ...Object.entries(tests).map(([title, holds]) => `test('${title}', () => { assert.ok(${holds}); });`),
    '',
  ].join('\n');
const OLD = { 'is positive': 'value > 0' };
const FILES = { 'src/a.js': source(1), 'test/a.test.js': suite('a', OLD) };
const WORK = { 'src/a.js': source(2), 'test/a.test.js': suite('a', { ...OLD, 'is two': 'value === 2' }) };
const PROVED = { unit: '1.1', outcome: 'proved', tests: ['test/a.test.js > is two'], notLoaded: [], commands: [] };
const ONE_SPRINT = { 1: [{ id: '1.1', module: 'src/a.js' }] };

const proofRuns = (rig) =>
  rig.journal().flatMap(({ type, unit, on }) => (type === 'prove.started' ? `${unit} ${on}` : []));

async function verified(rig, ...flags) {
  const outcome = await rig.cli('verify', '1.1', '--prove', '--no-review', '--json', ...flags);
  return { code: outcome.code, ...JSON.parse(outcome.stdout) };
}

describe('a run', () => {
  test('gives each unit of a wave its own proof or flag, and a retry repeats no run', async () => {
    const rig = new Rig({
      phases: { 1: ['a', 'b', 'c'].map((name, at) => ({ id: `1.${at + 1}`, module: `src/${name}.js` })) },
      files: { ...FILES, 'src/b.js': source(1), 'src/c.js': source(1) },
      config: 'check: node --test\nprove: true\n',
    });
    const vacuous = { 'src/b.js': source(2), 'test/b.test.js': suite('b', { exists: 'value < 9' }) };
    rig.agent.on({ role: 'implement', unit: '1.1' }, { work: false, write: WORK });
    rig.agent.on({ role: 'implement', unit: '1.2' }, { work: false, write: vacuous });
    rig.agent.on({ role: 'implement', unit: '1.3' }, { work: false, write: { 'src/c.js': source(2) } });
    rig.agent.on({ role: 'review', attempt: 2 }, { flags: ['F1 | DISMISS | src/b.js:1 is a refactoring'] });

    const outcome = await rig.run('1');
    expect(outcome).toExit(0);
    expect(proofRuns(rig)).toEqual(['1.1 old-source', '1.1 work', '1.2 old-source']);
    const verdicts = rig.journal().flatMap(({ type, result }) => (type === 'gate.finished' ? result : []));
    expect(verdicts.map(({ affected }) => affected)).toEqual([['1.2'], []]);
    expect(verdicts[1].proof).toEqual([PROVED, { unit: '1.2', outcome: 'unproved' }]);
    expect(rig.journal().filter(({ type, result }) => type === 'check.finished' && !result.ok)).toEqual([]);
    const { prompt } = rig.agent.calls.find(({ role }) => role === 'review');
    expect(prompt).toMatch(/# Proof[\s\S]*test\/a.test.js > is two[\s\S]*1\.2: none fails[\s\S]*F1 \(suspect; 1\.2\)/);
    expect(outcome.output).toMatch(/1\.1: 1 test fails on the old source and passes now\n +test\/a.test.js > is two/);
    expect(rig.runLog(1).findLast(({ sprint, gate }) => sprint === '1.1' && gate === 'verify').summary).toContain(
      '1 test fails on the old source',
    );
    const page = await fetch(`${(await rig.watch()).url}?unit=1.1`);
    expect(await page.text()).toMatch(/1 test fails on the old source[\s\S]*test\/a.test.js &\S+; is two/);
  });

  test('proves an isolated unit in one run, past a lint step, and not with a test that was red', async () => {
    const red = { ...OLD, 'was red': 'value > 1' };
    const scripts = { lint: '! grep -q two test/a.test.js || grep -q 2 src/a.js', test: 'npm run lint && node --test' };
    const rig = new Rig({
      phases: ONE_SPRINT,
      files: { ...FILES, 'test/a.test.js': suite('a', red), 'package.json': JSON.stringify({ scripts }) },
      config: 'check: npm test\ncheck_retries: 0\n',
    });
    const write = { ...WORK, 'test/a.test.js': suite('a', { ...red, 'is two': 'value === 2' }) };
    rig.agent.on({ role: 'implement' }, { work: false, write });
    const outcome = await rig.run('1', '--prove', '--isolate', '--allow-red', '--json');
    expect(outcome).toExit(0);
    expect(JSON.parse(outcome.stdout).proof).toEqual([PROVED]);
    expect(proofRuns(rig).filter((run) => run.endsWith('old-source'))).toHaveLength(1);
  });
});

test.each([
  ['work', 'tasks.md', '# Tasks\n\n- [ ] Make the value two\n', []],
  ['steps', 'plan.md', '# Plan: Two\n\n## Steps\n1. Make the value two. Verify: it is.\n', ['plan.md']],
])('the report of %s shows the proof', async (command, path, plan, args) => {
  const rig = new Rig({ files: { ...FILES, [path]: plan }, config: 'check: node --test\n' });
  rig.agent.on({ role: 'implement' }, { work: false, write: WORK });
  const outcome = await rig.run(command, ...args, '--prove');
  expect(outcome).toExit(0);
  expect(outcome.output).toMatch(/1 test fails on the old source and passes now\n +test\/a.test.js > is two/);
});

describe('verify', () => {
  test("counts a file that does not load, and leaves the user's tree alone", async () => {
    const rig = new Rig({ phases: ONE_SPRINT, files: FILES, config: 'check: node --test\nprove: true\n' });
    rig.write({ 'src/new.js': source(2), 'test/new.test.js': suite('new', { 'is two': 'value === 2' }) });
    const files = () => Object.entries(rig.everything()).filter(([path]) => !/^\.git\/(?!index$|HEAD$)/.test(path));
    const before = files();
    const outcome = await rig.cli('verify', '1.1', '--no-review');
    expect(outcome).toExit(0);
    expect(outcome.stdout).toContain('- 1.1 | test/new.test.js > is two (does not load there)');
    expect(files()).toEqual(before);
    expect((await verified(rig, '--no-prove')).proof).toEqual([]);
  });

  test('gives a note where the tests need an ignored file, or the install fails', async () => {
    const files = { ...FILES, '.gitignore': 'local.json\n', 'local.json': '2' };
    const rig = new Rig({ phases: ONE_SPRINT, files, config: 'check: node --test\n' });
    rig.write({ ...WORK, 'test/a.test.js': suite('a', { ...OLD, 'is two': "value === require('../local.json')" }) });
    const note = (why) => ({ code: 0, proof: [{ outcome: 'unknown', why: expect.stringContaining(why) }] });
    expect(await verified(rig)).toMatchObject(note('even with the new source'));
    rig.write({ 'phase-run.yaml': 'check: node --test\nworktree: { install: "false" }\n' });
    expect(await verified(rig)).toMatchObject(note('no workspace could be prepared'));
  });

  test('lets an exit code stand in, but not that of a step ahead of the tests', async () => {
    const rig = new Rig({ phases: ONE_SPRINT, files: { 'src/a.js': source(1), 'test/a.sh': 'true\n' } });
    rig.write({ 'src/a.js': source(2), 'test/a.sh': 'true\ngrep -q 2 src/a.js\n' });
    expect((await verified(rig, '--check', 'sh test/a.sh')).proof).toEqual([
      { ...PROVED, tests: [], commands: ['sh test/a.sh'] },
    ]);
    expect((await verified(rig, '--check', 'grep -q 2 src/a.js && sh test/a.sh')).proof).toMatchObject([
      { outcome: 'unknown', why: expect.stringContaining('the tests never ran') },
    ]);
  });
});

test.each(
  Object.entries({
    test: ['src/a.test.ts', 'tests/util.py', 'a_test.go', 'conftest.py', 'src/a/tests.rs', 'app/FooTest.java'],
    fixture: ['src/__snapshots__/a.snap', 'pkg/testdata/go.mod', 'test/cases.json'],
    setup: ['package.json', 'Cargo.lock', 'vitest.config.ts', 'pytest.ini', 'tsconfig.json'],
    source: ['src/latest.ts', 'contest.py', 'src/locale/fr.po', 'src/spec.ts', '../lib/a.js'],
    other: ['README.md', 'docs/conf.py', '.github/a.sh', 'rollup.config.js', 'src/a.d.ts'],
  }),
)('tells a file of kind %s', (kind, paths) => {
  expect(paths.filter((path) => kindOf(path) !== kind)).toEqual([]);
});

test.each([
  ['npm test', { test: 'vitest run' }, 'npm test', ''],
  ['npm test', { test: 'tsc --noEmit && mocha -g "a && b"' }, 'mocha -g "a && b"', ''],
  ['pnpm test', { pretest: 'eslint .', test: 'tsc && node --test dist' }, 'tsc && node --test dist', 'tsc'],
  ['npm test', { test: 'npm run check && ava', check: 'biome ci' }, 'ava', ''],
  ['npm test', { test: 'npm test && jest' }, 'npm test', ''],
  ['ruff check . && uv run pytest && ./smoke.sh', {}, 'uv run pytest', ''],
  ['cd api && go test ./...', {}, 'cd api && go test ./...', ''],
  ['make build && make test', {}, 'make build && make test', 'make build'],
  ['npm run lint', { lint: 'eslint test' }, null, null],
  ['test -f dist/a.js', {}, null, null],
  ['cargo clippy --tests', {}, null, null],
])('finds the test command in %s with %j', (check, scripts, command, setup) => {
  expect(testCommand(check, scripts, false)).toEqual(command && { command, setup });
});

test('tells what became of a test, and which were changed through a table or a fixture', () => {
  const one = (name, status = 'passed', file = 'a.py') => ({ name, status, file });
  const results = (...tests) => new Map(tests.map((result) => [testId(result), result]));
  const old = results(one('a', 'failed'), one('b', 'failed'), one('c', 'skipped'), one(DID_NOT_LOAD, 'failed', 'pkg'));
  const now = [one('a'), one('b'), one('c'), one('d'), one('e', 'passed', 'pkg/e.go'), one('f', 'passed', 'pkg/f.go')];
  expect(now.map((result) => fateIn(old, result)).join(' ')).toBe(
    'failed failed not-run not-run not-loaded not-loaded',
  );
  const base = results(one('a'), one('b', 'failed'), now[4]);
  expect(changedIndirectly(now, old, base).map(({ name }) => name)).toEqual(['a', 'f']);
});

test('a change that only removes tests adds none', () => {
  expect(addsLines({ before: 'a\nb\n', after: '  b\n\n' })).toBe(false);
  expect(addsLines({ before: 'a\n', after: 'a\nb\n' })).toBe(true);
});

test('the old manifests come back only for a package that the old source needs', () => {
  const manifests = [{ path: 'package.json', before: '{"left-pad":"1"}', after: '{"chai":"4"}' }];
  expect(needsOldManifests(manifests, [{ before: "require('left-pad')", after: '' }])).toBe(true);
  expect(needsOldManifests(manifests, [{ before: 'pad()', after: '' }])).toBe(false);
});

test("splits Rust's inline tests from their source", async () => {
  const tests = '\n#[cfg(test)]\nmod tests { #[test] fn a() { assert_eq!("}", "}"); } }';
  expect(await splitInlineTests(`fn a() {}${tests}\n#[cfg(not(test))]\nfn b() {}\n`)).toEqual({
    source: 'fn a() {}\n\n#[cfg(not(test))]\nfn b() {}\n',
    tests: `${tests}\n`,
  });
});

test("finds a Rust module's test under its crate's root file, and counts a crate that does not compile", () => {
  const result = { name: 'price > tests > rounds', file: 'shop/src/lib.rs', status: 'passed' };
  const at = (path) => ({ side: { path }, test: { suite: ['tests'], name: 'rounds' } });
  expect(isResultOf(result, at('shop/src/price.rs'))).toBe(true);
  expect(isResultOf(result, at('bank/src/price.rs'))).toBe(false);
  const broken = { name: DID_NOT_LOAD, file: 'shop-core', status: 'failed' };
  expect(fateIn(new Map([[testId(broken), broken]]), result)).toBe('not-loaded');
});

test('names the row that a table lost, though every title is now quoted', () => {
  const results = (...names) => new Map(names.map((name) => [name, { name, status: 'passed' }]));
  const [before, now] = [results('a + 1', 'b + 2', 'c + 3'), results('"a" + 1', '"c" + 3')];
  const stopped = withoutRenamed(notRunning(before, now), before, now, { pairs: [], gone: [], added: [] });
  expect(stopped.map(({ name }) => name)).toEqual(['b + 2']);
});

test.each([
  [['a'], [], 'weak, because 1 test does not load on the old source, which shows only that new code is used', 'a'],
  [['a', 'b'], [], '1 test fails on the old source and passes now, and 1 test does not load there', 'b'],
  [['a'], ['c'], '1 test command fails on the old source and passes now, and 1 test does not load there', '`c`'],
])('a test that did not load is not reported as one that failed: %j %j', (tests, commands, text, first) => {
  const lines = proofLines({ unit: '1.1', outcome: 'proved', tests, notLoaded: ['a'], commands });
  expect(lines[0]).toBe(`Proof of 1.1: ${text}`);
  expect(lines[1].trim().split(' ')[0]).toBe(first);
  expect(lines.at(-1).trim()).toBe('a (does not load there)');
});
