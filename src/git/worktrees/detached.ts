import type { Repo } from '../repo.ts';
import { directGit } from '../run/direct.ts';

/** Adds an empty worktree with a detached HEAD. Twice --force takes over the entry of one whose folder is gone. */
export async function addDetachedWorktree(repo: Repo, path: string, commit: string): Promise<void> {
  await directGit(repo.root, [
    'worktree',
    'add',
    '--quiet',
    '--force',
    '--force',
    '--detach',
    '--no-checkout',
    path,
    commit,
  ]);
}

/** Makes a worktree hold exactly this commit, on a detached HEAD, with no hook run. Only folders with a `kept` name survive. */
export async function resetWorktree(root: string, commit: string, kept: string[]): Promise<void> {
  await directGit(root, ['update-ref', '--no-deref', 'HEAD', commit]);
  await directGit(root, ['reset', '-q', '--hard']);
  await directGit(root, ['clean', '-ffdxq', ...kept.flatMap((name) => ['-e', name])]);
}
