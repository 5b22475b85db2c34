import { refuseDirty, requireCommittable } from '../engine/index.ts';
import { dirtyPaths } from '../git/files/queries.ts';
import type { Repo } from '../git/repo.ts';

/** For a run that makes commits. Throws unless it can, and unless every uncommitted path is `allowed`. */
export async function requireCleanTree(
  repo: Repo | null,
  allowed?: (path: string, root: string) => boolean,
): Promise<void> {
  await requireCommittable(repo);
  if (repo) refuseDirty((await dirtyPaths(repo)).filter((path) => !allowed?.(path, repo.root)));
}
