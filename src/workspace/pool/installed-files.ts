import { lstatSync, readdirSync, type Stats } from 'node:fs';
import { copyFile, rename, rm, symlink } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { realOrSame } from '../../project/folders.ts';
import { DRAFT_SUFFIX, isInside } from '../../system/files.ts';
import { digest } from '../../system/hash.ts';
import { counterpart } from './location.ts';

/** Enough to tell, without reading them, whether the files that an install made are still as it left them. */
export interface Fingerprint {
  /** The untracked files and folders that it made, from the workspace's root. */
  paths: string[];
  /** The latest change time among them. Any write moves a file's change time, and no tool sets it back. */
  changedAt: number;
  /** Of their names and sizes. */
  digest: string;
}

interface Entry {
  path: string;
  stats: Stats;
}

/**
 * Makes installed files the workspace's own. A hard link, as pnpm, bun and uv make to their stores, becomes a copy.
 * A symbolic link into the checkout is pointed at the same path in the workspace.
 */
export async function detachInstalled(root: string, paths: string[], checkoutRoot: string): Promise<void> {
  for (const { path, stats } of entriesUnder(root, paths)) {
    const draft = path + DRAFT_SUFFIX;
    if (stats.isFile() && stats.nlink > 1) await copyFile(path, draft);
    else if (stats.isSymbolicLink() && isInside(checkoutRoot, realOrSame(path)))
      await symlink(relative(dirname(path), counterpart(checkoutRoot, root, realOrSame(path))), draft);
    else continue;
    await rename(draft, path);
  }
}

export function fingerprint(root: string, paths: string[]): Fingerprint {
  const entries = entriesUnder(root, paths);
  const changedAt = entries.reduce((latest, { stats }) => Math.max(latest, stats.ctimeMs), 0);
  return { paths, changedAt, digest: digestOf(entries.filter(isFile)) };
}

/**
 * Deletes whatever was added among the installed files, such as a tool's cache.
 * False if one of them was changed or removed, which only a new install mends.
 */
export async function restoreInstalled(root: string, installed: Fingerprint): Promise<boolean> {
  const entries = entriesUnder(root, installed.paths);
  const isNew = ({ stats }: Entry): boolean => stats.ctimeMs > installed.changedAt;
  if (digestOf(entries.filter((entry) => isFile(entry) && !isNew(entry))) !== installed.digest) return false;
  // A folder's entries come after it. One that holds an installed file is new only by its change time.
  for (const entry of entries.filter(isNew).reverse())
    if (isFile(entry) || readdirSync(entry.path).length === 0) await rm(entry.path, { recursive: true });
  return true;
}

function isFile({ stats }: Entry): boolean {
  return !stats.isDirectory();
}

function digestOf(files: Entry[]): string {
  return digest(files.map(({ path, stats }) => `${path}\0${stats.size}`).join('\0'));
}

/** In a fixed order, and without following links. */
function entriesUnder(root: string, paths: string[]): Entry[] {
  const entries: Entry[] = [];
  const visit = (path: string): void => {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (stats) entries.push({ path, stats });
    if (stats?.isDirectory()) for (const name of readdirSync(path).sort()) visit(`${path}/${name}`);
  };
  for (const path of paths) visit(join(root, path));
  return entries;
}
