import type { Repo } from '../../../git/repo.ts';
import { mergeTrees } from '../../../git/snapshots/merge-trees.ts';
import type { Ending } from '../../../model/endings.ts';
import type { Placement } from '../../../model/isolation.ts';
import type { JobId } from '../../../model/job.ts';
import type { Base } from '../../../model/records.ts';
import { openSource } from '../../../plans/formats.ts';
import type { PlanSource } from '../../../plans/source.ts';
import type { TaskSource } from '../../../plans/tasks/source.ts';
import type { JobState } from '../../../state/job-state.ts';
import { isolatedJobs } from '../../../state/state.ts';
import { writeChanges } from '../../job/workspace.ts';
import { readCheckout } from '../../pool.ts';
import type { Run } from '../../run.ts';
import { forJob, Halt } from '../../run.ts';
import { orStopUnticked } from '../tick.ts';
import { commitLanded, withMarks } from './commit.ts';

export type Landed = JobState & { landing: NonNullable<JobState['landing']> };

/** Finishes the landings that a killed or paused run began. It must come before the plan is read. */
export async function recoverLandings(checkout: Run): Promise<void> {
  const { jobs } = checkout.state;
  for (const job of isolatedJobs(checkout.state)) {
    const batch = job.landing?.batch.filter((id) => jobs.has(id));
    if (!jobs.has(job.id) || !batch?.every((id) => jobs.get(id)?.landing)) continue;
    const now = await readCheckout(checkout);
    const moved = whyNotHere(job, now);
    if (moved) throw new Halt(moved);
    for (const { id, plan, units, placement, landing } of batch.map((one) => jobs.get(one) as Landed)) {
      const about = { plan, units: [...units.keys()], workspace: placement?.root ?? '', commits: landing.commits };
      checkout.emit({ type: 'landing.resumed', job: id, ...about });
    }
    await finishLandings(checkout, batch, now.tree);
  }
}

/** Work lands only on the branch that it began on, and never into a merge or a rebase. */
export function whyNotHere(job: JobState, now: Pick<Base, 'branch' | 'operation'>): Ending | null {
  const blocked = { kind: 'landing-blocked' as const, units: [...job.units.keys()], paths: [] };
  const { branch } = (job.placement as Placement).from;
  if (now.operation) return { ...blocked, why: 'operation', detail: now.operation };
  return now.branch === branch ? null : { ...blocked, why: 'branch', detail: branch ?? 'a detached HEAD' };
}

/**
 * Writes a batch's files into the checkout, which is `now`, then ticks, commits and closes each job. Every step is safe
 * to repeat. False if the landing is cancelled, because the user changed the same lines before anything was written.
 */
export async function finishLandings(checkout: Run, batch: JobId[], now: string): Promise<boolean> {
  const jobs = batch.map((id) => checkout.state.jobs.get(id) as Landed);
  const [first, last] = [jobs[0], jobs.at(-1)] as [Landed, Landed];
  const snapshot = async (): Promise<string> => (await readCheckout(checkout)).tree;
  // Even files that were written before a stop are merged in again: nothing is ticked for work that has left the tree.
  const { tree, conflicts } = await mergeTrees(
    checkout.tree.repo as Repo,
    first.landing.before,
    now,
    last.landing.after,
  );
  if (conflicts.length === 0) await writeChanges(forJob(checkout, first.id), now, tree);
  else if (!first.landing.written) {
    for (const { id } of jobs) checkout.emit({ type: 'landing.cancelled', job: id });
    return false;
  }
  for (const job of jobs) {
    const run = forJob(checkout, job.id);
    if (!job.landing.written) {
      // Only a commit needs to tell the marks from the rest of the plan.
      const tree = job.landing.messages ? await snapshot() : job.landing.after;
      if (job.landing.messages) await run.tree.pin({ [`${job.id}/written`]: tree });
      run.emit({ type: 'landing.written', tree });
    }
    const source = openSource(job.landing.plan, run.tree.root);
    try {
      await recordInPlan(run, job, source);
      if (job.landing.messages) await commitLanded(run, job, source);
    } catch (error) {
      if (error instanceof Halt) await noteClosing(run, job, source);
      throw error;
    }
    run.emit({ type: 'wave.closed', outcome: 'passed', tree: job.landing.after });
  }
  return true;
}

/** Records what closing a task did to its list before the user can edit that, so that `abandon` can take it back. */
async function noteClosing(run: Run, job: Landed, source: PlanSource): Promise<void> {
  if (job.landing.record !== 'close' || job.landing.closed || run.signal.aborted) return;
  const tree = await withMarks(run, job, source);
  await run.tree.pin({ [`${job.id}/closed`]: tree });
  run.emit({ type: 'landing.paused', tree });
}

async function recordInPlan(run: Run, job: Landed, source: PlanSource): Promise<void> {
  const { record, marks, decisions, before, after } = job.landing;
  const units = [...job.units.keys()];
  if (record === 'none') return;
  // A task that was archived before a kill is no longer listed.
  const isListed = (): boolean => source.read().units.some(({ id }) => job.units.has(id));
  orStopUnticked(run, job, () =>
    record === 'tick' ? source.mark(marks, decisions) : isListed() && (source as TaskSource).close(units[0] as string),
  );
  const files = (await run.tree.changes(before, after)).map(({ path }) => path);
  if (record === 'tick') run.emit({ type: 'sync.finished', units, marks, files });
}
