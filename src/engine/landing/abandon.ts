import type { Ending } from '../../model/endings.ts';
import type { ParkRule } from '../../model/job.ts';
import { blankUnit, type Plan, type Unit } from '../../model/unit.ts';
import type { PlanSource } from '../../plans/source.ts';
import type { JobState } from '../../state/job-state.ts';
import { wasKilled } from '../../state/job-state.ts';
import { recoverPlan } from '../guards/plan/guard.ts';
import { leftOpen } from '../job/resume.ts';
import { jobSpec } from '../job/spec.ts';
import { startJob } from '../job/start.ts';
import type { Run } from '../run.ts';
import { forJob } from '../run.ts';
import { snapshotRestoringWipes } from '../user-work/wipes.ts';
import { beginParking, finishParking } from './park.ts';

/** Closes the open job with nothing ticked. Its changes stay in the tree, as the user's own. */
export async function abandonKeeping(host: Run, job: JobState, source: PlanSource): Promise<Ending> {
  const run = forJob(host, job.id);
  recoverPlan(run, source);
  const snapshot = wasKilled(job)
    ? snapshotRestoringWipes(
        run,
        job,
        source.read().units.filter(({ id }) => job.units.has(id)),
      )
    : run.tree.snapshot(job.base);
  // Nothing is removed, so a tree that cannot be captured is no reason to refuse.
  const { tree } = await snapshot.catch(() => ({ tree: job.suspended?.tree ?? job.base.start }));
  await run.tree.pin({ [`${job.id}/last`]: tree }).catch(() => {});
  run.emit({ type: 'wave.closed', outcome: 'abandoned', tree });
  return { kind: 'abandoned', units: [...job.units.keys()] };
}

/** Parks the open job on a branch. Edits that the user has made since it stopped stay in the tree. */
export async function abandonParking(run: Run, open: JobState, source: PlanSource, rule: ParkRule): Promise<Ending> {
  recoverPlan(run, source);
  const units = [...open.units.keys()];
  const plan = { ...source.read(), phase: open.plan.phase };
  const left = open.redo ? { id: open.id, units: redoneUnits(open, plan) } : await leftOpen(run, plan);
  if (!left) return { kind: 'abandoned', units };
  const rules = { workflow: open.workflow, resumes: left.id, gates: [], maxAttempts: 1, onFailure: rule };
  const job = await startJob(run, jobSpec(run, source, plan, left.units, { ...rules, landing: { record: 'none' } }), 1);
  // A killed run may have been parking a part of the job. That is finished first.
  for (;;) {
    if (!open.parking) await beginParking(job, rule, [...open.units.keys()], { kind: 'user' });
    const intent = open.parking as NonNullable<JobState['parking']>;
    if (await finishParking(job)) return { kind: 'abandoned', units, parked: intent.parked, queue: rule.ownsTree };
  }
}

/** The unit of a redo is closed in its plan all along, and may be in the archive. */
function redoneUnits({ units }: JobState, plan: Plan): Unit[] {
  return [...units].map(
    ([id, { digest, title = id }]) =>
      plan.units.find((unit) => unit.id === id) ?? { ...blankUnit(), id, title, digest, text: '', line: 1 },
  );
}
