// Memory with a 97 MB text file, and CPU time for a dry run of 2,000 sprints. Exits 1 if a target is missed.
//   node bench/large-inputs.mjs [memory|plan]
// It needs GNU time. Memory is the peak of the largest process, phase-run's or git's.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ENV, PLAN, phaseFiles, repository, time, write } from './projects.mjs';
import { bundle } from './support.mjs';

const cli = fileURLToPath(new URL('phase-run.js', await bundle([])));
const [only] = process.argv.slice(2);
const LINES = 4_850_000;

const measured = (root, args) => [
  '/usr/bin/time',
  '-o',
  join(root, '.git/usage'),
  '-f',
  '%M %U %S',
  'node',
  cli,
  ...args,
];

function usage(root) {
  const [kb, user, system] = readFileSync(join(root, '.git/usage'), 'utf8').trim().split('\n').at(-1).split(' ');
  return { mb: kb / 1024, seconds: Number(user) + Number(system) };
}

/** phase-run does not wait for the git processes that it keeps running, so each git reports its own peak. */
function watchGit(root) {
  const git = execFileSync('which', ['git'], { encoding: 'utf8' }).trim();
  write(root, { '.git/bin/git': `#!/bin/sh\nexec /usr/bin/time -a -o '${root}/.git/peaks' -f %M '${git}' "$@"\n` });
  chmodSync(join(root, '.git/bin/git'), 0o755);
  // A secret in the environment turns masking on.
  return { PATH: `${root}/.git/bin:${ENV.PATH}`, BENCH_TOKEN: 'not-a-real-token' };
}

function takePeakMb(root) {
  const peaks = readFileSync(join(root, '.git/peaks'), 'utf8').match(/^\d+$/gm);
  write(root, { '.git/peaks': '' });
  return Math.max(usage(root).mb, ...peaks.map((kb) => kb / 1024));
}

function report(name, value, target, unit) {
  console.log(`${name}: ${value.toFixed(unit === 'MB' ? 0 : 1)} ${unit} (target: under ${target})`);
  if (!(value < target)) process.exitCode = 1;
}

async function viewUnit(root, env) {
  const [program, ...args] = measured(root, ['watch']);
  const viewer = spawn(program, args, {
    cwd: root,
    env: { ...ENV, ...env },
    detached: true,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  try {
    const url = /http:\S+/.exec(String(await once(viewer.stdout, 'data')))[0];
    const page = async (address) => (await fetch(address)).text();
    const link = /href="([^"]*unit[^"]*)"/.exec(await page(url))[1].replaceAll('&amp;', '&');
    const text = await page(new URL(link, url));
    if (!text.includes('Changes')) throw new Error(`${link} has no Changes section.`);
  } finally {
    // GNU time ignores this signal, and reports once the viewer has ended.
    process.kill(-viewer.pid, 'SIGINT');
    await once(viewer, 'exit');
  }
}

async function largeFile(name, isCommitted) {
  const rows = (word) => Array.from({ length: LINES }, (_, at) => `${word} ${String(at).padStart(15, '0')}\n`).join('');
  const file = 'src/part-1.1.js';
  const root = repository({ ...phaseFiles(1, false), ...(isCommitted && { [file]: rows('old') }) });
  write(root, {
    '.git/rows': rows('new'),
    '.git/agent': `if [ "$PHASE_RUN_ROLE" = implement ]; then
  cat .git/rows >${file}
  printf 'SPRINT RESULT:\\nCOMPLETED: 1\\n'
else
  printf 'VERIFY RESULT:\\nCRITERIA:\\n- 1.1 | 1 | MET | ${file}:${LINES}\\n- 1.1 | task 1 | MET | ${file}:1\\n'
fi`,
  });
  const env = watchGit(root);
  const commands = {
    'run with review': ['1', '--agent-command', 'sh .git/agent'],
    diff: ['diff', '1.1'],
    'diff --stat': ['diff', '1.1', '--stat'],
    'report --html': ['report', '--html', '.git/report.html'],
  };
  for (const [command, args] of Object.entries(commands)) {
    time(measured(root, args), root, env);
    report(`${name}, ${command}`, takePeakMb(root), 300, 'MB');
  }
  await viewUnit(root, env);
  report(`${name}, viewer`, takePeakMb(root), 300, 'MB');
}

function largePlan(name, dependency) {
  const files = phaseFiles(2000, true);
  files[PLAN] = files[PLAN].replace(/^- Sprint (1\.\d+)$/gm, dependency);
  const root = repository(files);
  const runs = [1, 2, 3].map(() => {
    time(measured(root, ['1', '--dry-run']), root);
    return usage(root).seconds;
  });
  report(`Dry run of 2,000 sprints, ${name}`, runs.sort((a, b) => a - b)[1], 3, 's of CPU');
}

if (only !== 'plan') {
  await largeFile('A new 97 MB file', false);
  await largeFile('An edited 97 MB file', true);
}
if (only !== 'memory') {
  largePlan('no dependencies', '- None');
  largePlan('"All previous sprints"', '- All previous sprints');
  largePlan('"Sprints 1.1 to 1.N"', '- Sprints 1.1 to $1');
}
