import { lstatSync, rmdirSync, rmSync, unlinkSync } from 'node:fs';
import { join, posix } from 'node:path';
import { diskPath, existsOnDisk, nulList } from './names.ts';
import type { Repo } from './repo.ts';
import { git } from './run.ts';
import type { TreeEntry } from './work-tree.ts';

/**
 * Makes working files hold these entries; null removes one. The user's index is not touched.
 * The caller has pinned a snapshot that holds whatever this replaces. `index` is a scratch file.
 */
export async function restoreFiles(repo: Repo, index: string, files: Map<string, TreeEntry | null>): Promise<void> {
  const isFolder = (path: string): boolean => {
    try {
      return lstatSync(diskPath(repo.root, path)).isDirectory();
    } catch {
      return false;
    }
  };
  for (const [path, entry] of files) if (!entry && existsOnDisk(repo.root, path)) remove(repo.root, path);
  // A folder in a file's place may hold ignored files, which no snapshot has.
  const lines = [...files].flatMap(([path, entry]) =>
    entry && !isFolder(path) ? `${entry.mode} ${entry.id}\t${path}` : [],
  );
  if (lines.length === 0) return;
  rmSync(index, { force: true });
  await git(repo.root, ['update-index', '-z', '--index-info'], { index, input: nulList(lines) });
  await git(repo.root, ['checkout-index', '--all', '--force'], { index });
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
