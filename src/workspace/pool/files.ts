import { existsSync } from 'node:fs';
import { basename, isAbsolute, join, posix } from 'node:path';
import { privateFiles } from '../../git/files/private-files.ts';
import { restoreFiles } from '../../git/files/restore.ts';
import { commitTree } from '../../git/history/branches.ts';
import { openRepo, type Repo, treeOf } from '../../git/repo.ts';
import { listChanges, overlayTree } from '../../git/snapshots/diff.ts';
import type { Change } from '../../git/snapshots/work-tree.ts';
import {
  checkOutFiles,
  commitOf,
  copyWorktreeSettings,
  hooksPath,
  isSparse,
  markPrivate,
  resetWorktree,
  stageFiles,
  untrackedEntries,
} from '../../git/worktrees/detached.ts';
import { checkOutSubmodule, hasRepository, isCheckedOut, listSubmodules } from '../../git/worktrees/submodules.ts';
import { isLinkedWorktree } from '../../git/worktrees/worktrees.ts';
import { isInside, relativePath } from '../../system/files.ts';
import { unique } from '../../system/text.ts';
import { copyLocalFiles } from '../local-files.ts';
import type { Contents, Workspace } from '../workspace.ts';
import type { PoolContext } from './context.ts';

const SUBMODULE_TIMEOUT_MS = 10 * 60_000;

/** The checkout's files, split into what a workspace's HEAD holds and what must stay out of every commit. */
export interface Filling {
  commit: string;
  /** The uncommitted work that `commit` holds. */
  uncommitted: Change[];
  /** The files that the user has marked assume-unchanged or skip-worktree. */
  privateFiles: string[];
  /** The user's edits to those. */
  privateEdits: Change[];
}

/** Uncommitted work becomes a commit, so that `git diff` in the workspace shows only the job's own. */
export async function prepareFilling(repo: Repo, { tree, head }: Contents, index: string): Promise<Filling> {
  const [committed, marked] = await Promise.all([treeOf(repo, head), privateFiles(repo)]);
  const changes = committed === tree ? [] : await listChanges(repo, committed, tree);
  const privateEdits = changes.filter(({ path }) => marked.includes(path));
  const uncommitted = changes.filter(({ path }) => !marked.includes(path));
  const filling = { uncommitted, privateEdits, privateFiles: privateEdits.map(({ path }) => path) };
  if (head && uncommitted.length === 0) return { ...filling, commit: head };
  const shared = privateEdits.length > 0 ? await overlayTree(repo, index, committed, uncommitted) : tree;
  return { ...filling, commit: await commitTree(repo, shared, head, 'The uncommitted work that this builds on\n') };
}

/** Replaces a workspace's files with the checkout's. Of its untracked paths, only the `kept` ones survive. */
export async function writeFiles(
  workspace: Workspace,
  filling: Filling,
  kept: string[],
  context: PoolContext,
): Promise<void> {
  const { repo: source, store, id } = context;
  const target = workspace.tree.repo as Repo;
  const dir = store.folder('scratch', id, `workspace-${basename(target.root)}`);
  await copyWorktreeSettings(source, target);
  const [hooks] = await Promise.all([hookGlobs(source.root), resetWorktree(target, filling.commit, kept)]);
  if (isSparse(target.gitDir)) {
    const written = filling.uncommitted.flatMap(({ path, after }) => (after ? path : []));
    await checkOutFiles(target.root, written);
  }
  await writePrivateEdits(target, filling, join(dir, 'index'), context);
  await resetSubmodules(source.root, target.root, kept, { ...context, dir, env: workspace.env });
  await copyLocalFiles(source.root, target.root, [...hooks, ...(workspace.project.config.worktree?.copy ?? [])]);
}

/** The untracked and ignored paths of the checkout that a workspace does not have. */
export async function missingFrom(checkout: Repo, root: string): Promise<string[]> {
  const [untracked, ignored] = await Promise.all([
    untrackedEntries(checkout.root),
    untrackedEntries(checkout.root, '--ignored', '--exclude-standard'),
  ]);
  const missing = unique([...untracked, ...ignored]).filter((path) => !existsSync(join(root, path)));
  return missing
    .filter((path) => !missing.includes(posix.dirname(path)))
    .filter((path) => !/(^|\/)(\.runs|\.claude\/worktrees)(\/|$)/.test(path) && !isLinkedWorktree(checkout, path))
    .sort();
}

async function writePrivateEdits(target: Repo, filling: Filling, index: string, { emit }: PoolContext): Promise<void> {
  const { privateEdits, commit } = filling;
  if (privateEdits.length === 0) return;
  const files = new Map(privateEdits.map(({ path, after }) => [path, after]));
  await restoreFiles(target, index, files, { keptIn: await treeOf(target, commit), emit });
  // Only a file of the index can be marked.
  const added = privateEdits.flatMap(({ path, before }) => (before ? [] : path));
  await stageFiles(target.root, added);
  await markPrivate(target.root, filling.privateFiles);
}

/** Git looks for a relative hooks folder in each working tree, and an ignored one, such as husky's, is in no commit. */
async function hookGlobs(root: string): Promise<string[]> {
  const folder = await hooksPath(root);
  if (!folder || isAbsolute(folder) || !isInside(root, join(root, folder))) return [];
  const path = relativePath(root, join(root, folder));
  return path ? [`${path.replace(/[\\*?[\]]/g, '\\$&')}/**`] : [];
}

/** Brings each submodule that the checkout has to its recorded commit, with nothing else in it, at any depth. */
async function resetSubmodules(
  source: string,
  target: string,
  kept: string[],
  context: PoolContext & Pick<Workspace, 'env'> & { dir: string },
): Promise<void> {
  const { dir, env, signal, emit } = context;
  for (const submodule of await listSubmodules(target)) {
    const { path, commit } = submodule;
    const [original, folder] = [join(source, path), join(target, path)];
    const keptInside = kept.flatMap((entry) => (entry.startsWith(`${path}/`) ? entry.slice(path.length + 1) : []));
    const isThere = await isCheckedOut(folder);
    const known = isThere ? await commitOf(folder, commit) : null;
    const reachable = known ?? (isThere ? await commitOf(folder, 'HEAD') : null);
    if (reachable) await resetWorktree(await openRepo(folder), reachable, keptInside);
    if (!known && hasRepository(original)) {
      const said = await checkOutSubmodule(target, submodule, original, {
        dir,
        env,
        signal,
        timeoutMs: SUBMODULE_TIMEOUT_MS,
      });
      signal.throwIfAborted();
      if (said) emit({ type: 'notice', notice: { kind: 'workspace-submodule-failed', folder, said } });
    }
    if (hasRepository(folder)) await resetSubmodules(original, folder, keptInside, context);
  }
}
