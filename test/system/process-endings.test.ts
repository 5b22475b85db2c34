import { spawn } from 'node:child_process';
import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { thisProcess } from '../../src/system/process/owner.ts';
import { runProcess } from '../../src/system/process/run.ts';
import { endSurvivors, killAllNow } from '../../src/system/process/survivors.ts';
import { fromPs, livingProcess } from '../../src/system/process/table.ts';
import { bundle, daemon, folderWith, isRunning, pidsIn } from './support.ts';

/** Leaves three processes: under nohup, with no environment, and in another session. */
const LITTER = `nohup sleep 120 >/dev/null 2>&1 & echo $! >> pids; env -i /bin/sleep 120 & echo $! >> pids; ${daemon()}`;

const survivors = async (cwd, count) => (await pidsIn(join(cwd, 'pids'), count)).filter(isRunning);

function stranger() {
  const child = spawn('sleep', ['120'], { detached: true, stdio: 'ignore', env: { ...process.env, MARK: 'on' } });
  onTestFinished(() => void child.kill('SIGKILL'));
  return child.pid;
}

test('a command that exits keeps all its output and leaves nothing behind, though children hold its pipes', async () => {
  const cwd = folderWith();
  const run = runProcess({ command: `${LITTER}; ${daemon({ stdio: 'inherit' })}; seq 100000`, cwd });
  const bystander = stranger();
  const result = await run;
  expect(result).toMatchObject({ end: 'exit', exitCode: 0 });
  expect(result.stdout.split('\n')).toHaveLength(100_001);
  expect(await survivors(cwd, 4)).toEqual([]);
  expect(isRunning(bystander)).toBe(true);
});

test.each(['stopped', 'aborted', 'lingered'])('a command that is %s leaves nothing behind', async (end) => {
  const cwd = folderWith();
  const abort = new AbortController();
  const onLine = (_, control) =>
    ({ stopped: control.stop, lingered: control.finished, aborted: () => abort.abort() })[end]();
  const result = await runProcess({ command: `${LITTER}; echo ready; sleep 120`, cwd, signal: abort.signal, onLine });
  expect(result).toMatchObject({ end, stdout: 'ready\n' });
  expect(await survivors(cwd, 3)).toEqual([]);
});

test('a timeout ends a talkative command, and silence a quiet one', async () => {
  const cwd = folderWith();
  const [talkative, quiet, patient] = await Promise.all([
    runProcess({ command: 'while :; do echo . >&2; sleep 0.05; done', cwd, timeoutMs: 2000, idleMs: 1500 }),
    runProcess({ command: 'sleep 120', cwd, timeoutMs: 60_000, idleMs: 100 }),
    runProcess({ command: 'sleep 0.2', cwd, timeoutMs: 2 ** 40, idleMs: Infinity }),
  ]);
  expect([talkative.end, quiet.end, patient.end]).toEqual(['timeout', 'idle', 'exit']);
});

test('a command may clean up on SIGTERM, and one that ignores it is killed', async () => {
  const stop = (trap) => {
    const command = `trap '${trap}' TERM; echo ready; while :; do sleep 0.1; done`;
    return runProcess({ command, cwd: folderWith(), onLine: (_, control) => control.stop() });
  };
  const [tidy, deaf] = await Promise.all([stop('sleep 0.2 && echo saved; exit 3'), stop('')]);
  expect(tidy).toMatchObject({ end: 'stopped', exitCode: 3, stdout: 'ready\nsaved\n' });
  expect(deaf).toMatchObject({ end: 'stopped', signal: 'SIGKILL' });
});

test('a descendant with no environment and another session is known by its parent', async () => {
  const cwd = folderWith();
  const abort = new AbortController();
  const run = runProcess({ command: daemon({ env: '{}', stay: true }), cwd, signal: abort.signal });
  await pidsIn(join(cwd, 'pids'), 1);
  abort.abort();
  await run;
  expect(await survivors(cwd, 1)).toEqual([]);
});

test('an aborted signal starts nothing', async () => {
  const cwd = folderWith();
  expect((await runProcess({ command: 'touch ran', cwd, signal: AbortSignal.abort() })).end).toBe('aborted');
  expect(existsSync(join(cwd, 'ran'))).toBe(false);
});

test("one call's ending spares another's processes, and killAllNow spares none", async () => {
  const cwd = folderWith();
  const short = runProcess({ command: 'until [ -f go ]; do sleep 0.05; done', cwd });
  const long = runProcess({ command: `trap '' TERM; ${LITTER}; sleep 120`, cwd });
  await pidsIn(join(cwd, 'pids'), 3);
  writeFileSync(join(cwd, 'go'), '');
  await short;
  expect(await survivors(cwd, 3)).toHaveLength(3);
  killAllNow();
  expect((await long).signal).toBe('SIGKILL');
  expect(await survivors(cwd, 3)).toEqual([]);
});

const SUPERVISOR = `import { runProcess } from 'src/system/process/run.ts';
  import { recordProcessesIn } from 'src/system/process/survivors.ts';
  recordProcessesIn('state');
  await runProcess({ command: 'true', cwd: '.' });
  await runProcess({ command: ${JSON.stringify(`trap '' TERM; echo $$ >> pids; ${LITTER}; exec sleep 120`)}, cwd: '.' });`;

test('the watchdog ends everything after a SIGKILL of the supervisor', async () => {
  const cwd = folderWith();
  const { child, closed } = (await bundle(SUPERVISOR))(cwd);
  expect(await survivors(cwd, 4)).toHaveLength(4);
  child.kill('SIGKILL');
  await closed;
  await vi.waitFor(async () => expect(await survivors(cwd, 4)).toEqual([]), { timeout: 20_000, interval: 200 });
});

test('with no watchdog, the next run ends the survivors, but never those of a live run', async () => {
  const cwd = folderWith();
  const state = join(cwd, 'state');
  const { child, closed } = (await bundle(SUPERVISOR, { watchdog: false }))(cwd);
  const pids = await pidsIn(join(cwd, 'pids'), 4);
  expect(await endSurvivors(state)).toEqual([]);
  child.kill('SIGKILL');
  await closed;
  expect(await endSurvivors(state)).toEqual(expect.arrayContaining(pids));
  expect(pids.filter(isRunning)).toEqual([]);
  expect(readdirSync(state)).toEqual([]);
});

test('a record whose pid now belongs to a stranger ends nothing', async () => {
  const pid = stranger();
  const { start } = livingProcess(pid);
  const record = (owner, member) => {
    const family = { marker: 'PHASERUN_CALL_0123456789ABCDEF', group: pid, members: [member] };
    return JSON.stringify({ version: 1, owner: { ...thisProcess(), ...owner }, families: [family] });
  };
  const state = folderWith({
    'processes-1.json': record({ start: -1 }, { pid, start: start - 1 }),
    'processes-2.json': record({ boot: 'an earlier boot' }, { pid, start }),
    'processes-3.json': '{"version":1,"ow',
  });
  expect(await endSurvivors(state)).toEqual([]);
  expect(isRunning(pid)).toBe(true);
});

test('ps gives the facts that /proc gives', () => {
  const pid = stranger();
  const info = fromPs().find((row) => row.pid === pid);
  expect(info).toMatchObject({ parent: process.pid, group: pid, start: fromPs(pid)[0].start });
  expect(info.start).toBeGreaterThan(1e9);
  expect(info.environment()).toContain('MARK=on');
});
