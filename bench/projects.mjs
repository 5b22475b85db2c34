// Scratch projects for the benchmarks, and a clean environment to run in.
import { execFileSync, spawnSync } from 'node:child_process';
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'phase-run-bench-')));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

// PATH holds only these, so that no real agent can be picked up.
const bin = join(scratch, 'bin');
mkdirSync(bin);
symlinkSync(process.execPath, join(bin, 'node'));
cpSync(fileURLToPath(new URL('agent.sh', import.meta.url)), join(bin, 'claude'));
for (const name of ['git', 'sh', 'cat', 'sleep', 'ps', 'which', 'basename', 'sed', 'uname'])
  symlinkSync(execFileSync('which', [name], { encoding: 'utf8' }).trim(), join(bin, name));
write(scratch, {
  '.gitconfig': '[user]\nname = Bench\nemail = bench@example.invalid\n[init]\ndefaultBranch = main\n[gc]\nauto = 0\n',
});
export const ENV = { PATH: bin, HOME: scratch, TMPDIR: scratch, GIT_CONFIG_NOSYSTEM: '1' };

/** Runs a command to its end, and gives its wall time in milliseconds. */
export function time([program, ...args], cwd = scratch, env = {}) {
  const began = performance.now();
  const { status, stdout, stderr } = spawnSync(program, args, {
    cwd,
    env: { ...ENV, ...env },
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  const ms = performance.now() - began;
  if (status !== 0) throw new Error(`${program} ${args.join(' ')} exited with ${status}:\n${stdout}${stderr}`);
  return ms;
}

export function write(root, files) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  }
}

export function repository(files) {
  const root = mkdtempSync(join(scratch, 'project-'));
  write(root, { 'src/index.js': 'export {};\n', ...files });
  for (const args of [
    ['init', '-q'],
    ['add', '-A'],
    ['commit', '-qm', 'Start'],
  ])
    time(['git', ...args], root);
  return root;
}

export const PLAN = 'docs/phases/Phase-1-Parts.md';

/** A phase of one-task sprints. With `chained`, each depends on the one before it; `needs` lists each one's dependencies instead. */
export function phaseFiles(count, chained, needs = []) {
  const dependencies = (at) =>
    (chained && at > 0 ? [at - 1] : (needs[at] ?? [])).map((other) => `Sprint 1.${other + 1}`);
  const sprints = Array.from({ length: count }, (_, at) => {
    const id = `1.${at + 1}`;
    return `# Sprint ${id} — Part ${at + 1}

### Tasks

| Status | # | Task | Module |
|---|---|---|---|
| — | 1 | Export part ${at + 1} | src/part-${id}.js |

### Acceptance Criteria

- The part is exported

### Dependencies

- ${dependencies(at).join(', ') || 'None'}
`;
  });
  return { [PLAN]: ['# Phase 1 — Parts\n', ...sprints].join('\n'), 'phase-run.yaml': 'check: test -s src/index.js\n' };
}

export function peerFiles(count) {
  return {
    'PRD.md': `# Parts\n\n${Array.from({ length: count }, (_, at) => `- [ ] Export part ${at + 1}\n`).join('')}`,
  };
}

export function journalOf(root) {
  const lines = readFileSync(join(root, '.git/phase-run/journal.jsonl'), 'utf8').trimEnd().split('\n');
  return lines.map((line) => JSON.parse(line));
}
