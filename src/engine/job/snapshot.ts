import type { Snapshot } from '../../git/snapshots/work-tree.ts';
import type { Job } from '../job.ts';
import { unitsOf } from '../job.ts';
import { followUserCommits } from '../user-work/commits.ts';
import { snapshotRestoringWipes } from '../user-work/wipes.ts';

/** The tree as it is now, with the user's commits in the base and any work that was wiped put back. */
export async function snapshotOf(job: Job): Promise<Snapshot> {
  const { run, state, spec } = job;
  await followUserCommits(run, state);
  return spec.readOnly || state.sync || state.parking
    ? run.tree.snapshot(state.base)
    : snapshotRestoringWipes(run, state, unitsOf(job));
}
