import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { Answers } from './answers.ts';
import { directGit } from './run/direct.ts';
import { git, gitLine } from './run/run.ts';

export interface Repo {
  root: string;
  /** This working tree's own git directory. */
  gitDir: string;
  /** The git directory that all of the repository's working trees share. */
  commonDir: string;
  /** The ignore files that are not in the tree, weakest first. */
  excludeFiles: string[];
  answers: Answers;
}

const IDENTITY = ['-c', 'user.name=phase-run', '-c', 'user.email=phase-run@example.invalid'];

export async function openRepo(root: string): Promise<Repo> {
  const usual = join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git', 'ignore');
  const [[gitDir, commonDir], configured] = await Promise.all([
    gitDirectories(root),
    gitLine(root, ['config', '--path', '--default', usual, '--get', 'core.excludesFile']),
  ]);
  const personal = configured || usual;
  const excludeFiles = [resolve(root, personal), join(commonDir, 'info', 'exclude')];
  return { root, gitDir, commonDir, excludeFiles, answers: new Answers() };
}

/** In a linked worktree, the index is in the first and the objects and branches are in the second. */
export async function gitDirectories(cwd: string): Promise<[gitDir: string, commonDir: string]> {
  const [gitDir = '', common = ''] = (await git(cwd, ['rev-parse', '--absolute-git-dir', '--git-common-dir'])).split(
    '\n',
  );
  return [gitDir, resolve(cwd, common)];
}

/** The tree of a commit; with none, the empty tree. */
export async function treeOf(repo: Repo, commit: string | null): Promise<string> {
  if (commit === null)
    return repo.answers.about('empty tree', [], () => directGit(repo.root, ['mktree'], { input: '' }));
  const args = ['rev-parse', '--verify', '--end-of-options', `${commit}^{tree}`];
  return repo.answers.about('tree', [commit], () => gitLine(repo.root, args));
}

/** Makes a folder a repository with all its files in a first commit. Needs no git identity. */
export async function createRepository(dir: string): Promise<void> {
  await directGit(dir, ['init']);
  await directGit(dir, ['add', '--all']);
  await directGit(dir, [...IDENTITY, 'commit', '--no-gpg-sign', '-m', 'Start the project']);
}

/** Such as `2.43.0`. */
export async function gitVersion(cwd: string): Promise<string> {
  return (await gitLine(cwd, ['version'])).replace('git version ', '');
}
