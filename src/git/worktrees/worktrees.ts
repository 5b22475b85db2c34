import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { isInside, readIfExists } from '../../system/files.ts';
import { listBranches } from '../history/branches.ts';
import { openRepo, type Repo } from '../repo.ts';
import { directGit } from '../run/direct.ts';
import { git } from '../run/run.ts';

export interface Worktree {
  path: string;
  /** A short name such as `phase/4`; null for a detached HEAD. */
  branch: string | null;
  head: string;
  /** Its folder is gone. */
  prunable: boolean;
}

// Git's own files about linked worktrees, read without starting git.

export interface LinkedTree {
  /** It remains after the worktree's folder is deleted. */
  gitDir: string;
  root: string;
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

/** Checks a branch out in an empty folder. A new branch starts at HEAD. `registered`: git still lists the folder. */
export async function addWorktree(repo: Repo, path: string, branch: string, registered: boolean): Promise<void> {
  const target = (await listBranches(repo)).has(branch) ? [path, branch] : ['--no-track', '-b', branch, path, 'HEAD'];
  // Passing --force twice takes over the entry of a worktree whose folder is gone, even one that git left locked.
  await directGit(repo.root, ['worktree', 'add', '--quiet', ...(registered ? ['--force', '--force'] : []), ...target]);
}

/** Git writes the index last, so a worktree without one was cut off while it was being filled. */
export async function completeCheckout(path: string): Promise<void> {
  const { gitDir } = await openRepo(path);
  if (!existsSync(join(gitDir, 'index'))) {
    await directGit(path, ['read-tree', 'HEAD'], { index: join(gitDir, 'index.fill') });
    await directGit(path, ['checkout-index', '--all', '--quiet'], { index: join(gitDir, 'index.fill'), allow: [1] });
    await directGit(path, ['read-tree', 'HEAD']);
  }
  if (lockReason(gitDir) === 'initializing') await directGit(path, ['worktree', 'unlock', path], { allow: [128] });
}

/** Removes the git directory of a worktree whose folder is gone. */
export async function forgetWorktree(repo: Repo, path: string): Promise<void> {
  await directGit(repo.root, ['worktree', 'remove', path]);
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
