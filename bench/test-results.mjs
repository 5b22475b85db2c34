// `node bench/test-results.mjs [ROUNDS]`: the CPU time that reading results adds to a check of 200 tests in 2 files.
import { spawnSync } from 'node:child_process';
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { write } from './projects.mjs';
import { bundle } from './support.mjs';

const { collectResults } = await import(await bundle(['src/gates/checks/results/collect.ts']));
const rounds = Number(process.argv[2] ?? 9);
const modules = fileURLToPath(new URL('../node_modules', import.meta.url));
const range = (length) => Array.from({ length }, (_, at) => at);
const suite = (path, head, test) =>
  Object.fromEntries(range(2).map((at) => [path(at), head + range(100).map(test).join('\n')]));
const js = (head = '') =>
  suite(
    (at) => `test/${at}.test.js`,
    head,
    (at) => `it('test ${at}', () => {});`,
  );

const CHECKS = {
  'vitest run --globals': js(),
  jest: js(),
  mocha: js(),
  'node --test': js("const { it } = require('node:test');"),
  pytest: suite(
    (at) => `test_${at}.py`,
    '',
    (at) => `def test_${at}(): pass`,
  ),
  'go test -count=1 ./...': {
    'go.mod': 'module example.com/app\n',
    ...suite(
      (at) => `p${at}/p_test.go`,
      'package p\nimport "testing"\n',
      (at) => `func Test${at}(t *testing.T) {}`,
    ),
  },
  'cargo test': {
    'Cargo.toml': '[package]\nname = "app"\nversion = "0.1.0"\n',
    ...suite(
      (at) => `tests/t${at}.rs`,
      '',
      (at) => `#[test] fn test_${at}() {}`,
    ),
  },
  true: {},
};

console.log('| Check | Alone | Added | Share |\n|---|---|---|---|');
for (const [command, files] of Object.entries(CHECKS)) {
  const root = mkdtempSync(join(tmpdir(), 'test-results-'));
  write(root, { 'package.json': '{}', ...files });
  symlinkSync(modules, join(root, 'node_modules'));
  await time(command, root, true);
  const pairs = [];
  for (const round of range(rounds)) {
    const pair = {};
    for (const reading of round % 2 ? [true, false] : [false, true]) pair[reading] = await time(command, root, reading);
    pairs.push(pair);
  }
  const alone = median(pairs.map((pair) => pair.false));
  const added = median(pairs.map((pair) => pair.true - pair.false));
  console.log(
    `| \`${command}\` | ${alone.toFixed(0)} ms | ${added.toFixed(0)} ms | ${((100 * added) / alone).toFixed(1)}% |`,
  );
  rmSync(root, { recursive: true });
}
console.log(`Load average: ${loadavg()[1].toFixed(1)}`);

async function time(command, root, reading) {
  const began = cpuMs();
  const env = { ...process.env, CI: 'true', PATH: `${modules}/.bin:${process.env.PATH}` };
  const log = join(root, 'check.log');
  const collector = reading && (await collectResults(command, { root, cwd: root, env, dir: join(root, '.reports') }));
  const out = openSync(log, 'w');
  const { status } = spawnSync(command, {
    shell: true,
    cwd: root,
    env: { ...env, ...collector.env },
    stdio: [0, out, out],
  });
  closeSync(out);
  const run = collector && (await collector.read({ log, exitCode: status }));
  if (status !== 0 || (reading && command !== 'true' && run?.tests.length !== 200))
    throw new Error(`${command} did not report 200 passed tests. See ${log}.`);
  return cpuMs() - began;
}

/** Of this process and of those that it has waited for. On a shared machine it is far steadier than the clock. Linux only. */
function cpuMs() {
  const { user, system } = process.cpuUsage();
  const [childUser, childSystem] = readFileSync('/proc/self/stat', 'utf8').split(') ')[1].split(' ').slice(13);
  return (user + system) / 1000 + 10 * (Number(childUser) + Number(childSystem));
}

function median(values) {
  return values.sort((a, b) => a - b)[values.length >> 1];
}
