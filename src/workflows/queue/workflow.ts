import type { EndedJob, Run, Workflow } from '../../engine/index.ts';
import {
  confirmEdits,
  depthIn,
  Halt,
  installIfStale,
  isolatedLeftOpen,
  jobSpec,
  leftOpen,
  refuseDirty,
  runBaseline,
  tripsBreaker,
  uncommitted,
  unitsToStart,
} from '../../engine/index.ts';
import type { Ending } from '../../model/endings.ts';
import type { JobId, JobSpec } from '../../model/job.ts';
import { needsPerson, wasSkipped } from '../../model/records.ts';
import type { Plan, Unit } from '../../model/unit.ts';
import type { TaskSource } from '../../plans/tasks/source.ts';
import { redTestsIn } from '../../state/red-tests.ts';
import type { QueueOptions } from './options.ts';
import { type Order, taskGraph } from './order.ts';
import { queueRules } from './policy.ts';
import type { QueueProgress } from './report.ts';

/** Takes the tasks of a list one at a time in the checkout, or as a graph of isolated jobs. */
export class QueueWorkflow implements Workflow {
  private readonly run: Run;
  private readonly source: TaskSource;
  private readonly progress: QueueProgress;
  private readonly options: QueueOptions;
  /** The tasks by depth, as they were announced. */
  private readonly waves: string[][];
  private readonly outcomes: ('passed' | 'parked' | 'for-you')[] = [];

  constructor(run: Run, source: TaskSource, progress: QueueProgress, options: QueueOptions, waves: string[][]) {
    this.run = run;
    this.source = source;
    this.progress = progress;
    this.options = options;
    this.waves = waves;
  }

  async next(running: JobSpec[]): Promise<JobSpec[] | Ending> {
    const { run, options, outcomes } = this;
    const plan = this.source.read();
    const left = await leftOpen(run, plan, !options.isolate);
    if (left) return [{ ...this.specOf(plan, left.units[0] as Unit), resumes: left.id }];

    const busy = running.flatMap(({ units }) => units);
    const busyIds = busy.map(({ id }) => id);
    const begun = await isolatedLeftOpen(run, plan, busyIds);
    const order = this.progress.order(plan);
    const resumable = plan.units.filter(({ id }) => begun.has(id));
    const fresh = order.ready.filter(({ id }) => !begun.has(id) && !busyIds.includes(id));
    const ending = this.ending(plan, order, resumable.length + fresh.length);
    // The run ends only when those under way have: one that passes resets the breaker.
    if (ending) return busy.length > 0 ? [] : this.unlessTestsRed(plan, ending);
    // Without --isolate, the isolated jobs that are open are finished, and then the tasks run in the checkout.
    if (!options.isolate && resumable.length + busy.length === 0) return this.nextInPlace(plan, fresh[0] as Unit);
    const tasks = [...busy, ...resumable, ...(options.isolate ? fresh : [])];
    return this.nextIsolated(plan, tasks.slice(0, (options.max ?? Infinity) - outcomes.length), busyIds, begun);
  }

  ended({ job, outcome }: EndedJob): void {
    this.progress.ended(job, outcome);
    if (outcome.kind !== 'passed' && outcome.kind !== 'parked') throw new Halt(outcome);
    const cause = job.state.parking?.parked.cause;
    if (wasSkipped(cause)) return;
    this.outcomes.push(cause && needsPerson(cause) ? 'for-you' : outcome.kind);
  }

  /** How the run ends, if no further task is to start. `left` counts the tasks that could. */
  private ending(plan: Plan, { waiting }: Order, left: number): Ending | null {
    const { outcomes, options } = this;
    const parked = this.progress.parked(plan);
    if (left === 0 || outcomes.length === options.max) {
      if (parked.length > 0) return { kind: 'parked', parked };
      const blocked = this.progress.forYou(plan).filter(({ status }) => status === 'blocked');
      if (blocked.length > 0)
        return {
          kind: 'blocked',
          tasks: blocked.map(({ unit, title, reason }) => ({ unit, n: 1, text: title, reason })),
        };
      if (left > 0) return { kind: 'max-reached', max: outcomes.length };
      const skipped = this.progress.skipped(plan);
      if (skipped.length > 0) return { kind: 'skipped', units: skipped };
      if (waiting.length > 0) return { kind: 'waiting', units: waiting.map(({ unit }) => unit.id) };
      return { kind: this.run.state.jobsStarted > 0 ? 'done' : 'nothing-open' };
    }
    const breaker = options.maxConsecutiveFailures;
    const judged = outcomes.filter((outcome) => outcome !== 'for-you');
    return tripsBreaker(judged, breaker) ? { kind: 'parked', parked, breaker } : null;
  }

  /** A test-first task's tests must pass by the end of its phase. */
  private async unlessTestsRed(plan: Plan, ending: Ending): Promise<Ending> {
    const { run } = this;
    const overdue = (): string[] => redTestsIn(run.state, plan).flatMap(({ test, due }) => (due ? test : []));
    // The user may have mended them since the last run.
    if (run.state.jobsStarted === 0 && overdue().length > 0) await runBaseline(run, this.options.isolate);
    const tests = overdue();
    return tests.length > 0 && ending.kind !== 'parked' ? { kind: 'tests-red', tests } : ending;
  }

  private async nextInPlace(plan: Plan, task: Unit): Promise<JobSpec[]> {
    const { run } = this;
    await installIfStale(run);
    await confirmEdits(run, plan, [task]);
    if (run.state.jobsStarted === 0) await this.requireGreen();
    refuseDirty(await uncommitted(run));
    // The tree is clean, so even a task that the list shows as begun starts from here.
    return [{ ...this.specOf(plan, task), base: (await run.tree.openBase()).base }];
  }

  /** `tasks` are those that this run has yet to finish, and `begun` the open jobs of earlier runs. */
  private async nextIsolated(
    plan: Plan,
    tasks: Unit[],
    running: string[],
    begun: Map<string, JobId>,
  ): Promise<JobSpec[]> {
    const { run, options } = this;
    const slots = { parallel: options.parallel, running, begun: [...begun.keys()] };
    const starting = unitsToStart(taskGraph(plan, tasks, options), slots);
    const fresh = starting.filter(({ id }) => !begun.has(id));
    await confirmEdits(run, plan, fresh);
    if (run.state.jobsStarted + running.length + begun.size === 0) await this.requireGreen();
    return starting.map((task) => ({
      ...this.specOf(plan, task, { depth: depthIn(this.waves, task) }),
      resumes: begun.get(task.id),
    }));
  }

  private async requireGreen(): Promise<void> {
    const checks = await runBaseline(this.run, this.options.isolate);
    if (checks.length > 0 && !this.options.allowRed) throw new Halt({ kind: 'red-baseline', checks });
  }

  private specOf(plan: Plan, task: Unit, isolated?: JobSpec['isolated']): JobSpec {
    const { run, source, options } = this;
    return jobSpec(run, source, plan, [task], { ...queueRules(run, task, options), isolated });
  }
}
