import {
  coordinate,
  Halt,
  prepareAgents,
  type Run,
  recoverPlan,
  refuseDirty,
  refuseIfOpen,
  requireCommittable,
  stillParked,
  uncommitted,
} from '../../engine/index.ts';
import type { Ending } from '../../model/endings.ts';
import type { TaskSource } from '../../plans/tasks/source.ts';
import { checkoutJob, isolatedUnits } from '../../state/state.ts';
import { requireIsolatable } from '../../workspace/pool/requirements.ts';
import { worktreeWarnings } from '../../workspace/worktree-record.ts';
import type { QueueOptions } from './options.ts';
import { queueSchedule } from './order.ts';
import { QueueProgress } from './report.ts';
import { QueueWorkflow } from './workflow.ts';

/** Works through a task list, and reports at every ending. */
export async function runQueue(run: Run, source: TaskSource, options: QueueOptions): Promise<Ending> {
  refuseIfOpen(run, source.path);
  recoverPlan(run, source);
  const plan = source.read();
  if (options.isolate) await requireIsolatable(run.project, plan.path);
  const resumed = isolatedUnits(run.state, plan.path);
  if (!checkoutJob(run.state)) {
    await requireCommittable(run.tree.repo);
    if (!options.isolate && resumed.length === 0) refuseDirty(await uncommitted(run));
  }
  const progress = new QueueProgress(
    run,
    options.retryParked ? new Map() : await stillParked(run.state, run.tree.repo, plan),
  );
  const schedule = queueSchedule(run.project, plan, progress.isParked, options);
  if (resumed.length > 0) schedule.resumed = resumed;
  if (schedule.waves.length > 0)
    await prepareAgents(
      run,
      options.steps.map(({ role }) => role),
    );
  if (schedule.waves.length > 0) schedule.warnings.push(...worktreeWarnings(run.tree.repo, plan.path));
  run.emit({ type: 'plan.scheduled', schedule });
  try {
    return await coordinate(run, new QueueWorkflow(run, source, progress, options, schedule.waves));
  } catch (error) {
    if (!(error instanceof Halt) || error.ending.kind !== 'stopped') throw error;
    return { ...error.ending, anyParked: progress.parked(plan).length > 0 };
  } finally {
    progress.report(source, plan);
  }
}
