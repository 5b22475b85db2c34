import { existsSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Repo } from '../../git/repo.ts';
import { commitOf, deleteWorktree, usableGitDir } from '../../git/worktrees/detached.ts';
import { linkedTrees, lockReason } from '../../git/worktrees/worktrees.ts';
import type { SavedWork } from '../../model/workspaces.ts';
import { namesIn } from '../../project/folders.ts';
import { unique } from '../../system/text.ts';
import { checkedOutSubmodules } from '../submodules.ts';
import { isPooled, poolFolder } from './location.ts';
import { readRecord, removeRecord, updateRecord } from './record.ts';
import { saveWork } from './save.ts';

export interface Cleaning {
  removed: string[];
  /**
   * - `open`: an open job will go on in it
   * - `locked`: someone ran `git worktree lock` on it
   * - `stash`: one of its submodules has a stash, which exists nowhere else
   */
  kept: { root: string; why: 'open' | 'locked' | 'stash' }[];
  saved: SavedWork[];
}

/** A checkout's workspaces, and those of the repository's checkouts that no longer exist. */
export function workspacesOf(repo: Repo): string[] {
  const folder = poolFolder(repo);
  const onDisk = namesIn(folder).flatMap((name) => /^\d+(?=(\.json)?$)/.exec(name)?.[0] ?? []);
  const listed = linkedTrees(repo.commonDir).flatMap(({ root }) => {
    const { owner } = readRecord(root);
    return isPooled(root) && (owner ? owner === repo.gitDir || !existsSync(owner) : !existsSync(root)) ? root : [];
  });
  return unique([...onDisk.map((name) => join(folder, name)), ...listed]);
}

/** Removes a checkout's workspaces, except the `reserved` ones. The caller holds its run lock. `index` is a scratch file. */
export async function removeWorkspaces(repo: Repo, reserved: string[], index: string): Promise<Cleaning> {
  const cleaning: Cleaning = { removed: [], kept: [], saved: [] };
  for (const root of workspacesOf(repo)) {
    const why = reserved.includes(root) ? 'open' : await reasonToKeep(repo, root);
    if (why) {
      cleaning.kept.push({ root, why });
      continue;
    }
    cleaning.saved.push(...(await saveWork(repo, root, { index })));
    updateRecord(root, { status: 'filling', installed: undefined });
    await deleteWorktree(repo, root);
    removeRecord(root);
    if (namesIn(dirname(root)).length === 0) rmSync(dirname(root), { recursive: true, force: true });
    cleaning.removed.push(root);
  }
  return cleaning;
}

async function reasonToKeep(repo: Repo, root: string): Promise<'locked' | 'stash' | null> {
  const gitDir = usableGitDir(repo, root);
  if (!gitDir) return null;
  if (lockReason(gitDir) !== null) return 'locked';
  for (const path of await checkedOutSubmodules(root))
    if (await commitOf(join(root, path), 'refs/stash')) return 'stash';
  return null;
}
