import { accessSync, constants, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { stagedTree } from '../history/branches.ts';
import type { Repo } from '../repo.ts';
import { directBytes, directGit } from '../run/direct.ts';
import { nulList } from '../run/names.ts';
import { gitLine } from '../run/run.ts';
import { type Answer, GIT, supervised } from '../run/supervised.ts';
import { listChanges } from '../snapshots/diff.ts';
import type { CommitContext } from './commit.ts';

// `git revert` changes the files and the index first, and leaves them changed if the commit then fails.
// These are its steps one by one, with the hooks that it runs, so that the commits can be made before anything moves.

/** Makes a commit that no branch points to yet, signed if the user signs theirs. */
export async function commitOffBranch(
  repo: Repo,
  { tree, parent, message }: { tree: string; parent: string; message: string },
  context: CommitContext,
): Promise<Answer<string>> {
  const file = join(context.dir, 'commit-message');
  writeFileSync(file, message);
  const prepared = await runHook(repo, ['prepare-commit-msg', file, 'message'], context);
  if ('refusal' in prepared) return prepared;
  writeFileSync(file, await directBytes(repo.root, ['stripspace'], { input: readFileSync(file, 'utf8') }));
  const signs = await gitLine(repo.root, ['config', '--bool', 'commit.gpgSign'], { allow: [1] });
  const command = [...GIT, 'commit-tree', ...(signs === 'true' ? ['-S'] : []), '-p', parent, '-F', file, tree];
  const made = await supervised(repo, command, context);
  return 'value' in made ? { value: made.value.trim() } : made;
}

/** Runs one of the repository's hooks, if it has that one. (`git hook run` needs git 2.36.) */
export async function runHook(repo: Repo, [name, ...args]: string[], context: CommitContext): Promise<Answer<string>> {
  const hook = resolve(repo.root, await gitLine(repo.root, ['rev-parse', '--git-path', `hooks/${name}`]));
  try {
    accessSync(hook, constants.X_OK);
  } catch {
    return { value: '' };
  }
  // Through the shell, since git also runs a hook that has no `#!` line.
  return supervised(repo, ['sh', '-c', '"$0" "$@"', hook, ...args], context, `The ${name} hook refused.`);
}

/** The paths that differ between two commits, by whether the index still holds them as `from` does. `index` is a scratch file. */
export async function splitByStaged(
  repo: Repo,
  index: string,
  [from, to]: [string, string],
): Promise<{ staged: string[]; unstaged: string[] }> {
  const staged = new Set((await listChanges(repo, from, await stagedTree(repo, index))).map(({ path }) => path));
  const paths = (await listChanges(repo, from, to)).map(({ path }) => path);
  return { staged: paths.filter((path) => staged.has(path)), unstaged: paths.filter((path) => !staged.has(path)) };
}

/** Makes the index hold these paths as HEAD, or another tree, does. */
export async function resetPaths(repo: Repo, paths: string[], tree = 'HEAD'): Promise<void> {
  if (paths.length === 0) return;
  await directGit(repo.root, ['reset', '-q', tree, '--pathspec-from-file=-', '--pathspec-file-nul'], {
    input: nulList(paths.map((path) => `:(literal)${path}`)),
  });
}
