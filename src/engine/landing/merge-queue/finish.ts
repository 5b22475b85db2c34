import type { Repo } from '../../../git/repo.ts';
import { mergeTrees } from '../../../git/snapshots/merge-trees.ts';
import type { JobId } from '../../../model/job.ts';
import { unitState } from '../../../model/unit.ts';
import { openSource } from '../../../plans/formats.ts';
import type { PlanSource } from '../../../plans/source.ts';
import { readablePlan } from '../../../plans/source.ts';
import type { TaskSource } from '../../../plans/tasks/source.ts';
import type { JobState } from '../../../state/job-state.ts';
import { isolatedJobs } from '../../../state/state.ts';
import { readCheckout } from '../../pool.ts';
import type { Run } from '../../run.ts';
import { forJob, Halt } from '../../run.ts';
import { writeChanges } from '../../write-changes.ts';
import { orStopUnticked } from '../tick.ts';
import { commitLanded, withMarks } from './commit.ts';
import { blockedAt, whatIsInTheWay, whyNotHere } from './obstacles.ts';

export type Landed = JobState & { landing: NonNullable<JobState['landing']> };

/** Finishes the landings that a killed or paused run had begun to write. It must come before the plan is read. */
export async function recoverLandings(checkout: Run): Promise<void> {
  const { jobs } = checkout.state;
  for (const job of isolatedJobs(checkout.state)) {
    const batch = job.landing?.batch.filter((id) => jobs.has(id));
    if (!jobs.has(job.id) || !batch?.every((id) => jobs.get(id)?.landing)) continue;
    const now = await readCheckout(checkout);
    const landed = batch.map((id) => jobs.get(id) as Landed);
    if (!landed[0]?.landing.written && !(await holdsAny(checkout, landed, now.tree))) {
      // The checkout may have changed in any way since, so the work is merged and checked again.
      for (const id of batch) checkout.emit({ type: 'landing.cancelled', job: id });
      continue;
    }
    const moved = whyNotHere(job, now);
    if (moved) throw new Halt(moved);
    for (const { id, plan, units, placement, landing } of landed) {
      const about = { plan, units: [...units.keys()], workspace: placement?.root ?? '', commits: landing.commits };
      checkout.emit({ type: 'landing.resumed', job: id, ...about });
    }
    await finishLandings(checkout, batch, now.tree);
  }
}

/** Writes a batch's files into the checkout, which is `now`, then ticks, commits and closes each job. Every step is safe to repeat. */
export async function finishLandings(checkout: Run, batch: JobId[], now: string): Promise<void> {
  const jobs = batch.map((id) => checkout.state.jobs.get(id) as Landed);
  const snapshot = async (): Promise<string> => (await readCheckout(checkout)).tree;
  await writeFiles(checkout, jobs, now);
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
}

/** Even files that were written before a stop are merged in again: nothing is ticked for work that has left the tree. */
async function writeFiles(checkout: Run, jobs: Landed[], now: string): Promise<void> {
  const [first, last] = [jobs[0], jobs.at(-1)] as [Landed, Landed];
  // Once the work is in the checkout and ticked, a change to it is the user's edit on top.
  if (first.landing.written && isRecorded(checkout, first) && (await holdsAny(checkout, jobs, now))) return;
  const repo = checkout.tree.repo as Repo;
  const { tree, conflicts } = await mergeTrees(repo, first.landing.before, now, last.landing.after);
  const blocked =
    conflicts.length > 0 ? blockedAt(jobs, 'conflict', conflicts) : await whatIsInTheWay(checkout, jobs, now, tree);
  if (blocked) throw new Halt(blocked);
  await writeChanges(forJob(checkout, first.id), now, tree);
}

/** Whether any file that the batch changes is no longer as it was before. Until all are written, it must be as written. */
async function holdsAny({ tree }: Run, jobs: Landed[], now: string): Promise<boolean> {
  const [first, last] = [jobs[0], jobs.at(-1)] as [Landed, Landed];
  const { before, written } = first.landing;
  const since = new Map((await tree.changes(before, now)).map(({ path, after }) => [path, after?.id]));
  return (await tree.changes(before, last.landing.after)).some(
    ({ path, after }) => since.has(path) && (written !== undefined || since.get(path) === after?.id),
  );
}

function isRecorded({ tree }: Run, { landing, units }: Landed): boolean {
  const planned = readablePlan(openSource(landing.plan, tree.root))?.units;
  return planned?.every((unit) => !units.has(unit.id) || unitState(unit) !== 'open') === true;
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
    record === 'tick'
      ? source.mark(job.redo ? [] : marks, decisions)
      : isListed() && (source as TaskSource).close(units[0] as string),
  );
  const files = (await run.tree.changes(before, after)).map(({ path }) => path);
  if (record === 'tick') run.emit({ type: 'sync.finished', units, marks, files, redo: job.redo });
}
