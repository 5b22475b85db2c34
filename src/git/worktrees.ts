import { realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { isInside, readIfExists } from '../system/files.ts';
import type { Repo } from './repo.ts';
import { git } from './run.ts';

export interface Worktree {
  path: string;
  /** A short name such as `phase/4`; null for a detached HEAD. */
  branch: string | null;
  head: string;
  /** Its folder is gone. */
  prunable: boolean;
}

/** Every working tree of the repository, the main checkout first. */
export async function listWorktrees(repo: Pick<Repo, 'root'>): Promise<Worktree[]> {
  const listing = await git(repo.root, ['worktree', 'list', '--porcelain']);
  return listing
    .split('\n\n')
    .filter(Boolean)
    .map((block) => {
      const field = (name: string): string | undefined => new RegExp(`^${name} (.*)$`, 'm').exec(block)?.[1];
      return {
        path: resolve(field('worktree') ?? ''),
        branch: field('branch')?.replace(/^refs\/heads\//, '') ?? null,
        head: field('HEAD') ?? '',
        prunable: /^prunable/m.test(block),
      };
    });
}

/** Whether a folder of the tree is another working tree of this same repository. */
export function isLinkedWorktree(repo: Repo, folder: string): boolean {
  const gitDir = /^gitdir: (.*)$/m.exec(readIfExists(join(repo.root, folder, '.git'))?.toString() ?? '')?.[1];
  const home = join(realpathSync(repo.commonDir), 'worktrees');
  return gitDir !== undefined && isInside(home, resolve(repo.root, folder, gitDir));
}
