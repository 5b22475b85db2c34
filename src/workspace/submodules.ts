import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { CommitContext } from '../git/commits/commit.ts';
import { dirtyPaths, nestedRepositories, stashPaths } from '../git/files/queries.ts';
import { withFiles } from '../git/history/branches.ts';
import { openRepo, type Repo, treeOf } from '../git/repo.ts';
import { existsOnDisk } from '../git/run/names.ts';
import { listChanges, overlayTree } from '../git/snapshots/diff.ts';
import { pin, unpin } from '../git/snapshots/objects.ts';
import {
  checkOutSubmodule,
  hasRepository,
  holdsOwnWork,
  isCheckedOut,
  isLeftBehind,
  listSubmodules,
} from '../git/worktrees/submodules.ts';
import type { Emit } from '../model/events.ts';

export interface SubmoduleUpdate {
  path: string;
  /** Git's error output, if it failed. */
  refusal: string | null;
  /** It was already checked out, at the commit that was recorded before a merge. */
  wasBehind: boolean;
}

// Uncommitted work inside submodules. No snapshot holds it, so it is saved in each submodule's own repository.

interface DirtySubmodule {
  folder: string;
  repo: Repo;
  /** From the submodule's root. */
  paths: string[];
}

/**
 * Checks out the submodules of `target` that are empty or that a merge left behind, at any depth. One that `source` has
 * is taken from there, with no network. One that someone has moved to another commit stays there.
 */
export async function updateSubmodules(
  source: string,
  target: string,
  context: CommitContext,
): Promise<SubmoduleUpdate[]> {
  const updates: SubmoduleUpdate[] = [];
  const visit = async (parent: string, hasMoved: boolean): Promise<void> => {
    const root = join(target, parent);
    for (const submodule of await listSubmodules(root)) {
      const path = posix.join(parent, submodule.path);
      const isThere = await isCheckedOut(join(target, path));
      const wasBehind = isThere && (hasMoved || (await isLeftBehind(root, submodule)));
      if (!isThere || wasBehind) {
        const refusal = await checkOutSubmodule(root, submodule, repositoryAt(source, path), context);
        context.signal.throwIfAborted();
        // A submodule with `update = none` stays empty.
        if (refusal || hasRepository(join(target, path))) updates.push({ path, refusal, wasBehind });
        if (refusal) continue;
      }
      if (hasRepository(join(target, path))) await visit(path, wasBehind);
    }
  };
  await visit('', false);
  return updates;
}

/** The checked-out submodules of a checkout, at any depth. */
export async function checkedOutSubmodules(root: string): Promise<string[]> {
  const found: string[] = [];
  for (const path of await nestedRepositories(root)) {
    const inner = await checkedOutSubmodules(join(root, path));
    found.push(path, ...inner.map((name) => `${path}/${name}`));
  }
  return found;
}

/** The submodules of `target` with edits or commits that neither `source` nor a remote has. */
export async function submodulesWithOwnWork(source: string, target: string): Promise<string[]> {
  const found: string[] = [];
  for (const path of await checkedOutSubmodules(target)) {
    if (await holdsOwnWork(join(target, path), repositoryAt(source, path))) found.push(path);
  }
  return found;
}

function repositoryAt(root: string, path: string): string | null {
  return hasRepository(join(root, path)) ? join(root, path) : null;
}

/** Saves that work, runs `checks`, and reports what they overwrote. `index` is a scratch file. */
export async function savingSubmoduleWork<T>(
  root: string,
  index: string,
  emit: Emit,
  checks: () => Promise<T>,
): Promise<T> {
  const treeOnDisk = async ({ repo, paths }: DirtySubmodule): Promise<string> =>
    withFiles(
      repo,
      index,
      await treeOf(repo, null),
      paths.filter((path) => existsOnDisk(repo.root, path)),
    );
  const saved = new Map<DirtySubmodule, string>();
  for (const submodule of await dirtySubmodules(root)) {
    const tree = await treeOnDisk(submodule);
    await pin(submodule.repo, { [`before-checks-${tree}/tree`]: tree });
    saved.set(submodule, tree);
  }
  try {
    return await checks();
  } finally {
    for (const [submodule, before] of saved) {
      const { folder, repo } = submodule;
      const lost = (await listChanges(repo, await treeOnDisk(submodule), before)).filter(({ after }) => after);
      if (lost.length > 0) {
        const kept = await overlayTree(repo, index, await treeOf(repo, null), lost);
        const name = `saved/${kept.slice(0, 12)}`;
        await pin(repo, { [name]: kept });
        const paths = lost.map(({ path }) => `${folder}/${path}`);
        const ref = `refs/phase-run/${name}`;
        emit({ type: 'notice', notice: { kind: 'work-overwritten', by: 'checks', paths, ref, root: repo.root } });
      }
      await unpin(repo, [`before-checks-${before}`]);
    }
  }
}

/** Stashes those of `wanted`, by paths from `root`, that are still uncommitted in a submodule. */
export async function stashSubmoduleWork(root: string, wanted: string[], message: string, emit: Emit): Promise<void> {
  if (wanted.length === 0) return;
  for (const { folder, repo, paths } of await dirtySubmodules(root)) {
    const own = paths.filter((path) => wanted.includes(`${folder}/${path}`));
    if (own.length === 0) continue;
    const commit = await stashPaths(repo, own, message);
    const named = own.map((path) => `${folder}/${path}`);
    emit({ type: 'notice', notice: { kind: 'submodule-stashed', root: repo.root, paths: named, commit } });
  }
}

/** The uncommitted files inside the submodules of a checkout, by paths from its root. */
export async function submoduleEdits(root: string): Promise<string[]> {
  return (await dirtySubmodules(root)).flatMap(({ folder, paths }) => paths.map((path) => `${folder}/${path}`));
}

async function dirtySubmodules(root: string): Promise<DirtySubmodule[]> {
  if (!existsSync(join(root, '.gitmodules'))) return [];
  const folders = await checkedOutSubmodules(root);
  const found: DirtySubmodule[] = [];
  for (const folder of folders) {
    const repo = await openRepo(join(root, folder));
    const paths = (await dirtyPaths(repo)).filter((path) => !folders.includes(join(folder, path, '.')));
    if (paths.length > 0) found.push({ folder, repo, paths });
  }
  return found;
}
