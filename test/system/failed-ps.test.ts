// A system with no /proc, such as macOS, on which `ps` cannot be run.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { checkFolderLock, FOLDER_LOCK } from '../../src/journal/locks/folder-lock.ts';
import { acquireLock } from '../../src/journal/locks/lock.ts';
import { bootId, livingProcess } from '../../src/system/process/table.ts';

vi.mock('node:fs', async (original) => {
  const fs = await original<typeof import('node:fs')>();
  return { ...fs, existsSync: (path) => !String(path).startsWith('/proc/') && fs.existsSync(path) };
});
vi.mock('node:child_process', async (original) => ({
  ...(await original<typeof import('node:child_process')>()),
  execFileSync() {
    throw new Error('spawnSync ps EAGAIN');
  },
}));

test('when ps fails, a lock stays with its live holder, and is free once the holder has ended', async () => {
  const dir = mkdtempSync(join(tmpdir(), 'failed-ps-'));
  const holder = spawn('sleep', ['60']);
  onTestFinished(() => {
    holder.kill();
    rmSync(dir, { recursive: true });
  });
  const pid = holder.pid as number;
  mkdirSync(join(dir, 'lock'));
  writeFileSync(join(dir, 'lock/held.json'), JSON.stringify({ version: 1, pid, start: 1, boot: bootId() }));
  writeFileSync(join(dir, FOLDER_LOCK), `${pid} run\n`);

  expect(livingProcess(pid)).toBeNull();
  expect(() => acquireLock(dir, { command: 'second' })).toThrow('Another run');
  expect(() => checkFolderLock(dir)).toThrow('Another run');

  holder.kill();
  await once(holder, 'exit');
  expect([acquireLock(dir, { command: 'second' }).tookOverFrom, checkFolderLock(dir)]).toEqual([pid, pid]);
});
