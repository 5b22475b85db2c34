import { mkdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { UserError } from '../system/errors.ts';
import { readIfExists, writeAtomic } from '../system/files.ts';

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
  const file = recordFile(commonDir, phase);
  const text = readIfExists(file)?.toString();
  if (text === undefined) return null;
  try {
    const record = JSON.parse(text) as WorktreeRecord;
    if (record.version === 1 && typeof record.path === 'string') return record;
  } catch {
    // The error below says what to do.
  }
  throw new UserError('usage', {
    file,
    message: `The record of phase ${phase}'s worktree is damaged, or comes from a newer phase-run.`,
    hint: `Update phase-run, or delete this file and run \`phase-run ${phase} --worktree\`. The worktree keeps its work.`,
  });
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
  return join(commonDir, 'phase-run', 'worktrees', `phase-${phase}.json`);
}
