import { existsSync, lstatSync } from 'node:fs';
import { join } from 'node:path';
import { commitTree } from '../../git/history/branches.ts';
import { readHead } from '../../git/history/head.ts';
import { openRepo, type Repo, treeOf } from '../../git/repo.ts';
import { diskPath } from '../../git/run/names.ts';
import { listChanges } from '../../git/snapshots/diff.ts';
import { pin } from '../../git/snapshots/objects.ts';
import { SUBMODULE } from '../../git/snapshots/work-tree.ts';
import { commitOf, fetchRef, treeOfFolder, unstagedFiles, usableGitDir } from '../../git/worktrees/detached.ts';
import { hasRepository, isCheckedOut, listSubmodules } from '../../git/worktrees/submodules.ts';
import type { SavedWork } from '../../model/workspaces.ts';
import { readRecord, recordTime, type WorkspaceRecord } from './record.ts';

export interface Saving {
  /** A scratch file. */
  index: string;
  /** The tree that is about to replace the work. What it holds needs no saving. */
  next?: string;
  /** If given, only these files need saving. */
  only?: string[];
}

/**
 * Saves the work in a workspace that nothing else holds, under a ref of the checkout `repo` that is never pruned.
 * The workspace may be in any state. Ignored files are not saved.
 */
export async function saveWork(repo: Repo, root: string, saving: Saving): Promise<SavedWork[]> {
  const record = readRecord(root);
  if (!existsSync(root) || record.status === 'filling') return [];
  const isUsable = usableGitDir(repo, root) !== null;
  const head = isUsable ? await commitOf(root, 'HEAD') : null;
  const inSubmodules = isUsable && !saving.only ? await saveSubmodules(repo.root, root, saving.index) : [];
  if (head && record.status === 'released' && !(await isEditedSinceRelease(root, head, record))) return inSubmodules;

  const filled = (record.commit && (await commitOf(repo.root, record.commit))) ?? (await readHead(repo)).head;
  const saved = await saveFolder(repo, root, { filled, head, skipped: record.privateFiles ?? [] }, saving);
  return [...saved, ...inSubmodules];
}

async function isEditedSinceRelease(root: string, head: string, record: WorkspaceRecord): Promise<boolean> {
  if (head !== record.head) return true;
  const released = recordTime(root);
  const changedAt = (path: string): number => lstatSync(diskPath(root, path), { throwIfNoEntry: false })?.ctimeMs ?? 0;
  return unstagedFiles(root).then(
    (paths) => paths.some((path) => changedAt(path) > released),
    () => true,
  );
}

/** The saved commit's parent is the folder's HEAD, so commits that were made there are kept too. */
async function saveFolder(
  repo: Repo,
  folder: string,
  { filled, head, skipped }: { filled: string | null; head: string | null; skipped: string[] },
  { index, next, only }: Saving,
): Promise<SavedWork[]> {
  const parent = head ?? filled;
  const tree = await treeOfFolder(repo, folder, await treeOf(repo, parent), { index, skipped });
  const written = async (from: string): Promise<string[]> =>
    (await listChanges(repo, from, tree)).flatMap(({ path, after }) => (after && after.mode !== SUBMODULE ? path : []));
  const changed = await written(await treeOf(repo, filled));
  const unlikeNext = new Set(next ? await written(next) : changed);
  const wanted = new Set(only ?? changed);
  const paths = changed.filter((path) => unlikeNext.has(path) && wanted.has(path));
  if (paths.length === 0) return [];
  const commit = await commitTree(repo, tree, parent, 'Work that was left in a workspace\n');
  const name = `saved/${commit.slice(0, 12)}`;
  await pin(repo, { [name]: commit });
  return [{ root: repo.root, ref: `refs/phase-run/${name}`, paths }];
}

/** A submodule's repository goes when its workspace does, so its work is saved in the checkout's copy of it. */
async function saveSubmodules(source: string, target: string, index: string): Promise<SavedWork[]> {
  const found: SavedWork[] = [];
  for (const { path, commit } of await listSubmodules(target)) {
    const [original, folder] = [join(source, path), join(target, path)];
    if (!(await isCheckedOut(folder))) continue;
    const [filled, head] = [await commitOf(folder, commit), await commitOf(folder, 'HEAD')];
    const commits = { filled: filled ?? head, head, skipped: [] };
    for (const saved of await saveFolder(await openRepo(folder), folder, commits, { index })) {
      if (hasRepository(original)) await fetchRef(original, folder, saved.ref);
      found.push(hasRepository(original) ? { ...saved, root: original } : saved);
    }
    found.push(...(await saveSubmodules(original, folder, index)));
  }
  return found;
}
