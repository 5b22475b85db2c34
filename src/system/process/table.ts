import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { errorCode, orElse } from '../errors.ts';

/** Pids are reused, so a process is known by its start time too. */
export interface ProcessId {
  pid: number;
  /** Comparable only with other start times of the same `bootId()`. */
  start: number;
}

export interface ProcessInfo extends ProcessId {
  parent: number;
  group: number;
  /** Null where the system does not say. */
  session: number | null;
  /** It has ended, and its parent has not yet waited for it. */
  zombie: boolean;
  /** The environment it started with, as one text; empty for another user's process. */
  environment(): string;
}

export const HAS_PROC = existsSync('/proc/self/stat');

/** Every living process but those in `skip`. A zombie is not living. Gives none if `ps` fails. */
export function* livingProcesses(skip?: ReadonlySet<number>): Generator<ProcessInfo> {
  if (!HAS_PROC) {
    yield* fromPs().filter(({ zombie }) => !zombie);
    return;
  }
  const seen = new Set(skip);
  // A daemon may fork and exit between the listing and the reading, so list again to find its child.
  for (let round = 0; round < 4; round++) {
    const fresh = listPids().filter((pid) => !seen.has(pid));
    if (fresh.length === 0) return;
    for (const pid of fresh) {
      seen.add(pid);
      const info = fromProc(pid);
      if (info && !info.zombie) yield info;
    }
  }
}

/** Null too when the system would not say. To decide that a process is dead, use `hasEnded`. */
export function livingProcess(pid: number): ProcessInfo | null {
  const info = lookUp(pid);
  return info?.zombie ? null : info;
}

/** True only on proof: the pid is free, a zombie's, or that of a process which did not begin at `start`. */
export function hasEnded(pid: number, start: number | null = null): boolean {
  const info = lookUp(pid);
  if (info) return info.zombie || (start !== null && info.start !== start);
  // The look-up may have failed. Signal 0 only asks the kernel whether the pid is in use.
  try {
    process.kill(pid, 0);
    return false;
  } catch (error) {
    return errorCode(error) !== 'EPERM';
  }
}

function lookUp(pid: number): ProcessInfo | null {
  return HAS_PROC ? fromProc(pid) : (fromPs(pid)[0] ?? null);
}

/** The pids in use. Empty where there is no /proc. */
export function listPids(): number[] {
  return HAS_PROC ? readdirSync('/proc').map(Number).filter(Number.isInteger) : [];
}

let boot: string | undefined;

/** Linux counts start times from boot, so they repeat after a restart. */
export function bootId(): string {
  boot ??= readOrEmpty('/proc/sys/kernel/random/boot_id').trim();
  return boot;
}

function fromProc(pid: number): ProcessInfo | null {
  const stat = readOrEmpty(`/proc/${pid}/stat`);
  // The name in brackets may itself hold spaces and brackets.
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  const [state, parent, group, session] = fields;
  if (!state) return null;
  return {
    pid,
    start: Number(fields[19]),
    parent: Number(parent),
    group: Number(group),
    session: Number(session),
    zombie: state === 'Z' || state === 'X',
    environment: () => environmentOf(pid, state),
  };
}

function environmentOf(pid: number, state: string): string {
  try {
    for (let tries = 0; ; tries++) {
      const text = readFileSync(`/proc/${pid}/environ`, 'latin1');
      // It reads as empty in the middle of an exec.
      if (text || tries === 5 || (state !== 'R' && state !== 'D')) return text;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2 ** tries);
    }
  } catch {
    return '';
  }
}

/** The same facts where there is no /proc. */
export function fromPs(pid?: number): ProcessInfo[] {
  const withEnvironment = process.platform === 'darwin' ? ['-axwwE'] : ['axwwe'];
  const which = pid === undefined ? withEnvironment : ['-p', String(pid)];
  const columns = ['pid', 'ppid', 'pgid', 'stat', 'lstart', 'command'].flatMap((name) => ['-o', `${name}=`]);
  let output: string;
  try {
    output = execFileSync('ps', [...which, ...columns], {
      encoding: 'latin1',
      env: { PATH: '/bin:/usr/bin', LC_ALL: 'C', TZ: 'UTC' },
      stdio: ['ignore', 'pipe', 'ignore'],
      maxBuffer: 256 * 1024 * 1024,
    });
  } catch {
    return [];
  }
  return output.split('\n').flatMap((line) => {
    const row = /^\s*(\d+)\s+(\d+)\s+(\d+)\s+(\S+)\s+(\w{3} \w{3} +\d+ [\d:]{8} \d{4})/.exec(line);
    if (!row) return [];
    return {
      pid: Number(row[1]),
      start: Date.parse(`${row[5]} UTC`) / 1000,
      parent: Number(row[2]),
      group: Number(row[3]),
      session: null,
      zombie: row[4]?.[0] === 'Z',
      environment: () => line,
    };
  });
}

function readOrEmpty(path: string): string {
  return orElse(() => readFileSync(path, 'utf8'), '');
}
