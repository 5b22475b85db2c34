import type { Finding } from '../../../model/records.ts';
import { unitState } from '../../../model/unit.ts';
import { type PlanSource, readablePlan } from '../../../plans/source.ts';
import { type JobState, wasKilled } from '../../../state/job-state.ts';
import { checkoutJob } from '../../../state/state.ts';
import type { Job } from '../../job.ts';
import { forJob, type Run } from '../../run.ts';
import { followUserCommits } from '../../user-work/commits.ts';
import type { Guard } from '../guard.ts';
import { type GuardContext, guardPlan, guardSealed, guardSettings } from './guarded-files.ts';
import { guardWholePlan } from './whole-plan.ts';

/** The plan, the config and the prompt overrides decide what counts as done, so no agent may change them. */
export const planGuard: Guard = {
  begin: (_, work) => work && { end: () => restoreGuarded(work.job, [...work.job.state.units.keys()]) },
};

/** Puts back the settings, and the plan by the guard that suits its format. What the user has committed stays. */
export async function restoreGuarded({ run, state: job, source }: Job, ownUnits: string[]): Promise<Finding[]> {
  await followUserCommits(run, job);
  const context = guardContext(run, job);
  const findings = [...guardSettings(context), ...guardOf(source)(context, source, ownUnits)];
  putBackCommittedMarks(run, job, source);
  return findings;
}

/**
 * After a kill, restores the config and the prompt overrides, and returns whether any had changed.
 * It must come before the config is read, and so before there is a Run.
 */
export async function recoverSettings(
  context: Pick<Run, 'id' | 'tree' | 'store' | 'emit' | 'state'>,
): Promise<boolean> {
  const job = checkoutJob(context.state);
  if (!job || !wasKilled(job)) return false;
  await followUserCommits(context, job);
  return guardSettings(guardContext(context, job)).length > 0;
}

/** After a kill, undoes what the broken call did to the plan. It must come before the plan is read. */
export function recoverPlan(run: Run, source: PlanSource): void {
  const job = checkoutJob(run.state);
  if (job?.plan.path !== source.path || job.parking) return;
  // A task that its worker closed is not done until it is verified, so it is opened again after any kind of stop.
  const isClosed = (): boolean =>
    !readablePlan(source)?.units.some((unit) => job.units.has(unit.id) && unitState(unit) === 'open');
  if (!wasKilled(job) && !(source.closedByAgent && isClosed())) return;
  guardOf(source)(guardContext(run, job), neverClosedByAgent(source), [...job.units.keys()]);
  putBackCommittedMarks(run, job, source);
}

/** A commit that the user made while an implementer was at work may hold its ticks. The marks go back, and other edits stay. */
function putBackCommittedMarks(run: Run, job: JobState, source: PlanSource): void {
  const { base, guarded, marksFrom } = job;
  if (!marksFrom || source.sealed) return;
  run.emit({ type: 'wave.followed', job: job.id, base, guarded: { ...guarded, ...marksFrom } });
  guardOf(source)(guardContext(run, job), neverClosedByAgent(source), []);
}

function neverClosedByAgent(source: PlanSource): PlanSource {
  return Object.create(source, { closedByAgent: { value: false } });
}

function guardOf(source: PlanSource): typeof guardPlan {
  if (source.sealed) return guardSealed;
  return source.reconcile ? guardPlan : guardWholePlan;
}

function guardContext(run: Pick<Run, 'tree' | 'store' | 'emit'>, job: JobState): GuardContext {
  return { store: run.store, emit: forJob(run, job.id).emit, treeRoot: run.tree.root, job };
}
