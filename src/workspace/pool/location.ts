import { basename, join } from 'node:path';
import type { Repo } from '../../git/repo.ts';
import { cacheFolder } from '../../project/folders.ts';
import { isInside, relativePath } from '../../system/files.ts';
import { digest } from '../../system/hash.ts';

/** The folder that holds the pools of all the user's checkouts. */
export function poolsFolder(): string {
  return join(cacheFolder(), 'workspaces');
}

/** Where a checkout's workspaces are: outside the repository, so that no import can resolve into it. */
export function poolFolder({ root, gitDir }: Pick<Repo, 'root' | 'gitDir'>): string {
  return join(poolsFolder(), `${basename(root)}-${digest(gitDir).slice(0, 8)}`);
}

/** Whether a working tree is a workspace of some pool, and so not one that a person made. */
export function isPooled(root: string): boolean {
  return /[\\/]phase-run[\\/]workspaces[\\/][^\\/]+-[0-9a-f]{8}[\\/]\d+$/.test(root);
}

/** The path below `to` that matches one below `from`. Any other path stays as it is. */
export function counterpart(from: string, to: string, path: string): string {
  return isInside(from, path) ? join(to, relativePath(from, path)) : path;
}
