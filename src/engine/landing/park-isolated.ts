import { commitTree } from '../../git/history/branches.ts';
import { type Repo, treeOf } from '../../git/repo.ts';
import { mergeTrees } from '../../git/snapshots/merge-trees.ts';
import type { Parked } from '../../model/records.ts';
import type { JobState } from '../../state/job-state.ts';
import type { Run } from '../run.ts';

/**
 * A workspace's HEAD holds the user's uncommitted work, and no branch may: a merge or a push would publish it.
 * So an isolated job's branch gets only the job's changes, on top of the user's HEAD. A file in which the two cannot be
 * told apart stays off the branch, and a ref that is never pruned holds everything.
 */
export async function withoutUncommitted(
  { tree }: Run,
  job: JobState,
  parked: Parked,
  message: string,
): Promise<Parked> {
  if (!job.placement || job.placement.from.head === parked.from) return parked;
  const repo = tree.repo as Repo;
  const { head } = job.placement.from;
  const [committed, start, work] = await Promise.all([
    treeOf(repo, head),
    treeOf(repo, parked.from),
    treeOf(repo, parked.commit),
  ]);
  const merged = await mergeTrees(repo, start, committed, work);
  const commit = await commitTree(repo, await tree.overlay(merged.tree, committed, merged.conflicts), head, message);
  const name = `kept/${parked.commit.slice(0, 12)}`;
  await tree.pin({ [name]: parked.commit, [`${job.id}/${commit}/parked`]: commit });
  const isShared =
    merged.conflicts.length > 0 ||
    (await tree.changes(committed, start)).some(({ path }) => parked.files?.includes(path));
  const source = isShared ? { ref: `refs/phase-run/${name}` } : { from: head };
  return { ...parked, commit, withUncommitted: parked.commit, ...source };
}
