import { existsSync, readdirSync, realpathSync, type Stats, statSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { dirname, isAbsolute, join } from 'node:path';
import { orElse } from '../system/errors.ts';

/** The folder and each one above it, nearest first. */
export function ancestors(folder: string): string[] {
  const parent = dirname(folder);
  return parent === folder ? [folder] : [folder, ...ancestors(parent)];
}

/** The same, without the home folder, the temporary folder and the root, which projects share. */
export function projectAncestors(folder: string): string[] {
  const shared = [homeFolder(), realOrSame(tmpdir())];
  const above = ancestors(folder).slice(1, -1);
  const end = [folder, ...above].findIndex((path) => shared.includes(path));
  return [folder, ...(end === -1 ? above : above.slice(0, Math.max(0, end - 1)))];
}

export function homeFolder(): string {
  return realOrSame(homedir());
}

/** The working tree that holds the folder. In a linked worktree or a submodule, `.git` is a file. */
export function findRepoRoot(folder: string): string | null {
  return ancestors(folder).find((path) => existsSync(join(path, '.git'))) ?? null;
}

/** The sorted names in a folder; none if it cannot be read. */
export function namesIn(folder: string): string[] {
  return orElse(() => readdirSync(folder).sort(), []);
}

export function isFolder(path: string): boolean {
  return stat(path)?.isDirectory() ?? false;
}

export function isFile(path: string): boolean {
  return stat(path)?.isFile() ?? false;
}

export function realOrSame(path: string): string {
  return orElse(() => realpathSync.native(path), path);
}

function stat(path: string): Stats | undefined {
  return orElse(() => statSync(path, { throwIfNoEntry: false }), undefined);
}

/** phase-run's folder in the user's cache. */
export function cacheFolder(): string {
  const configured = process.env.XDG_CACHE_HOME ?? '';
  return join(realOrSame(isAbsolute(configured) ? configured : join(homedir(), '.cache')), 'phase-run');
}
