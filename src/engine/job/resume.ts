import type { JobId } from '../../model/job.ts';
import type { Plan, Unit } from '../../model/unit.ts';
import { type JobState, unitsLeft } from '../../state/job-state.ts';
import { openJobProblem } from '../../state/resume-command.ts';
import { checkoutJob, isolatedJobs } from '../../state/state.ts';
import { UserError } from '../../system/errors.ts';
import { refuseDirtyButPlan } from '../checks/clean-tree.ts';
import type { Run } from '../run.ts';
import { forJob } from '../run.ts';
import { closeJob } from './close.ts';
import { closeKeepingWork } from './isolated-work.ts';

/**
 * The job that an earlier run left open on this plan, and its units. If the user has since closed all of those in the
 * plan, the job is closed too. With `commits`, what it left in the tree is then refused, as no job would commit it.
 */
export async function leftOpen(run: Run, plan: Plan, commits = false): Promise<{ id: JobId; units: Unit[] } | null> {
  const job = checkoutJob(run.state);
  if (job?.plan.path !== plan.path) return null;
  if (!isSameKind(job, plan)) refuseIfOpen(run);
  const units = unitsLeft(job, plan);
  if (units.length > 0) return { id: job.id, units };
  await closeJob({ run: forJob(run, job.id), state: job }, 'abandoned');
  if (commits) await refuseDirtyButPlan(run, plan.path);
  return null;
}

/** Only its own `redo` goes on with a job that amends a unit, and a `redo` goes on with no other job. */
function isSameKind(job: JobState, plan: Plan): boolean {
  const amended = plan.units.find((unit) => unit.redo);
  return amended ? job.units.has(amended.id) : job.redo === undefined;
}

/** While a job is open, nothing else runs in its tree. A run on the plan `except` may go on with it. */
export function refuseIfOpen({ state }: Run, except?: string): void {
  const job = checkoutJob(state);
  if (job && job.plan.path !== except) throw new UserError('tree', openJobProblem(job));
}

/**
 * The isolated jobs that earlier runs left open on this plan and that are not `running` again, by their unit's id.
 * One whose unit the user has closed is given up, and its work kept under a ref.
 */
export async function isolatedLeftOpen(run: Run, plan: Plan, running: string[]): Promise<Map<string, JobId>> {
  const left = new Map<string, JobId>();
  for (const job of isolatedJobs(run.state)) {
    // A running job's unit is closed in the plan a moment before the job is.
    if (job.plan.path !== plan.path || running.some((id) => job.units.has(id))) continue;
    if (!isSameKind(job, plan)) continue;
    const [unit] = unitsLeft(job, plan);
    if (unit) left.set(unit.id, job.id);
    else await closeKeepingWork(run, job, [...job.units.keys()], 'closed');
  }
  return left;
}

/** The work on these units cannot be judged in the checkout while it is in a workspace. */
export function refuseIfIsolated({ state }: Run, plan: Plan, units: Unit[]): void {
  const job = isolatedJobs(state).find(
    (one) => one.plan.path === plan.path && units.some(({ id }) => one.units.has(id)),
  );
  if (job) throw new UserError('tree', openJobProblem(job));
}
