import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Repo } from '../git/repo.ts';
import { readStored } from '../journal/store/store.ts';
import type { Problem } from '../model/problem.ts';
import { writeAtomic } from '../system/files.ts';
import { SharedStore } from './shared-store.ts';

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

/** For a run in `repo` itself, which would build a second time what the phase's worktree holds. */
export function worktreeWarnings(repo: Repo | null, phase: number): Problem[] {
  const record = repo && readWorktreeRecord(repo.commonDir, phase);
  if (!record || record.path === repo.root || !existsSync(record.path)) return [];
  return [
    {
      message: `Phase ${phase} has a worktree, ${record.path}. This run does not see what was built there.`,
      hint: `To go on there, add --worktree. To merge it, run \`phase-run finish ${phase}\`.`,
    },
  ];
}
