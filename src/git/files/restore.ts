import { lstatSync, readdirSync, rmdirSync, rmSync, type Stats, unlinkSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { Emit } from '../../model/events.ts';
import { commitTree, withFiles } from '../history/branches.ts';
import { type Repo, treeOf } from '../repo.ts';
import { directGit } from '../run/direct.ts';
import { decodeNames, diskPath, existsOnDisk, nulList } from '../run/names.ts';
import { listChanges, overlayTree } from '../snapshots/diff.ts';
import { pin } from '../snapshots/objects.ts';
import { SUBMODULE, type TreeEntry } from '../snapshots/work-tree.ts';

/** What each path is to hold; null removes it. */
export type Files = Map<string, TreeEntry | null>;

export interface Saving {
  /** A commit or tree that the user can already get files back from. What it holds is not saved again. */
  keptIn: string;
  emit: Emit;
}

/**
 * Makes working files hold these entries. Whatever that overwrites or removes, ignored files included, is first saved
 * under a ref that is never pruned. The user's index is not touched. `index` is a scratch file.
 */
export async function restoreFiles(repo: Repo, index: string, files: Files, saving: Saving): Promise<void> {
  const replaced = filesInTheWay(repo.root, files);
  await saveFiles(repo, index, replaced, files, saving);
  for (const path of replaced) if (files.get(path) === null) remove(repo.root, path);
  // A folder in a file's place is left alone, with all that it holds.
  const lines = [...files].flatMap(([path, entry]) =>
    entry && !isFolder(repo.root, path) ? `${entry.mode} ${entry.id}\t${path}` : [],
  );
  if (lines.length === 0) return;
  rmSync(index, { force: true });
  await directGit(repo.root, ['update-index', '-z', '--index-info'], { index, input: nulList(lines) });
  await directGit(repo.root, ['checkout-index', '--all', '--force'], { index });
}

/** The files and links on disk that `restoreFiles` would replace: those at the paths, and those where a folder is needed. */
export function filesInTheWay(root: string, files: Files): string[] {
  const found = [...files].flatMap(([path, entry]) => {
    const above = fileAbove(root, path);
    if (above !== undefined) return entry ? above : [];
    return existsOnDisk(root, path) ? path : [];
  });
  return [...new Set(found)];
}

/** The paths that `restoreFiles` cannot write, because a folder is there that holds more than it removes. */
export function unremovableFolders(root: string, files: Files): string[] {
  const holdsMore = (folder: string): boolean => {
    const names = readdirSync(diskPath(root, folder), 'buffer').map((name) => `${folder}/${decodeNames(name)}`);
    return (
      names.length === 0 || names.some((path) => (isFolder(root, path) ? holdsMore(path) : files.get(path) !== null))
    );
  };
  return [...files].flatMap(([path, entry]) =>
    entry && entry.mode !== SUBMODULE && isFolder(root, path) && holdsMore(path) ? path : [],
  );
}

function isFolder(root: string, path: string): boolean {
  return fileAbove(root, path) === undefined && stats(root, path)?.isDirectory() === true;
}

async function saveFiles(repo: Repo, index: string, paths: string[], files: Files, saving: Saving): Promise<void> {
  if (paths.length === 0) return;
  const onDisk = await withFiles(repo, index, saving.keptIn, paths);
  const unsaved = (await listChanges(repo, saving.keptIn, onDisk)).filter(
    ({ path, after }) => after && after.id !== files.get(path)?.id,
  );
  if (unsaved.length === 0) return;
  const tree = await overlayTree(repo, index, await treeOf(repo, null), unsaved);
  const name = `saved/${tree.slice(0, 12)}`;
  await pin(repo, { [name]: await commitTree(repo, tree, null, 'Files that phase-run replaced\n') });
  saving.emit({
    type: 'notice',
    notice: {
      kind: 'files-saved',
      root: repo.root,
      paths: unsaved.map(({ path }) => path),
      ref: `refs/phase-run/${name}`,
    },
  });
}

/** The file or link that stands where one of this path's folders would be. */
function fileAbove(root: string, path: string): string | undefined {
  const parts = path.split('/');
  return parts
    .slice(1)
    .map((_, depth) => parts.slice(0, depth + 1).join('/'))
    .find((folder) => existsOnDisk(root, folder));
}

function stats(root: string, path: string): Stats | undefined {
  return lstatSync(diskPath(root, path), { throwIfNoEntry: false });
}

/** Folders that it leaves empty go too, as they would with git. */
function remove(root: string, path: string): void {
  unlinkSync(diskPath(root, path));
  try {
    for (
      let folder = posix.dirname(path);
      folder !== '.' && join(root, folder) !== process.cwd();
      folder = posix.dirname(folder)
    )
      rmdirSync(diskPath(root, folder));
  } catch {
    // This folder holds something else.
  }
}
