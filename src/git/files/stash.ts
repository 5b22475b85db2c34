import type { Repo } from '../repo.ts';
import { directGit } from '../run/direct.ts';
import { nulList } from '../run/names.ts';
import { gitLine } from '../run/run.ts';

/** Stashes the changes at these paths, untracked files included. Returns the stash's commit. */
export async function stashPaths({ root }: Repo, paths: string[], message: string): Promise<string> {
  const args = ['stash', 'push', '--quiet', '--include-untracked', '--message', message];
  await directGit(root, ['--literal-pathspecs', ...args, '--pathspec-from-file=-', '--pathspec-file-nul'], {
    input: nulList(paths),
  });
  return gitLine(root, ['rev-parse', '--short', 'refs/stash']);
}
