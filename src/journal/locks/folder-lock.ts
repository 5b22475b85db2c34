import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { errorCode, UserError } from '../../system/errors.ts';
import { readIfExists } from '../../system/files.ts';
import { hasEnded } from '../../system/process/table.ts';
import type { Lock } from './lock.ts';

/** Holds `<pid> <run-id>`. Other tools that work on a feature's folder read and write it too, so it has no version. */
export const FOLDER_LOCK = '.orchestrate.lock';

/** Throws if a live process holds the folder. Returns the pid of a dead one. */
export function checkFolderLock(folder: string): number | undefined {
  const file = join(folder, FOLDER_LOCK);
  const pid = Number(/^\s*([1-9]\d{0,8})\b/.exec(readIfExists(file)?.toString() ?? '')?.[1]);
  if (!pid) return undefined;
  if (pid === process.pid || hasEnded(pid)) return pid;
  throw new UserError('lock', {
    file,
    message: `Another run is working on this feature (pid ${pid}).`,
    hint: `Wait for it to end. If process ${pid} is not a phase-run process, remove this file.`,
  });
}

export function lockFolder(folder: string, run: string): Lock {
  const file = join(folder, FOLDER_LOCK);
  const text = `${process.pid} ${run}\n`;
  let tookOverFrom: number | undefined;
  for (let tries = 1; ; tries++) {
    try {
      writeFileSync(file, text, { flag: 'wx' });
      break;
    } catch (error) {
      if (errorCode(error) !== 'EEXIST' || tries === 3) throw error;
    }
    tookOverFrom = checkFolderLock(folder);
    rmSync(file, { force: true });
  }
  const release = (): void => {
    if (readIfExists(file)?.toString() === text) rmSync(file, { force: true });
  };
  return { release, tookOverFrom };
}
