import type { Workflow } from '../../engine/index.ts';
import {
  confirmEdits,
  coordinate,
  Halt,
  installIfStale,
  jobSpec,
  leftOpen,
  prepareAgents,
  type Run,
  recoverPlan,
  refuseDirty,
  refuseIfOpen,
  requireCommittable,
  runBaseline,
  stillParked,
  tripsBreaker,
  uncommitted,
} from '../../engine/index.ts';
import type { Ending } from '../../model/endings.ts';
import type { JobSpec } from '../../model/job.ts';
import type { Unit } from '../../model/unit.ts';
import type { TaskSource } from '../../plans/tasks/source.ts';
import type { QueueOptions } from './options.ts';
import { orderOf, queueSchedule } from './order.ts';
import { queueRules } from './policy.ts';
import { QueueProgress } from './report.ts';

/** Works through a task list, one task at a time, and reports at every ending. */
export async function runQueue(run: Run, source: TaskSource, options: QueueOptions): Promise<Ending> {
  refuseIfOpen(run, source.path);
  recoverPlan(run, source);
  const plan = source.read();
  if (run.state.jobs.size === 0) {
    await requireCommittable(run.tree.repo);
    refuseDirty(await uncommitted(run));
  }
  const progress = new QueueProgress(
    run,
    options.retryParked ? new Map() : await stillParked(run.state, run.tree.repo, plan),
  );
  const schedule = queueSchedule(run.project, plan, progress.isParked, options);
  if (schedule.waves.length > 0)
    prepareAgents(
      run,
      options.steps.map(({ role }) => role),
    );
  run.emit({ type: 'plan.scheduled', schedule });
  try {
    return await coordinate(run, queueWorkflow(run, source, progress, options));
  } catch (error) {
    if (!(error instanceof Halt) || error.ending.kind !== 'stopped') throw error;
    return { ...error.ending, anyParked: progress.parked(plan).length > 0 };
  } finally {
    progress.report(source, plan);
  }
}

function queueWorkflow(run: Run, source: TaskSource, progress: QueueProgress, options: QueueOptions): Workflow {
  const outcomes: ('passed' | 'parked')[] = [];
  return {
    async next() {
      const plan = source.read();
      const specOf = (unit: Unit): JobSpec => jobSpec(run, source, plan, [unit], queueRules(run, unit, options));
      const left = await leftOpen(run, plan, true);
      if (left) return [{ ...specOf(left.units[0] as Unit), resumes: left.id }];

      const { ready, waiting } = orderOf(plan, progress.isParked);
      const [task] = ready;
      const parked = progress.parked(plan);
      if (!task || outcomes.length === options.max) {
        if (parked.length > 0) return { kind: 'parked', parked };
        if (task) return { kind: 'max-reached', max: outcomes.length };
        if (waiting.length > 0) return { kind: 'waiting', units: waiting.map(({ unit }) => unit.id) };
        return { kind: outcomes.length > 0 ? 'done' : 'nothing-open' };
      }
      const breaker = options.maxConsecutiveFailures;
      if (tripsBreaker(outcomes, breaker)) return { kind: 'parked', parked, breaker };

      await installIfStale(run);
      await confirmEdits(run, plan, [task]);
      const checks = run.state.jobsStarted === 0 ? await runBaseline(run) : [];
      if (checks.length > 0) return { kind: 'red-baseline', checks };
      refuseDirty(await uncommitted(run));
      // The tree is clean, so even a task that the list shows as begun starts from here.
      return [{ ...specOf(task), base: (await run.tree.openBase()).base }];
    },

    ended({ job, outcome }) {
      progress.ended(job, outcome);
      if (outcome.kind !== 'passed' && outcome.kind !== 'parked') throw new Halt(outcome);
      outcomes.push(outcome.kind);
    },
  };
}
