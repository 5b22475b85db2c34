// Times the mechanical review of 1,000-file diffs, each run in a new process: node bench/mechanical-review.mjs [RUNS]
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { loadavg, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const TARGET_MS = 2000;
const SOURCES = ['src/gates/mechanical.ts', 'src/gates/ownership.ts', 'src/git/snapshots/diff.ts', 'src/git/repo.ts'];

const times = (count, make) => Array.from({ length: count }, (_, n) => make(n)).join('\n');
// Each gives a file of 8 tests. The change adds a ninth, and in one file of 50 also changes what the tests expect.
const TESTS = [
  (id, count, sum) => [
    `test/m${id}.test.ts`,
    `import { expect, test } from 'vitest';\n${times(count, (n) => `test('adds ${id} and ${n}', () => {\n  const total = add(${id}, ${n});\n  expect(total).toBe(${sum + n});\n});\n`)}`,
  ],
  (id, count, sum) => [
    `tests/test_m${id}.py`,
    times(count, (n) => `def test_adds_${id}_${n}():\n    total = add(${id}, ${n})\n    assert total == ${sum + n}\n`),
  ],
  (id, count, sum) => [
    `pkg/m${id}_test.go`,
    `package pkg\n${times(count, (n) => `func TestAdds${id}x${n}(t *testing.T) {\n\tif add(${id}, ${n}) != ${sum + n} {\n\t\tt.Fatal("wrong sum")\n\t}\n}\n`)}`,
  ],
];

if (process.argv[2] === '--once') await once(...process.argv.slice(3));
else {
  const url = await (await import('./support.mjs')).bundle(SOURCES);
  for (const tests of [300, 1000]) {
    const root = generate(tests);
    const args = [fileURLToPath(import.meta.url), '--once', url, root];
    const runs = Array.from({ length: Number(process.argv[2] ?? 3) }, () =>
      JSON.parse(execFileSync(process.execPath, args)),
    );
    rmSync(root, { recursive: true });
    const { ms, cpuMs, files, findings } = runs.sort((a, b) => a.ms - b.ms)[runs.length >> 1];
    console.log(
      `${files} files, ${tests} of them tests: median ${ms} ms (${cpuMs} ms of CPU), ${findings} findings, load ${loadavg()[0].toFixed(1)}`,
    );
    if (ms > TARGET_MS) process.exitCode = 1;
  }
}

async function once(url, root) {
  const { mechanicalReview, Ownership, listChanges, openRepo } = await import(url);
  const repo = await openRepo(root);
  const changes = await listChanges(repo, 'HEAD^', 'HEAD');
  const tasks = [{ n: 1, modules: ['src/', 'test/', 'tests/', 'pkg/'] }];
  const [start, cpu] = [performance.now(), process.cpuUsage()];
  const findings = await mechanicalReview({
    project: { workspaceRoot: root, appRoot: root, repoRoot: root, config: {} },
    tree: { root, repo },
    plan: { format: 'phase' },
    base: { tree: 'HEAD^', confidence: 'high', nested: [] },
    snapshot: { tree: 'HEAD', hidden: [], nested: [], unreadable: [] },
    changes,
    ownership: new Ownership([{ unit: { id: '1.1', tasks }, wrote: [] }], root, root),
    commands: ['npm test'],
  });
  const ms = Math.round(performance.now() - start);
  const { user, system } = process.cpuUsage(cpu);
  console.log(
    JSON.stringify({ ms, cpuMs: Math.round((user + system) / 1000), files: changes.length, findings: findings.length }),
  );
}

function generate(tests) {
  const root = mkdtempSync(join(tmpdir(), 'phase-run-bench-'));
  const settings = ['user.name=bench', 'user.email=bench@example.com', 'commit.gpgsign=false'].flatMap((each) => [
    '-c',
    each,
  ]);
  const git = (...args) => execFileSync('git', [...settings, ...args], { cwd: root });
  git('init', '-q');
  for (const side of [0, 1]) {
    for (let id = 0; id < 1000; id++) {
      const [path, content] = id < tests ? TESTS[id % 3](id, 8 + side, id + (id % 50 ? 0 : side)) : other(id, side);
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), content);
    }
    git('add', '-A');
    git('commit', '-q', '--no-verify', '-m', `side ${side}`);
  }
  return root;
}

function other(id, side) {
  const source = times(20 + side * 3, (n) => `export function f${n}(value) {\n  return value * ${id} + ${n};\n}`);
  if (id === 999)
    return ['package.json', JSON.stringify({ scripts: { test: side ? 'vitest run || true' : 'vitest run' } })];
  if (id === 998)
    return ['.github/workflows/ci.yml', `on: push\njobs:\n  test${side}:\n    steps:\n      - run: npm test\n`];
  if (id >= 996) return [`src/huge${id}.json`, `[${side}${',1234567'.repeat(800_000)}]`];
  if (id >= 970) return [`src/image${id}.png`, Buffer.alloc(50_000, Buffer.from([0x89, 0, id % 256, side]))];
  if (id >= 950) return [`src/-odd [${id}] "é" $(x) *\n.ts`, source];
  if (id >= 900) return [`docs/page${id}.md`, times(40 + side, (n) => `Line ${n} of page ${id}.`)];
  return [`src/m${id % 20}/file${id}.ts`, source];
}
