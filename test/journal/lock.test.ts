import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { acquireLock, readLock, waitForLock } from '../../src/journal/locks/lock.ts';
import { thisProcess } from '../../src/system/process/owner.ts';
import { livingProcess } from '../../src/system/process/table.ts';
import { bundle, folderWith } from '../system/support.ts';

const heldBy = (holder) =>
  folderWith({ 'lock/old.json': JSON.stringify({ version: 1, command: 'old', ...thisProcess(), ...holder }) });

test('a live holder is named, and releasing leaves nothing behind', () => {
  const dir = join(folderWith(), 'state');
  expect(readLock(dir)).toBeNull();
  const first = acquireLock(dir, { command: 'phase-run 4' });
  expect(first.tookOverFrom).toBeUndefined();
  expect(readLock(dir)).toMatchObject({ version: 1, pid: process.pid, command: 'phase-run 4' });
  expect(() => acquireLock(dir, { command: 'work-phase' })).toThrow(`\`phase-run 4\` (pid ${process.pid})`);
  first.release();
  expect(readdirSync(dir)).toEqual([]);

  acquireLock(dir, { command: 'work-phase' });
  first.release();
  expect(readLock(dir).command).toBe('work-phase');
});

test.each([
  ['whose pid was reused', { start: -1 }],
  ['from before a restart', { boot: 'an earlier boot' }],
])('a holder %s is dead', (_, holder) => {
  const dir = heldBy(holder);
  expect(readLock(dir)).toBeNull();
  expect(acquireLock(dir, { command: 'new' }).tookOverFrom).toBe(process.pid);
});

test("a later version's live lock holds, and a torn one does not", () => {
  expect(() => acquireLock(heldBy({ version: 2 }), { command: 'new' })).toThrow('Another run');
  const dir = folderWith({ 'lock/old.json': '{"vers' });
  acquireLock(dir, { command: 'new' });
  expect(readLock(dir).command).toBe('new');
});

test('a zombie is dead', async () => {
  const parent = spawn('sh', ['-c', 'sleep 120 & echo $!; exec sleep 120']);
  onTestFinished(() => void parent.kill('SIGKILL'));
  const pid = Number(String(await once(parent.stdout, 'data')));
  const dir = heldBy({ pid, start: livingProcess(pid).start });
  expect(readLock(dir).pid).toBe(pid);
  process.kill(pid, 'SIGKILL');
  await vi.waitFor(() => expect(readLock(dir)).toBeNull(), { timeout: 10_000 });
});

test('of several contenders for a dead lock, exactly one wins', async () => {
  const start = await bundle(`import { createInterface } from 'node:readline';
    import { acquireLock } from 'src/journal/locks/lock.ts';
    for await (const dir of createInterface(process.stdin)) {
      try { acquireLock(dir, { command: 'contender' }); console.log('won'); } catch (error) { console.log(error.kind); }
    }`);
  const contenders = Array.from({ length: 4 }, () => start(folderWith()));
  for (let round = 0; round < 50; round++) {
    const dir = heldBy({ start: -1 });
    for (const { child } of contenders) child.stdin.write(`${dir}\n`);
    const answers = await Promise.all(contenders.map(({ nextLine }) => nextLine()));
    expect(answers.sort()).toEqual(['lock', 'lock', 'lock', 'won']);
  }
});

test('a wait for the lock ends with its release, a signal or the deadline', async () => {
  const [dir, me] = [folderWith(), { command: 'second' }];
  const first = acquireLock(dir, { command: 'first' });
  const { signal } = new AbortController();
  await expect(waitForLock(dir, me, { signal, deadline: Date.now() + 50 })).rejects.toThrow('`first`');
  const stop = new AbortController();
  const onWait = () => stop.abort(new Error('stopped'));
  await expect(waitForLock(dir, me, { signal: stop.signal, onWait })).rejects.toThrow('stopped');
  await waitForLock(dir, me, { signal, onWait: () => first.release() });
  expect(readLock(dir).command).toBe('second');
});

test.each([
  [{ command: 'phase-run 4', isRun: true }, true],
  [{ command: 'phase-run clean' }, false],
])('the hint offers `phase-run stop` only if a run holds the lock: %j', (holder, offersStop) => {
  const dir = join(folderWith(), 'state');
  acquireLock(dir, holder);
  const hint = offersStop
    ? /pause it with `phase-run stop`/
    : /^Wait for it to end, or interrupt it with `kill \d+`\.$/;
  expect(() => acquireLock(dir, { command: 'second' })).toThrow(
    expect.objectContaining({ problems: [expect.objectContaining({ hint: expect.stringMatching(hint) })] }),
  );
});
