import { existsSync, readdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { readIfExists } from '../../system/files.ts';

// Git's own files about linked worktrees, read without starting git.

export interface LinkedTree {
  /** It remains after the worktree's folder is deleted. */
  gitDir: string;
  root: string;
}

/** The repository's working trees other than the main checkout, by name. */
export function linkedTrees(commonDir: string): LinkedTree[] {
  const home = join(commonDir, 'worktrees');
  return (existsSync(home) ? readdirSync(home).sort() : []).flatMap((name) => {
    const gitDir = join(home, name);
    const pointer = line(join(gitDir, 'gitdir'));
    return pointer ? { gitDir, root: dirname(resolve(gitDir, pointer)) } : [];
  });
}

/** `core.worktree`, by which a submodule's git directory names its checkout. */
export function configuredWorkTree(commonDir: string): string | null {
  const value = /^\s*worktree = "?(.*?)"?$/m.exec(line(join(commonDir, 'config')) ?? '')?.[1];
  return value ? resolve(commonDir, value.replace(/\\(["\\])/g, '$1')) : null;
}

/** Null unless the worktree is locked. A lock may have an empty reason. */
export function lockReason(gitDir: string): string | null {
  return line(join(gitDir, 'locked'));
}

function line(file: string): string | null {
  return readIfExists(file)?.toString().trim() ?? null;
}
