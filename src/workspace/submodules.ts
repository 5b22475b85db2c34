import { join, posix } from 'node:path';
import type { CommitContext } from '../git/commits/commit.ts';
import { nestedRepositories } from '../git/files/queries.ts';
import {
  checkOutSubmodule,
  hasRepository,
  holdsOwnWork,
  isCheckedOut,
  isLeftBehind,
  listSubmodules,
} from '../git/worktrees/submodules.ts';

export interface SubmoduleUpdate {
  path: string;
  /** Git's error output, if it failed. */
  refusal: string | null;
  /** It was already checked out, at the commit that was recorded before a merge. */
  wasBehind: boolean;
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
