import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, renameSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { systemClock } from '../../system/clock.ts';
import { errorCode, errorMessage, UserError } from '../../system/errors.ts';
import { readIfExists } from '../../system/files.ts';
import { parseJson } from '../../system/json.ts';
import { isAlive, type Owner, thisProcess } from '../../system/process/owner.ts';
import { oneLine } from '../../system/text.ts';

// The lock is a folder with one file in it, whose name no other holder ever has. A rename onto the folder works only
// while it is empty or missing. The unique name keeps a slow process that clears a stale lock from deleting a new one.
const LOCK = 'lock';
const TRIES = 50;
const POLL_MS = 100;

/** Later versions keep these fields, so that any version can tell whether the holder lives. */
export interface LockHolder extends Owner {
  version: number;
  command: string;
  /** Set if the holder is a run, which `phase-run stop` can pause. `clean` and `finish` take the lock too. */
  isRun?: boolean;
  /** When the lock was taken, in epoch milliseconds. */
  since: number;
}

export interface Lock {
  release(): void;
  /** The pid of a holder that died without releasing the lock. */
  tookOverFrom?: number;
}

/** Takes the one lock of a state folder, or throws a UserError that names its live holder. */
export function acquireLock(dir: string, holder: Pick<LockHolder, 'command' | 'isRun'>, alternative?: string): Lock {
  const name = `${process.pid}-${randomBytes(6).toString('hex')}`;
  const draft = join(dir, `${LOCK}.${name}`);
  const lock = join(dir, LOCK);
  const record: LockHolder = { version: 1, ...thisProcess(), ...holder, since: Date.now() };
  try {
    mkdirSync(draft, { recursive: true, mode: 0o700 });
    writeFileSync(join(draft, `${name}.json`), JSON.stringify(record), { mode: 0o600 });
    const tookOverFrom = claim(draft, lock, alternative);
    const release = (): void => {
      rmSync(join(lock, `${name}.json`), { force: true });
      removeIfEmpty(lock);
    };
    return tookOverFrom === undefined ? { release } : { release, tookOverFrom };
  } catch (cause) {
    if (existsSync(draft)) rmSync(draft, { recursive: true, force: true });
    if (cause instanceof UserError) throw cause;
    const hint = 'Free some disk space or make the folder writable, then run the same command again.';
    throw new UserError(
      'disk',
      { file: lock, message: `Cannot take the lock: ${errorMessage(cause)}`, hint },
      { cause },
    );
  }
}

export interface Waiting {
  signal: AbortSignal;
  /** When to give up and throw an error that names the holder, in epoch milliseconds. */
  deadline?: number;
  /** Called once, if there is a wait. */
  onWait?(holder: LockHolder): void;
}

/** Like `acquireLock`, but waits for a live holder to let go. */
export async function waitForLock(dir: string, holder: { command: string }, waiting: Waiting): Promise<Lock> {
  const { signal, deadline = Number.POSITIVE_INFINITY, onWait } = waiting;
  for (let other: LockHolder | null = null; ; await systemClock.sleep(POLL_MS, signal)) {
    signal.throwIfAborted();
    try {
      return acquireLock(dir, holder);
    } catch (error) {
      if (!(error instanceof UserError) || error.kind !== 'lock' || Date.now() > deadline) throw error;
    }
    if (other) continue;
    other = readLock(dir);
    if (other) onWait?.(other);
  }
}

/** The live holder of a state folder's lock. */
export function readLock(dir: string): LockHolder | null {
  return (
    holderFiles(join(dir, LOCK))
      .map(readHolder)
      .find((holder) => holder && isAlive(holder)) ?? null
  );
}

function claim(draft: string, lock: string, alternative?: string): number | undefined {
  let dead: number | undefined;
  for (let tries = 1; ; tries++) {
    for (const file of holderFiles(lock)) {
      const holder = readHolder(file);
      if (holder && isAlive(holder)) throw heldBy(holder, alternative);
      dead = holder?.pid ?? dead;
      rmSync(file, { recursive: true, force: true });
    }
    // Windows cannot rename onto a folder, even an empty one.
    removeIfEmpty(lock);
    try {
      renameSync(draft, lock);
      return dead;
    } catch (error) {
      if (tries === TRIES) throw error;
    }
  }
}

function heldBy({ pid, command, isRun }: LockHolder, alternative?: string): UserError {
  const advice = isRun
    ? '`phase-run status` shows what it is doing. Wait for it, pause it with `phase-run stop` in its tree,'
    : 'Wait for it to end,';
  return new UserError('lock', {
    message: `Another run is working in this tree: \`${oneLine(String(command))}\` (pid ${pid}).`,
    hint: `${advice} or interrupt it with \`kill ${pid}\`.${alternative ? `\n${alternative}` : ''}`,
  });
}

function holderFiles(lock: string): string[] {
  try {
    return readdirSync(lock).map((name) => join(lock, name));
  } catch (error) {
    if (['ENOENT', 'ENOTDIR'].includes(errorCode(error) ?? '')) return [];
    throw error;
  }
}

/** The file is fully written before it becomes the lock, so only a power cut can leave it incomplete. */
function readHolder(file: string): LockHolder | null {
  const text = readIfExists(file)?.toString() ?? '';
  const holder = parseJson(text) as LockHolder | null | undefined;
  return holder && Number.isInteger(holder.pid) ? holder : null;
}

function removeIfEmpty(folder: string): void {
  try {
    rmdirSync(folder);
  } catch {
    // It is gone already, or another run has just taken it.
  }
}
