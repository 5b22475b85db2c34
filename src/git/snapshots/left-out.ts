import { type Dirent, existsSync, lstatSync, readdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import { orElse } from '../../system/errors.ts';
import { diskPath } from '../run/names.ts';
import { gitList } from '../run/run.ts';
import { buildFolders, CLUTTER, DEPENDENCY_FOLDERS } from './ignore.ts';

// The files of a working tree that its snapshots do not hold.

/** A folder with more entries than this was filled by a tool. */
export const MAX_FOLDER_ENTRIES = 2000;

const INSTALLED = new Set([...DEPENDENCY_FOLDERS, '.git', '.runs', '.yarn', 'site-packages', 'Pods', '_build']);

/** A folder that holds one of these belongs to a tool, or is another repository. */
const MARKERS = new Set(['CACHEDIR.TAG', 'pyvenv.cfg', 'CMakeCache.txt', 'conda-meta', 'modules.txt', '.git']);

/**
 * The files among these entries and below those that end in a slash, without what tools install or build.
 * A build folder is entered only if it is called `build`, where people also keep scripts, or holds one of `sources`.
 */
export function filesAmong(root: string, entries: string[], sources: string[] = []): string[] {
  const output = buildFolders(root, entries).filter(
    (folder) => posix.basename(folder) !== 'build' && !sources.some((path) => `${path}/`.startsWith(`${folder}/`)),
  );
  return entries
    .filter((entry) => !CLUTTER.test(entry) && !entry.split('/').some((name) => INSTALLED.has(name)))
    .filter((entry) => !output.some((folder) => entry.startsWith(`${folder}/`)))
    .flatMap((entry) => (entry.endsWith('/') ? walk(root, entry) : entry));
}

/** What is uncommitted inside a submodule or another repository in the tree, by paths from `root`. */
export async function uncommittedIn(root: string, repository: string): Promise<string[]> {
  const cwd = join(root, repository);
  // Git does not look into the folder of a submodule that is not checked out.
  if (!existsSync(join(cwd, '.git'))) return walk(root, `${repository}/`);
  const args = ['status', '--porcelain=v1', '-z', '--no-renames', '--untracked-files=normal'];
  const entries = await gitList(cwd, args, { allow: [128] });
  const paths = (untracked: boolean): string[] =>
    entries.filter((entry) => entry.startsWith('??') === untracked).map((entry) => `${repository}/${entry.slice(3)}`);
  const changed = await Promise.all(
    paths(false).map(async (path) => {
      const inner = existsSync(join(root, path, '.git')) ? await uncommittedIn(root, path) : [];
      return inner.length > 0 ? inner : [path];
    }),
  );
  return [...changed.flat(), ...filesAmong(root, paths(true))];
}

/** When a path last changed, in epoch milliseconds. For one that is gone, when its folder did. */
export function changedAt(root: string, path: string): number {
  try {
    return lstatSync(diskPath(root, path)).ctimeMs;
  } catch {
    return path === '.' ? 0 : changedAt(root, posix.dirname(path));
  }
}

/** When a file was made. Where the file system does not say, when it last changed. */
export function createdAt(root: string, path: string): number {
  return orElse(() => lstatSync(diskPath(root, path)).birthtimeMs || changedAt(root, path), 0);
}

function walk(root: string, top: string): string[] {
  const files: string[] = [];
  const folders = [top];
  for (const folder of folders) {
    const items = itemsIn(root, folder);
    if (items.some(({ name }) => MARKERS.has(name))) continue;
    for (const item of items) {
      const path = `${folder}${item.name}${item.isDirectory() ? '/' : ''}`;
      if (!INSTALLED.has(item.name) && !CLUTTER.test(path)) (item.isDirectory() ? folders : files).push(path);
    }
    if (files.length + folders.length > MAX_FOLDER_ENTRIES) return [];
  }
  return files;
}

function itemsIn(root: string, folder: string): Dirent[] {
  try {
    return readdirSync(diskPath(root, folder), { withFileTypes: true });
  } catch {
    // The folder is gone, or belongs to another user, as a database's volume may.
    return [];
  }
}
