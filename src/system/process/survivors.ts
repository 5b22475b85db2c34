import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Family } from './family.ts';
import { isAlive, type Owner, thisProcess } from './owner.ts';
import { bootId } from './table.ts';
import { endFamily, killFamily } from './terminate.ts';
import { tellWatchdog } from './watchdog.ts';

const GRACE_MS = 2000;
const RECORD_NAME = /^processes-\d+\.json$/;

interface ProcessRecord {
  version: 1;
  owner: Owner;
  families: Family[];
}

const running = new Set<Family>();
let recordDir: string | undefined;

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
      const pids = await Promise.all(families.map((family) => endFamily(family, { current: false }, GRACE_MS)));
      rmSync(file, { force: true });
      return pids.flat();
    }),
  );
  return ended.flat();
}

/** Kills every running call's processes before it returns. */
export function killAllNow(): void {
  for (const family of running) killFamily(family);
}

/** Makes a call known, as it now stands, to whoever may have to end it. */
export function remember(family: Family): void {
  running.add(family);
  tellWatchdog([...running]);
  if (family.group !== undefined) writeRecord();
}

export function forget(family: Family): void {
  running.delete(family);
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
  try {
    return readdirSync(dir).flatMap((name) => (RECORD_NAME.test(name) ? join(dir, name) : []));
  } catch {
    return [];
  }
}

function readRecord(file: string): ProcessRecord | null {
  try {
    const record = JSON.parse(readFileSync(file, 'utf8')) as ProcessRecord;
    const sound = (family: Family): boolean =>
      /^\w+_[0-9A-F]{16}$/.test(family.marker) && Array.isArray(family.members);
    return record.version === 1 && record.owner.pid > 0 && record.families.every(sound) ? record : null;
  } catch {
    return null;
  }
}
