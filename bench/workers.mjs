// What workers gain, and what they add to each unit: `npm run bench -- workers`.
// The server, the workers and the coordinator all share this machine. Their CPU time is read from Linux's /proc.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, openSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { loadavg } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { temporalCli } from '../.ci/temporal-cli.mjs';
import { timesOf } from './isolate.mjs';
import { ENV, journalOf, phaseFiles, repository, time } from './projects.mjs';

const SLOTS = 3;
const MS_PER_TICK = 10;

/**
 * Builds independent units whose implementers take `seconds`, on that many workers or, with none, under `--isolate`.
 * Gives the wall time, the CPU time of each part with its children, and the load average at the end.
 */
export async function buildOn(command, { workers, units, seconds, parallel = workers * SLOTS }) {
  const project = repository(phaseFiles(units, false));
  const env = timesOf(Array(units).fill({ seconds }));
  const started = [];
  try {
    const flags = workers ? await startCluster(command, project, workers, env, started) : ['--isolate'];
    const cpuNow = () => ({
      coordinator: cpuOf([process]),
      server: cpuOf(started.slice(0, 1)),
      workers: cpuOf(started.slice(1)),
    });
    const before = cpuNow();
    const ms = time([...command, '1', ...flags, '--parallel', String(parallel)], project, env);
    const cpu = Object.fromEntries(Object.entries(cpuNow()).map(([part, used]) => [part, used - before[part]]));
    const calls = journalOf(project).filter(({ type }) => type === 'call.finished');
    if (calls.length !== 2 * units || calls.some(({ worker }) => Boolean(worker) !== workers > 0))
      throw new Error(`Not every unit took two calls in the right place in ${project}.`);
    return { ms, cpu, load: loadavg()[0] };
  } finally {
    for (const child of started) child.kill('SIGKILL');
  }
}

/** Starts a server and then the workers, adds them to `started`, and gives the flags that reach them. */
async function startCluster(command, project, workers, env, started) {
  const start = async ([program, ...args], ready) => {
    const home = mkdtempSync(join(ENV.HOME, 'home-'));
    const log = join(home, 'log');
    const output = openSync(log, 'w');
    const child = spawn(program, args, {
      cwd: home,
      env: { ...ENV, ...env, HOME: home },
      stdio: ['ignore', output, output],
    });
    started.push(child);
    while (!readFileSync(log, 'utf8').includes(ready)) {
      if (child.exitCode !== null) throw new Error(`${program} ended:\n${readFileSync(log, 'utf8')}`);
      await sleep(100);
    }
  };
  const port = await freePort();
  const flags = ['--temporal', `127.0.0.1:${port}`, '--repo', `${project}.git`];
  time(['git', 'clone', '-q', '--bare', project, `${project}.git`]);
  await start(
    [await temporalCli(), 'server', 'start-dev', '--headless', '--ip', '127.0.0.1', '--port', port],
    'Server:',
  );
  const worker = [...command, 'worker', ...flags, '--slots', String(SLOTS)];
  await Promise.all(Array.from({ length: workers }, () => start(worker, 'is ready')));
  return flags;
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return String(port);
}

/** The milliseconds of CPU that these processes and their ended children have used. */
function cpuOf(processes) {
  const ticks = processes.flatMap(({ pid }) =>
    readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1).split(' ').slice(11, 15),
  );
  return ticks.reduce((total, count) => total + Number(count), 0) * MS_PER_TICK;
}
