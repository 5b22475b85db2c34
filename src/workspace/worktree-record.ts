import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Repo } from '../git/repo.ts';
import { readStored } from '../journal/store/store.ts';
import type { Problem } from '../model/problem.ts';
import { collecting } from '../system/errors.ts';
import { writeAtomic } from '../system/files.ts';
import { shellJoin } from '../system/text.ts';
import { SharedStore, type WorktreeId } from './shared-store.ts';

/** What a worktree builds: a phase, or a task list. `listPhase` is the list's `--phase`. */
export type WorktreeSubject =
  { phase: number; list?: undefined; listPhase?: undefined } | { phase?: undefined; list: string; listPhase?: string };

/** A worktree, as its set-up made it. It is written before the worktree exists. */
export type WorktreeRecord = WorktreeSubject & {
  version: 1;
  title: string;
  path: string;
  branch: string;
  /** The branch that the main checkout was on. */
  startedFrom: string;
  mainRoot: string;
  /** The phase file or the task list, relative to the repository root. */
  plan: string;
  installed: boolean;
};

export function idOf(subject: WorktreeSubject): WorktreeId {
  return subject.list === undefined ? subject.phase : subject.list;
}

/** What the worktree builds, in the middle of a sentence. */
export function labelOf(id: WorktreeId): string {
  return typeof id === 'number' ? `phase ${id}` : `the list "${id}"`;
}

/** The same, at the start of a sentence. */
export function headingOf(id: WorktreeId): string {
  return labelOf(id).replace(/^./, (first) => first.toUpperCase());
}

/** The command that makes the worktree, or goes on in it. */
export function startCommand({ phase, list, listPhase, plan }: WorktreeRecord): string {
  if (list === undefined) return `phase-run ${phase} --worktree`;
  const flags = [...(plan === 'tasks.md' ? [] : ['--tasks', plan]), ...(listPhase ? ['--phase', listPhase] : [])];
  return shellJoin(['phase-run', 'work', '--worktree', ...flags]);
}

/** The folder that holds phase-run.yaml, in the checkout at `root`. */
export function workspaceIn(root: string, { list, plan }: WorktreeRecord): string {
  return list === undefined ? join(root, dirname(plan), '..', '..') : root;
}

export function readWorktreeRecord(commonDir: string, id: WorktreeId): WorktreeRecord | null {
  return readStored<WorktreeRecord>(
    new SharedStore(commonDir).record(id),
    (record) => record.version === 1 && typeof record.path === 'string',
    `The record of ${labelOf(id)}'s worktree`,
    `Update phase-run, or delete this file and run \`phase-run ${typeof id === 'number' ? id : 'work'} --worktree\`. The worktree keeps its work.`,
  );
}

/** Every record that can be read. The others are added to `problems`. */
export function worktreeRecords(commonDir: string, problems: Problem[] = []): WorktreeRecord[] {
  const ids = new SharedStore(commonDir).ids();
  return ids.flatMap((id) => collecting(problems, () => readWorktreeRecord(commonDir, id)) ?? []);
}

/** The record of the worktree at `root`, if `--worktree` made it. */
export function worktreeAt(commonDir: string, root: string): WorktreeRecord | undefined {
  return worktreeRecords(commonDir).find(({ path }) => path === root);
}

export function writeWorktreeRecord(commonDir: string, record: WorktreeRecord): void {
  const file = new SharedStore(commonDir).record(idOf(record));
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  writeAtomic(file, `${JSON.stringify(record, null, 2)}\n`);
}

export function removeWorktreeRecord(commonDir: string, id: WorktreeId): void {
  rmSync(new SharedStore(commonDir).record(id), { force: true });
}

/** For a run in `repo` itself, which would build a second time what a worktree holds. `plan` is a phase, or a list's path. */
export function worktreeWarnings(repo: Repo | null, plan: number | string): Problem[] {
  if (!repo) return [];
  const record =
    typeof plan === 'number'
      ? readWorktreeRecord(repo.commonDir, plan)
      : worktreeRecords(repo.commonDir).find((one) => join(repo.root, one.plan) === plan);
  if (!record || record.path === repo.root || !existsSync(record.path)) return [];
  const id = idOf(record);
  return [
    {
      message: `${headingOf(id)} has a worktree, ${record.path}. This run does not see what was built there.`,
      hint: `To go on there, add --worktree. To merge it, run \`phase-run finish ${id}\`.`,
    },
  ];
}
