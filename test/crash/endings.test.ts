import { expect, test } from 'vitest';
import { faultEnv, readReport } from '../support/kill.ts';
import { isRunning, until } from '../support/rig.ts';
import { ANSWER, ARGS, plainRig, survivorsOf, WORK } from './support.ts';

// macOS has no setsid program, but a detached child of Node is the same thing.
const LITTER = `sleep 600 & echo $! > ../pids
nohup sleep 600 > /dev/null 2>&1 & echo $! >> ../pids
node -e "const child = require('child_process').spawn('sleep', ['600'], { detached: true, stdio: 'ignore' });
  child.unref(); console.log(child.pid)" >> ../pids`;
const HANG_ONCE = '[ -f ../ready ] || { touch ../ready; sleep 600; }';
const litterOf = (rig) => rig.read('../pids').trim().split('\n').map(Number);

async function hanging(rig) {
  const run = rig.spawn(['phase-run', ...ARGS]);
  await until(() => rig.exists('../ready'));
  return run;
}

test("an agent's background, nohup and setsid children do not outlive a run that finishes", async () => {
  const rig = plainRig(`${LITTER}\n${WORK}; ${ANSWER}`);

  expect(await rig.cli(...ARGS)).toExit(0);

  expect(litterOf(rig).map(isRunning)).toEqual([false, false, false]);
});

test.each([
  ['SIGINT', 130],
  ['SIGTERM', 143],
  ['SIGHUP', 129],
  ['SIGKILL', 137],
] as const)('nor one that %s ends, and the next run finishes', async (signal, code) => {
  const rig = plainRig(`[ -f ../ready ] || { ${LITTER}; }\n${HANG_ONCE}; ${WORK}; ${ANSWER}`);
  const run = await hanging(rig);
  expect(litterOf(rig).map(isRunning)).toEqual([true, true, true]);

  expect(await run.kill(signal)).toExit(code);

  if (signal !== 'SIGKILL') expect(litterOf(rig).filter(isRunning)).toEqual([]);
  expect(await survivorsOf(rig)).toEqual([]);
  expect(await rig.cli(...ARGS)).toExit(0);
  expect(rig.statuses(4)).toEqual({ '4.1': ['x'] });
});

test('what outlived the watchdog too is ended by the next run, before its first call', async () => {
  const look = 'for pid in $(cat ../pids); do ps -o stat= -p "$pid"; done > ../seen';
  const rig = plainRig(`if [ -f ../ready ]; then ${look}; else ${LITTER}; fi\n${HANG_ONCE}; ${WORK}; ${ANSWER}`);
  Object.assign(rig.env, faultEnv({ report: rig.path('../report') }));
  const run = await hanging(rig);
  // Stopped first, so that it cannot start another watchdog.
  run.child.kill('SIGSTOP');
  process.kill(readReport(rig.path('../report')).watchdog, 'SIGKILL');
  await run.kill('SIGKILL');
  expect(litterOf(rig).map(isRunning)).toEqual([true, true, true]);

  expect(await rig.cli(...ARGS)).toExit(0);

  expect(rig.read('../seen')).not.toMatch(/^\s*[^Z\s]/m);
  expect(await survivorsOf(rig)).toEqual([]);
});

test('a second Ctrl-C kills an agent that ignores the first, without waiting for it', async () => {
  const stubborn = "trap 'touch ../asked' TERM; touch ../ready; while :; do sleep 1 & wait; done";
  const rig = plainRig(`[ -f ../ready ] || { ${stubborn}; }; ${WORK}; ${ANSWER}`);
  const run = await hanging(rig);
  run.child.kill('SIGINT');
  await until(() => rig.exists('../asked'));

  expect(await run.kill('SIGINT')).toExit(130);

  expect(rig.journal().at(-1)?.type).toBe('call.started');
  expect(await survivorsOf(rig)).toEqual([]);
  expect(await rig.cli(...ARGS)).toExit(0);
});

test('a closed stdout and stderr do not end a run', async () => {
  const rig = plainRig(`touch ../ready; until [ -f ../go ]; do sleep 0.05; done; ${WORK}; ${ANSWER}`);
  const run = await hanging(rig);
  run.child.stdout?.destroy();
  run.child.stderr?.destroy();
  rig.write({ '../go': '' });

  expect(await run.ended()).toExit(0);

  expect(rig.statuses(4)).toEqual({ '4.1': ['x'] });
});
