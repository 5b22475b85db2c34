import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { DRAFT_SUFFIX } from '../../system/files.ts';
import type { Repo } from '../repo.ts';
import { directGit, directList } from '../run/direct.ts';
import { nulList } from '../run/names.ts';
import { gitLine, gitList } from '../run/run.ts';
import { buildFolders, DEPENDENCY_FOLDERS } from '../snapshots/ignore.ts';
import { SUBMODULE } from '../snapshots/work-tree.ts';
import { isLinkedWorktree } from '../worktrees/worktrees.ts';

// Questions about the files of a working tree. Paths are relative to its root.

const SKIP_DEPENDENCIES = DEPENDENCY_FOLDERS.map((name) => `--exclude=${name}/`);

/** The files that match a glob and are not in the index, ignored or not. */
export async function untrackedFiles(root: string, globs: string[]): Promise<string[]> {
  return globs.length > 0 ? others(root, [], globs) : [];
}

/** The `.env` and `.env.*` files that are not in the index, outside dependency folders. */
export function untrackedEnvFiles(root: string): Promise<string[]> {
  return others(root, SKIP_DEPENDENCIES, ['**/.env', '**/.env.*']);
}

/** Those of the paths that git ignores, whether or not they exist. With `--no-index`, tracked ones count too. */
export async function ignoredAmong(root: string, paths: string[], ...flags: '--no-index'[]): Promise<string[]> {
  if (paths.length === 0) return [];
  // Git would read a leading colon as pathspec magic.
  const input = nulList(paths.map((path) => `./${path}`));
  return (await directList(root, ['check-ignore', ...flags, '-z', '--stdin'], { input, allow: [1] })).map((path) =>
    path.slice(2),
  );
}

export async function isInCommit(root: string, commit: string, path: string): Promise<boolean> {
  return (await gitList(root, ['ls-tree', '-z', commit, '--', `:(literal)${path}`])).length > 0;
}

export async function notInHead(root: string, paths: string[]): Promise<string[]> {
  if (paths.length === 0) return [];
  const committed = new Set(await gitList(root, ['ls-tree', '-r', '-z', '--name-only', 'HEAD']));
  return paths.filter((path) => !committed.has(path));
}

/** What a commit has changed since its history left that of HEAD. Nothing, if they share none. */
export function changedSinceFork(root: string, commit: string): Promise<string[]> {
  return gitList(root, ['diff', '--name-only', '--no-renames', '-z', `HEAD...${commit}`, '--'], { allow: [128] });
}

/** The submodules and other repositories of the index that are checked out. */
export async function nestedRepositories(root: string): Promise<string[]> {
  return (await gitList(root, ['ls-files', '-z', '--stage']))
    .filter((entry) => entry.startsWith(SUBMODULE))
    .map((entry) => entry.slice(entry.indexOf('\t') + 1))
    .filter((path) => existsSync(join(root, path, '.git')));
}

/** The paths at which a tree holds another repository's commit. */
export async function submodulesIn(root: string, tree: string): Promise<string[]> {
  return (await gitList(root, ['ls-tree', '-r', '-d', '-z', tree]))
    .filter((entry) => entry.startsWith(SUBMODULE))
    .map((entry) => entry.slice(entry.indexOf('\t') + 1));
}

function others(root: string, flags: string[], globs: string[]): Promise<string[]> {
  return directList(root, ['ls-files', '-z', '--others', ...flags, '--', ...globs.map((glob) => `:(glob)${glob}`)]);
}

/** The changed and untracked paths. Untracked dependency and build folders are left out, as they are from snapshots. */
export async function dirtyPaths(repo: Repo): Promise<string[]> {
  const excludes = [...SKIP_DEPENDENCIES, `--exclude=*${DRAFT_SUFFIX}`];
  const [tracked, untracked] = await Promise.all([
    gitList(repo.root, [
      'status',
      '--porcelain=v1',
      '-z',
      '--no-renames',
      '--untracked-files=no',
      '--ignore-submodules=untracked',
    ]),
    gitList(repo.root, ['ls-files', '-z', '--others', '--exclude-standard', ...excludes]),
  ]);
  const output: string[] = [];
  for (const folder of buildFolders(repo.root, untracked)) {
    if ((await gitList(repo.root, ['ls-files', '-z', '--', `:(literal)${folder}/`])).length === 0) output.push(folder);
  }
  return [
    ...tracked.map((entry) => entry.slice(3)),
    ...untracked
      .filter((path) => !output.some((folder) => path.startsWith(`${folder}/`)))
      .filter((path) => !(path.endsWith('/') && isLinkedWorktree(repo, path)))
      .map((path) => path.replace(/\/$/, '')),
  ];
}

/** Everything that is not in the index, ignored or not, outside dependency folders. A nested repository is one path. */
export async function untrackedPaths(root: string): Promise<string[]> {
  return (await others(root, SKIP_DEPENDENCIES, [])).map((path) => path.replace(/\/$/, ''));
}

/** Stashes the changes at these paths, untracked files included. Returns the stash's commit. */
export async function stashPaths({ root }: Repo, paths: string[], message: string): Promise<string> {
  const args = ['stash', 'push', '--quiet', '--include-untracked', '--message', message];
  await directGit(root, ['--literal-pathspecs', ...args, '--pathspec-from-file=-', '--pathspec-file-nul'], {
    input: nulList(paths),
  });
  return gitLine(root, ['rev-parse', '--short', 'refs/stash']);
}
