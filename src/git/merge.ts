import { join } from 'node:path';
import { errorMessage } from '../system/errors.ts';
import { readIfExists } from '../system/files.ts';
import { porcelain } from './porcelain.ts';
import type { Repo } from './repo.ts';
import { git, gitLine, gitList } from './run.ts';

const NO_UPKEEP = ['gc.auto=0', 'maintenance.auto=false'];
const CAREFUL = ['--no-autostash', '--no-overwrite-ignore', '--no-squash', '--no-stat'];

export interface MergeFailure {
  conflicts: string[];
  /** False when git would not even begin. With no conflicts, true means that a hook refused. */
  began: boolean;
  said: string;
}

/** Merges a commit into the current branch, with the user's hooks. A merge that fails is aborted. */
export async function mergeOrAbort(repo: Repo, commit: string, message: string): Promise<MergeFailure | null> {
  try {
    await porcelain(repo.root, NO_UPKEEP).raw([
      'merge',
      ...CAREFUL,
      '--ff',
      '--commit',
      '--no-edit',
      '-m',
      message,
      commit,
    ]);
    return null;
  } catch (error) {
    const conflicts = await unmergedPaths(repo);
    const began = mergeHead(repo) === commit;
    if (began) await abortMerge(repo);
    return { conflicts, began, said: errorMessage(error) };
  }
}

export async function unmergedPaths(repo: Repo): Promise<string[]> {
  const entries = await gitList(repo.root, ['ls-files', '-z', '--unmerged']);
  return [...new Set(entries.map((entry) => entry.slice(entry.indexOf('\t') + 1)))];
}

/** The commit that an open merge is bringing in. */
export function mergeHead(repo: Repo): string | null {
  return readIfExists(join(repo.gitDir, 'MERGE_HEAD'))?.toString().trim() ?? null;
}

/** Ended during a hook, git has merged the files and has not yet written MERGE_HEAD, so `merge --abort` would refuse. */
export async function abortMerge(repo: Repo): Promise<void> {
  await git(repo.root, ['reset', '-q', '--merge']);
}

/**
 * Moves the current branch and its files forward, and returns git's words if it refuses. Other staged and unstaged
 * work stays as it is. Unlike a command of simple-git's, it is out of reach of a Ctrl-C.
 */
export async function fastForward(repo: Repo, commit: string): Promise<string | null> {
  const config = NO_UPKEEP.flatMap((setting) => ['-c', setting]);
  return git(repo.root, [...config, 'merge', ...CAREFUL, '--ff-only', commit]).then(
    () => null,
    (error: unknown) => errorMessage(error).replace(/^git -c failed: /, ''),
  );
}

/** The uncommitted and untracked paths that a move from one commit to another would touch. */
export async function inTheWay(repo: Repo, from: string, to: string): Promise<string[]> {
  const [touched, status] = await Promise.all([
    gitList(repo.root, ['diff-tree', '-r', '-z', '--name-only', '--no-renames', from, to]),
    gitList(repo.root, ['status', '--porcelain=v1', '-z', '--no-renames', '--untracked-files=all']),
  ]);
  const dirty = new Set(status.map((entry) => entry.slice(3)));
  return touched.filter((path) => dirty.has(path));
}

/** Whether a merge is among the commits of `to` that `from` lacks. */
export async function hasMerges(repo: Repo, from: string, to: string): Promise<boolean> {
  return (await gitLine(repo.root, ['rev-list', '-1', '--merges', to, `^${from}`])) !== '';
}
