import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { git, gitLine } from './run/run.ts';

export interface Repo {
  root: string;
  /** This working tree's own git directory. */
  gitDir: string;
  /** The git directory that all of the repository's working trees share. */
  commonDir: string;
  /** The ignore files that are not in the tree, weakest first. */
  excludeFiles: string[];
}

export async function openRepo(root: string): Promise<Repo> {
  const [[gitDir, commonDir], configured] = await Promise.all([
    gitDirectories(root),
    gitLine(root, ['config', '--path', '--get', 'core.excludesFile'], { allow: [1] }),
  ]);
  const personal = configured || join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git', 'ignore');
  return { root, gitDir, commonDir, excludeFiles: [resolve(root, personal), join(commonDir, 'info', 'exclude')] };
}

/** In a linked worktree, the index is in the first and the objects and branches are in the second. */
export async function gitDirectories(cwd: string): Promise<[gitDir: string, commonDir: string]> {
  const [gitDir = '', common = ''] = (await git(cwd, ['rev-parse', '--absolute-git-dir', '--git-common-dir'])).split(
    '\n',
  );
  return [gitDir, resolve(cwd, common)];
}

const trees = new Map<string, string>();

/** The tree of a commit; with none, the empty tree. */
export async function treeOf(repo: Repo, commit: string | null): Promise<string> {
  if (commit === null) return gitLine(repo.root, ['mktree'], { input: '' });
  const key = `${commit} ${repo.commonDir}`;
  const tree =
    trees.get(key) ?? (await gitLine(repo.root, ['rev-parse', '--verify', '--end-of-options', `${commit}^{tree}`]));
  // Only a whole id names the same commit for good.
  if (commit.length === tree.length && /^[0-9a-f]+$/.test(commit)) trees.set(key, tree);
  return tree;
}
