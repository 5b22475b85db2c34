import { mkdirSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { writeAtomic } from '../system/files.ts';
import { SharedStore } from './shared-store.ts';
import { readStored } from './stored.ts';

/** A phase's worktree, as its set-up made it. It is written before the worktree exists. */
export interface WorktreeRecord {
  version: 1;
  phase: number;
  title: string;
  path: string;
  branch: string;
  /** The branch that the main checkout was on. */
  startedFrom: string;
  mainRoot: string;
  /** The phase file, relative to the repository root. */
  plan: string;
  installed: boolean;
}

export function readWorktreeRecord(commonDir: string, phase: number): WorktreeRecord | null {
  return readStored<WorktreeRecord>(
    recordFile(commonDir, phase),
    (record) => record.version === 1 && typeof record.path === 'string',
    `The record of phase ${phase}'s worktree`,
    `Update phase-run, or delete this file and run \`phase-run ${phase} --worktree\`. The worktree keeps its work.`,
  );
}

export function writeWorktreeRecord(commonDir: string, record: WorktreeRecord): void {
  const file = recordFile(commonDir, record.phase);
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  writeAtomic(file, `${JSON.stringify(record, null, 2)}\n`);
}

export function removeWorktreeRecord(commonDir: string, phase: number): void {
  rmSync(recordFile(commonDir, phase), { force: true });
}

function recordFile(commonDir: string, phase: number): string {
  return new SharedStore(commonDir).record(phase);
}
