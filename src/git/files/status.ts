import { DRAFT_SUFFIX } from '../../system/files.ts';
import type { Repo } from '../repo.ts';
import { directGit } from '../run/direct.ts';
import { nulList } from '../run/names.ts';
import { gitLine, gitList } from '../run/run.ts';
import { buildFolders, DEPENDENCY_FOLDERS } from '../snapshots/ignore.ts';
import { isLinkedWorktree } from '../worktrees/worktrees.ts';

/** The changed and untracked paths. Untracked dependency and build folders are left out, as they are from snapshots. */
export async function dirtyPaths(repo: Repo): Promise<string[]> {
  const excludes = [...DEPENDENCY_FOLDERS.map((name) => `${name}/`), `*${DRAFT_SUFFIX}`].map(
    (rule) => `--exclude=${rule}`,
  );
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
  const skipped = DEPENDENCY_FOLDERS.map((name) => `--exclude=${name}/`);
  return (await gitList(root, ['ls-files', '-z', '--others', ...skipped])).map((path) => path.replace(/\/$/, ''));
}

/** Stashes the changes at these paths, untracked files included. Returns the stash's commit. */
export async function stashPaths({ root }: Repo, paths: string[], message: string): Promise<string> {
  const args = ['stash', 'push', '--quiet', '--include-untracked', '--message', message];
  await directGit(root, ['--literal-pathspecs', ...args, '--pathspec-from-file=-', '--pathspec-file-nul'], {
    input: nulList(paths),
  });
  return gitLine(root, ['rev-parse', '--short', 'refs/stash']);
}
