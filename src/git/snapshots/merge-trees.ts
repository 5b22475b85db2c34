import { UserError } from '../../system/errors.ts';
import { FALLBACK_IDENTITY } from '../history/branches.ts';
import type { Repo } from '../repo.ts';
import { directGit, directList } from '../run/direct.ts';

export interface MergedTree {
  /** It has conflict markers in the `conflicts`. */
  tree: string;
  conflicts: string[];
}

/** Merges what changed from `base` to `theirs` into `ours`. All three are trees. It needs git 2.38, and touches no file. */
export async function mergeTrees(repo: Repo, base: string, ours: string, theirs: string): Promise<MergedTree> {
  if (base === ours || ours === theirs) return { tree: theirs, conflicts: [] };
  if (base === theirs) return { tree: ours, conflicts: [] };
  // Before git 2.45, merge-tree takes only commits and finds their base itself.
  const commit = (tree: string, ...parent: string[]): Promise<string> =>
    directGit(repo.root, ['commit-tree', '--no-gpg-sign', '-m', 'merge', ...parent, tree], { env: FALLBACK_IDENTITY });
  const root = await commit(base);
  const sides = await Promise.all([commit(ours, '-p', root), commit(theirs, '-p', root)]);
  const args = ['merge-tree', '--write-tree', '-z', '--name-only', '--no-messages', ...sides];
  // Exit code 1 is a conflict or an error. Only a conflict prints a tree.
  const [tree, ...conflicts] = await directList(repo.root, ['-c', 'merge.directoryRenames=false', ...args], {
    allow: [1],
  });
  if (!tree) throw new UserError('git', { message: 'git merge-tree could not merge the work with the checkout.' });
  return { tree, conflicts };
}
