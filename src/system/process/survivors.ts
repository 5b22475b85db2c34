import { spawn } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import type { Socket } from 'node:net';
import { join } from 'node:path';
import { orElse } from '../errors.ts';
import { bundledFile } from '../package.ts';
import { isAlive, type Owner, thisProcess } from './owner.ts';
import type { ProcessTree } from './process-tree.ts';
import { bootId } from './table.ts';
import { endProcessTree, killProcessTree } from './terminate.ts';

const GRACE_MS = 2000;
const RECORD_NAME = /^processes-\d+\.json$/;

interface ProcessRecord {
  version: 1;
  owner: Owner;
  families: ProcessTree[];
}

const running = new Set<ProcessTree>();
let recordDir: string | undefined;

// A shell, which needs little memory, waits for the pipe to close. Node starts only if the last whole line still lists a call.
const SCRIPT = `calls='[]'
while IFS= read -r line; do calls=$line; done
[ "$calls" = '[]' ] || printf %s "$calls" | "$1" "$2"`;

let pipe: Socket | null | undefined;

/** From now on the running calls are recorded in `dir`, for `endSurvivors` to find after a crash. */
export function recordProcessesIn(dir: string): void {
  recordDir = dir;
  if (running.size > 0) writeRecord();
}

/** Ends what dead runs recorded in `dir` and left alive. Gives the pids that it ended. */
export async function endSurvivors(dir: string): Promise<number[]> {
  const ended = await Promise.all(
    recordFiles(dir).map(async (file) => {
      const record = readRecord(file);
      if (record && isAlive(record.owner)) return [];
      const families = record?.owner.boot === bootId() ? record.families : [];
      const pids = await Promise.all(families.map((tree) => endProcessTree(tree, { current: false }, GRACE_MS)));
      rmSync(file, { force: true });
      return pids.flat();
    }),
  );
  return ended.flat();
}

/** Kills every running call's processes before it returns. */
export function killAllNow(): void {
  for (const tree of running) killProcessTree(tree);
}

/** Tells the watchdog and the record file about a call's current processes, so that they can be ended after a crash. */
export function register(tree: ProcessTree): void {
  running.add(tree);
  tellWatchdog([...running]);
  if (tree.group !== undefined) writeRecord();
}

export function unregister(tree: ProcessTree): void {
  running.delete(tree);
  tellWatchdog([...running]);
  writeRecord();
}

function writeRecord(): void {
  if (!recordDir) return;
  const file = join(recordDir, `processes-${process.pid}.json`);
  const record: ProcessRecord = { version: 1, owner: thisProcess(), families: [...running] };
  try {
    if (running.size === 0) {
      rmSync(file, { force: true });
      return;
    }
    mkdirSync(recordDir, { recursive: true, mode: 0o700 });
    // No fsync, unlike writeAtomic: no process outlives a power cut.
    writeFileSync(`${file}.tmp`, JSON.stringify(record), { mode: 0o600 });
    renameSync(`${file}.tmp`, file);
  } catch {
    // The watchdog still knows these calls, and the journal reports a full disk.
  }
}

function recordFiles(dir: string): string[] {
  return orElse(() => readdirSync(dir).flatMap((name) => (RECORD_NAME.test(name) ? join(dir, name) : [])), []);
}

function readRecord(file: string): ProcessRecord | null {
  try {
    const record = JSON.parse(readFileSync(file, 'utf8')) as ProcessRecord;
    const isValid = (tree: ProcessTree): boolean =>
      /^\w+_[0-9A-F]{16}$/.test(tree.marker) && Array.isArray(tree.members);
    return record.version === 1 && record.owner.pid > 0 && record.families.every(isValid) ? record : null;
  } catch {
    return null;
  }
}

/** Tells the watchdog which process trees to end should this process die. The first call starts it. */
function tellWatchdog(trees: ProcessTree[]): void {
  if (pipe === undefined) pipe = startWatchdog();
  pipe?.write(`${JSON.stringify(trees)}\n`);
}

function startWatchdog(): Socket | null {
  const program = bundledFile('watchdog.js');
  if (!program || process.platform === 'win32') return null;
  const child = spawn('/bin/sh', ['-c', SCRIPT, 'phase-run-watchdog', process.execPath, program], {
    cwd: '/',
    env: { PATH: '/bin:/usr/bin' },
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  const startAgainLater = (): void => {
    pipe = undefined;
  };
  child.on('error', startAgainLater).on('exit', startAgainLater).unref();
  const input = child.stdin as Socket | undefined;
  return input?.on('error', () => {}).unref() ?? null;
}
