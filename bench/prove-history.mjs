// Replays the latest commits that change both source and tests, each as one sprint's work under --prove, through the built CLI:
// node bench/prove-history.mjs GIT_DIR COUNT CHECK [INSTALL]
// It runs the repository's own code. INSTALL prepares each copy of it; the default is to install nothing.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { bundle } from './support.mjs';

const PLAN = `# Phase 1 — Replay

# Sprint 1.1 — One commit

### Tasks
| Status | # | Task | Module |
|---|---|---|---|
| — | 1 | Apply the commit | |

### Acceptance Criteria
- The checks pass
`;
const ANSWER = String.raw`SPRINT RESULT:\nCOMPLETED: 1\nBLOCKED: NONE\nMANUAL: NONE\nNOTES: NONE\n`;

const [dir, count = '', check, install = 'true'] = process.argv.slice(2);
if (!check || !/^[1-9]\d*$/.test(count)) {
  console.error('Usage: node bench/prove-history.mjs GIT_DIR COUNT CHECK [INSTALL]');
  process.exit(2);
}
const built = await bundle(['src/gates/prove/files.ts']);
const { kindOf } = await import(built);
const cli = fileURLToPath(new URL('phase-run.js', built));
const totals = { commits: 0, proved: 0, unproved: 0, unknown: 0, 'not tried': 0, red: 0, error: 0, 'test-not-run': 0 };
for (const { id, subject } of commitsWithTests()) {
  const scratch = mkdtempSync(join(tmpdir(), 'prove-history-'));
  try {
    const { outcome, lines, stopped } = judge(replay(id, scratch));
    totals.commits++;
    totals[outcome]++;
    if (stopped.length > 0) totals['test-not-run']++;
    console.log(`${id.slice(0, 10)} ${outcome}: ${subject}`);
    for (const line of [...lines, ...stopped.map(({ message }) => `test-not-run: ${message}`)])
      console.log(`  ${line}`);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
console.log(JSON.stringify(totals));
process.exitCode = totals.error > 0 ? 1 : 0;

function git(cwd, ...args) {
  const identity = ['-c', 'user.name=Bench', '-c', 'user.email=bench@example.invalid'];
  return execFileSync('git', [...identity, ...args], { cwd, encoding: 'utf8', maxBuffer: 2 ** 30 });
}

function commitsWithTests() {
  return git(dir, 'log', '--no-merges', '--min-parents=1', '--no-renames', '--name-only', '--format=%x00%H %s')
    .split('\0')
    .map((record) => record.split('\n'))
    .filter(([, ...paths]) => ['source', 'test'].every((kind) => paths.some((path) => kindOf(path) === kind)))
    .slice(0, Number(count))
    .map(([head]) => ({ id: head.split(' ', 1)[0], subject: head.slice(head.indexOf(' ') + 1) }));
}

/** Runs a sprint on the commit's parent, with an agent that applies the commit. */
function replay(id, scratch) {
  const cwd = join(scratch, 'project');
  git(scratch, 'clone', '-q', '--shared', '--no-checkout', resolve(dir), cwd);
  git(cwd, 'checkout', '-q', '-b', 'replay', `${id}^`);
  mkdirSync(join(cwd, 'docs', 'phases'), { recursive: true });
  writeFileSync(join(cwd, 'docs', 'phases', 'Phase-1-Replay.md'), PLAN);
  writeFileSync(join(cwd, 'phase-run.yaml'), JSON.stringify({ check, install, app_root: '.' }));
  git(cwd, 'add', '-A');
  git(cwd, 'commit', '-q', '-m', 'Add the plan');
  execFileSync('sh', ['-c', install], { cwd });
  const agent = `git diff --binary ${id}^ ${id} | git apply --whitespace=nowarn && printf '${ANSWER}'`;
  const flags = ['--prove', '--no-review', '--allow-red', '--max-attempts', '1', '--yes', '--json'];
  const env = { ...process.env, XDG_CONFIG_HOME: scratch, XDG_CACHE_HOME: join(scratch, 'cache') };
  return spawnSync(process.execPath, [cli, '1', ...flags, '--agent-command', agent], { cwd, env, encoding: 'utf8' });
}

function judge({ status, stdout, stderr }) {
  const { proof: [proof] = [], findings = [], ending } = JSON.parse(stdout || '{}');
  const stopped = findings.filter(({ kind }) => kind === 'test-not-run');
  if (status !== 0 && ending?.kind !== 'attempts-used') return { outcome: 'error', lines: [stderr.trim()], stopped };
  const failed = findings.filter(({ check, blocking }) => check === 'command' && blocking);
  if (failed.length > 0) return { outcome: 'red', lines: failed.map(({ message }) => message), stopped };
  const { outcome = 'not tried', why, tests, notLoaded } = proof ?? {};
  const lines = tests ? [`${tests.length} tests, of which ${notLoaded.length} do not load`] : [why ?? []].flat();
  return { outcome, lines, stopped };
}
