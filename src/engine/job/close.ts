import { restoreGuarded } from '../guards/plan/guard.ts';
import type { Job } from '../job.ts';
import { currentHead } from '../repository.ts';
import { jobOf } from '../run.ts';
import { recordWork, snapshotOf } from './worked.ts';

/** Journals a last snapshot, so that whatever changes after it is known to be the user's. */
export async function suspendJob(job: Job): Promise<void> {
  const { run, state } = job;
  // In the middle of a rebase, the work is pinned and the workspace holds nothing to keep. A worker's job goes on.
  if (!jobOf(run) || state.rebase || state.landing || state.remote) return;
  if (!state.sync && !state.parking) await restoreGuarded(job, [...state.units.keys()]);
  const { tree, hidden, nested } = await snapshotOf(job);
  await run.tree.pin({ [`${state.id}/last`]: tree });
  if (!state.sync && !state.parking) await recordWork(job, tree);
  const head = await currentHead(run);
  run.emit({ type: 'wave.suspended', tree, hidden, nested, head });
}

/** Closes a job without ticking anything. What it changed stays in the tree. */
export async function closeJob(job: Pick<Job, 'run' | 'state'>, outcome: 'passed' | 'abandoned'): Promise<void> {
  const { run, state } = job;
  const { tree } = await run.tree.snapshot(state.base);
  await run.tree.pin({ [`${state.id}/last`]: tree });
  run.emit({ type: 'wave.closed', outcome, tree });
}
