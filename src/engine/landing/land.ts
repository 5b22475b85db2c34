import { hasCommitHooks } from '../../git/commits/refusal.ts';
import { gateOf } from '../../state/job-state.ts';
import { closeJob, suspendJob } from '../job/close.ts';
import { closeKeepingWork } from '../job/isolated-work.ts';
import { runGate } from '../job/run-gate.ts';
import { isSteered } from '../job/steer.ts';
import type { Job, JobOutcome, Settlement } from '../job.ts';
import { poolOf } from '../pool.ts';
import type { Run } from '../run.ts';
import { commitJob } from './commit.ts';
import type { MergeQueue } from './merge-queue/queue.ts';
import { tick } from './tick.ts';

/**
 * Lands a verified job: commits it if its spec says so, records it in the plan, and closes it. Safe to repeat.
 * Null if the commit or the merge failed, or the user has sent a note or a skip, which sends the job back to the attempt loop.
 */
export async function land(job: Job, queue: MergeQueue, settle: () => Promise<Settlement>): Promise<JobOutcome | null> {
  const { state, spec } = job;
  const { commit, record } = spec.landing;
  if (isSteered(job)) return null;
  const made = gateOf(state, 'commit');
  if (commit && !state.sync && state.units.size > 0 && !made.skipped && !made.result) {
    // The user's hooks run here, and may need the dependencies that only the worker has installed.
    if (job.checkout?.workers && (await hasCommitHooks(job.run.tree.root))) await poolOf(job.checkout).install(job.run);
    await runGate(job, { name: 'commit', run: (input) => commitJob(job, commit, input) });
    if (gateOf(state, 'commit').result?.status === 'FAIL') return null;
  }
  const settlement = await settle();
  if (job.checkout) return state.units.size > 0 ? queue.land(job) : giveUp(job);
  if (settlement === 'record' && record === 'tick') return { kind: 'passed', marks: await tick(job) };
  if (settlement === 'keep-open') await suspendJob(job);
  else await closeJob(job, settlement === 'record' ? 'passed' : 'abandoned');
  return { kind: 'passed', marks: [] };
}

/** The user skipped an isolated job's unit, so nothing of it lands. */
async function giveUp({ checkout, state, spec }: Job): Promise<JobOutcome> {
  await closeKeepingWork(
    checkout as Run,
    state,
    spec.units.map(({ id }) => id),
    'skipped',
  );
  return { kind: 'passed', marks: [] };
}
