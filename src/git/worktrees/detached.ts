import { copyFileSync, existsSync, lstatSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { readIfExists } from '../../system/files.ts';
import type { Repo } from '../repo.ts';
import { directGit, directList } from '../run/direct.ts';
import { existsOnDisk, nulList } from '../run/names.ts';
import { alsoIgnoring, DEPENDENCY_FOLDERS } from '../snapshots/ignore.ts';
import { linkedTrees, lockReason } from './worktrees.ts';

// Worktrees on a detached HEAD that are reset and used again. Nothing here runs a hook.

const NO_HOOKS = ['-c', 'core.hooksPath=/dev/null'];
/** What a merge, rebase, cherry-pick, revert or bisection keeps in a git directory. */
const OPERATION = /^(MERGE_\w+|\w+_HEAD|AUTO_MERGE|SQUASH_MSG|BISECT_\w+|rebase-(merge|apply)|sequencer)$/;
const SPARSE_PATTERNS = join('info', 'sparse-checkout');

/** Adds a worktree with no files yet. */
export async function addDetachedWorktree(repo: Repo, path: string, commit: string): Promise<void> {
  await directGit(repo.root, [...NO_HOOKS, 'worktree', 'add', '--quiet', '--detach', '--no-checkout', path, commit]);
}

/** Deletes a worktree's folder and its git directory, in whatever state they are. Safe to repeat. */
export async function deleteWorktree({ commonDir }: Repo, root: string): Promise<void> {
  const gitDirs = linkedTrees(commonDir).flatMap((tree) => (tree.root === root ? tree.gitDir : []));
  for (const path of [...gitDirs, root]) await rm(path, { recursive: true, force: true, maxRetries: 3 });
}

/** The git directory of a worktree that git can work in, or null. A `.git` file that is gone or leads nowhere is written again. */
export function usableGitDir({ commonDir }: Repo, root: string): string | null {
  const gitDir = linkedTrees(commonDir).find((tree) => tree.root === root)?.gitDir;
  if (!gitDir || !existsSync(root) || lockReason(gitDir) === 'initializing') return null;
  if (!['HEAD', 'commondir'].every((name) => readIfExists(join(gitDir, name))?.length)) return null;
  const link = join(root, '.git');
  if (lstatSync(link, { throwIfNoEntry: false })?.isDirectory()) return null;
  const target = /^gitdir: (.*)$/m.exec(readIfExists(link)?.toString() ?? '')?.[1];
  if (target && existsSync(resolve(root, target))) {
    // A copy of a repository lists the original's worktrees too.
    return lstatSync(resolve(root, target)).ino === lstatSync(gitDir).ino ? gitDir : null;
  }
  writeFileSync(link, `gitdir: ${gitDir}\n`);
  return gitDir;
}

/** Removes the lock files of git commands that were killed. The caller knows that none is running. */
export function removeStaleLocks(gitDir: string): void {
  removeMatching(gitDir, /\.lock$/);
}

/** Makes a working tree hold exactly this commit, on a detached HEAD. Of its untracked paths, only the `kept` ones survive. */
export async function resetWorktree({ root, gitDir }: Repo, commit: string, kept: string[]): Promise<void> {
  removeStaleLocks(gitDir);
  removeMatching(gitDir, OPERATION);
  const reset = (): Promise<string> =>
    directGit(root, [...NO_HOOKS, 'reset', '-q', '--hard', '--no-recurse-submodules']);
  await directGit(root, [...NO_HOOKS, 'update-ref', '--no-deref', 'HEAD', commit]);
  // A reset skips the files that are marked in the index, and fails on a damaged index. Without one, it writes every file.
  if (await hasMarkedFiles(root, isSparse(gitDir)).catch(() => true)) rmSync(join(gitDir, 'index'), { force: true });
  await reset();
  await directGit(root, ['clean', '-ffdxq', ...kept.flatMap((path) => ['-e', alsoIgnoring('', [path]).trim()])]);
}

/** Gives a worktree the sparse-checkout patterns and the per-worktree settings that `source` has now. */
export async function copyWorktreeSettings(source: Repo, target: Repo): Promise<void> {
  const config = join(target.gitDir, 'config.worktree');
  for (const name of [SPARSE_PATTERNS, 'config.worktree']) {
    const [from, to] = [join(source.gitDir, name), join(target.gitDir, name)];
    rmSync(to, { force: true });
    if (!existsSync(from)) continue;
    mkdirSync(dirname(to), { recursive: true });
    copyFileSync(from, to);
  }
  if (!/^\s*(worktree|bare)\s*=/im.test(readIfExists(config)?.toString() ?? '')) return;
  for (const key of ['core.worktree', 'core.bare'])
    await directGit(source.root, ['config', '--file', config, '--unset-all', key], { allow: [5] });
}

export function isSparse(gitDir: string): boolean {
  return existsSync(join(gitDir, SPARSE_PATTERNS));
}

/** Writes these files of the index, even if the sparse-checkout patterns leave them out. */
export async function checkOutFiles(root: string, paths: string[]): Promise<void> {
  const args = ['checkout-index', '--force', '--index', '--ignore-skip-worktree-bits', '-z', '--stdin'];
  if (paths.length > 0) await directGit(root, args, { input: nulList(paths) });
}

/** Hides the edits to these tracked files from git. A sparse checkout drops skip-worktree, so both marks are set. */
export async function markPrivate(root: string, paths: string[]): Promise<void> {
  for (const mark of ['--assume-unchanged', '--skip-worktree'])
    await directGit(root, ['update-index', mark, '-z', '--stdin'], { input: nulList(paths) });
}

/** Puts these working files into the index. */
export async function stageFiles(root: string, paths: string[]): Promise<void> {
  if (paths.length > 0) await directGit(root, ['update-index', '--add', '-z', '--stdin'], { input: nulList(paths) });
}

const CHANGED_FILES = [
  ...['ls-files', '-z', '--modified', '--others', '--exclude-standard'],
  ...DEPENDENCY_FOLDERS.map((name) => `--exclude=${name}/`),
];

/** The files that differ from the index or are not in it, except ignored ones and dependencies. */
export function unstagedFiles(root: string): Promise<string[]> {
  return directList(root, CHANGED_FILES);
}

/** The tracked and untracked files, except ignored ones and dependencies. */
export function workingFiles(root: string): Promise<string[]> {
  return directList(root, [...CHANGED_FILES.filter((flag) => flag !== '--modified'), '--cached']);
}

/** `core.hooksPath`; empty if it is not set. */
export function hooksPath(root: string): Promise<string> {
  return directGit(root, ['config', '--path', '--default', '', '--get', 'core.hooksPath']);
}

/** The untracked paths, ignored or not. A folder with no tracked file in it is one path. */
export async function untrackedEntries(root: string, ...flags: string[]): Promise<string[]> {
  const paths = await directList(root, ['ls-files', '-z', '--others', '--directory', ...flags]);
  return paths.map((path) => path.replace(/\/$/, ''));
}

/**
 * The tree of `commit`, with the new and changed files of `folder` on top, except the `skipped` ones.
 * The folder need not be a working worktree. `index` is a scratch file.
 */
export async function treeOfFolder(
  repo: Repo,
  folder: string,
  commit: string,
  { index, skipped }: { index: string; skipped: string[] },
): Promise<string> {
  const options = { index, env: { GIT_DIR: repo.gitDir, GIT_WORK_TREE: folder } };
  const whole = ['-c', 'core.sparseCheckout=false'];
  rmSync(index, { force: true });
  await directGit(folder, [...whole, 'read-tree', commit], options);
  const paths = (await directList(folder, [...whole, ...CHANGED_FILES], options)).filter(
    (path) => !path.endsWith('/') && !skipped.includes(path) && existsOnDisk(folder, path),
  );
  const add = ['update-index', '--add', '--remove', '--replace', '-z', '--stdin'];
  await directGit(folder, [...whole, ...add], { ...options, input: nulList(paths) });
  return directGit(folder, ['write-tree'], options);
}

/** Null if this is not a commit of the repository. */
export async function commitOf(root: string, name: string): Promise<string | null> {
  return (await directGit(root, ['rev-parse', '-q', '--verify', `${name}^{commit}`], { allow: [1, 128] })) || null;
}

/** Copies a ref, with its objects, from the repository in the folder `from`. */
export async function fetchRef(root: string, from: string, ref: string): Promise<void> {
  const fetch = ['fetch', '--quiet', '--no-tags', '--no-recurse-submodules', '--no-auto-gc', '--no-write-fetch-head'];
  await directGit(root, [...NO_HOOKS, '-c', 'protocol.file.allow=always', ...fetch, from, `+${ref}:${ref}`]);
}

async function hasMarkedFiles(root: string, sparse: boolean): Promise<boolean> {
  // A lower-case tag is assume-unchanged, and S is skip-worktree, which a sparse checkout sets by itself.
  const marked = sparse ? /^[a-z] / : /^[a-zS] /;
  return (await directList(root, ['ls-files', '-z', '-v'])).some((entry) => marked.test(entry));
}

function removeMatching(folder: string, pattern: RegExp): void {
  for (const name of readdirSync(folder))
    if (pattern.test(name)) rmSync(join(folder, name), { recursive: true, force: true });
}

/** Puts HEAD and the index at this commit, on no branch. The working files stay as they are. */
export async function detachHead(root: string, commit: string): Promise<void> {
  await directGit(root, ['update-ref', '--no-deref', 'HEAD', commit]);
  await directGit(root, ['read-tree', '--reset', commit]);
}
