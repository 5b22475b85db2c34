import { join } from 'node:path';
import { errorMessage } from '../../system/errors.ts';
import { readIfExists } from '../../system/files.ts';
import type { Repo } from '../repo.ts';
import { directGit } from '../run/direct.ts';
import { gitLine, gitList } from '../run/run.ts';
import { NO_MAINTENANCE } from '../run/supervised.ts';

export const SAFE_MERGE_FLAGS = ['--no-autostash', '--no-overwrite-ignore', '--no-squash', '--no-stat'];

export async function unmergedPaths(repo: Repo): Promise<string[]> {
  const entries = await gitList(repo.root, ['ls-files', '-z', '--unmerged']);
  return [...new Set(entries.map((entry) => entry.slice(entry.indexOf('\t') + 1)))];
}

/** The commit that an open merge is bringing in. */
export function mergeHead(repo: Repo): string | null {
  return readIfExists(join(repo.gitDir, 'MERGE_HEAD'))?.toString().trim() ?? null;
}

/** If git was killed during a hook, it has merged the files but not written MERGE_HEAD, and `merge --abort` would refuse. */
export async function abortMerge(repo: Repo): Promise<void> {
  await directGit(repo.root, ['reset', '-q', '--merge']);
}

/**
 * Moves the current branch and its files forward, and returns git's message if it refuses. Other staged and unstaged
 * work stays as it is. A Ctrl-C cannot interrupt it.
 */
export async function fastForward(repo: Repo, commit: string): Promise<string | null> {
  return directGit(repo.root, [...NO_MAINTENANCE, 'merge', ...SAFE_MERGE_FLAGS, '--ff-only', commit]).then(
    () => null,
    (error: unknown) => errorMessage(error).replace(/^git merge failed: /, ''),
  );
}

/** The uncommitted and untracked paths that a move from one commit to another would touch. */
export async function pathsBlockingMerge(repo: Repo, from: string, to: string): Promise<string[]> {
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
