import { runBaseline } from '../../engine/baseline.ts';
import { prepareAgents } from '../../engine/budget.ts';
import { recoverPlan } from '../../engine/guard-wave.ts';
import { confirmEdits, refuseIfOpen } from '../../engine/open.ts';
import { unitsOf, type Wave } from '../../engine/policy.ts';
import { Halt, type Run } from '../../engine/run.ts';
import { tripsBreaker } from '../../engine/step.ts';
import { takeUpWave } from '../../engine/take-up.ts';
import { refuseDirty, requireCommittable, stillParked, uncommitted } from '../../engine/tidy.ts';
import { runWave } from '../../engine/wave.ts';
import type { Ending } from '../../journal/endings.ts';
import type { TaskSource } from '../../plans/tasks/source.ts';
import type { Plan, Unit } from '../../plans/unit.ts';
import { trailerOf } from '../../project/trailer.ts';
import type { QueueOptions } from './options.ts';
import { orderOf, queueSchedule } from './order.ts';
import { queuePolicy } from './policy.ts';
import { Night } from './report.ts';

/** Works through a task list, one task at a time, and reports at every ending. */
export async function runQueue(run: Run, source: TaskSource, options: QueueOptions): Promise<Ending> {
  if (run.state.wave?.plan.path !== source.path) refuseIfOpen(run);
  recoverPlan(run, source);
  const plan = source.read();
  if (!run.state.wave) {
    await requireCommittable(run.tree.repo);
    refuseDirty(await uncommitted(run));
  }
  const night = new Night(run, options.retryParked ? new Map() : await stillParked(run.state, run.tree.repo, plan));
  const schedule = queueSchedule(run.project, plan, night.isParked, options);
  if (schedule.waves.length > 0)
    prepareAgents(
      run,
      options.steps.map(({ role }) => role),
    );
  run.emit({ type: 'plan.scheduled', schedule });
  try {
    return await work(run, source, night, { ...options, trailer: trailerOf(run.project) });
  } catch (error) {
    if (!(error instanceof Halt) || error.ending.kind !== 'stopped') throw error;
    return { ...error.ending, anyParked: night.parked(plan).length > 0 };
  } finally {
    night.report(source, plan);
  }
}

type Options = Parameters<typeof queuePolicy>[3];

async function work(run: Run, source: TaskSource, night: Night, options: Options): Promise<Ending> {
  const outcomes: ('passed' | 'parked')[] = [];
  for (;;) {
    const plan = source.read();
    const { ready, waiting } = orderOf(plan, night.isParked);
    const parked = night.parked(plan);
    const isOver = !run.state.wave && (ready.length === 0 || outcomes.length === options.max);
    if (isOver && parked.length > 0) return { kind: 'parked', parked };
    if (isOver && ready.length > 0) return { kind: 'max-reached', max: outcomes.length };
    if (isOver && waiting.length > 0) return { kind: 'waiting', units: waiting.map(({ unit }) => unit.id) };
    if (isOver) return { kind: outcomes.length > 0 ? 'done' : 'nothing-open' };
    if (tripsBreaker(outcomes, options.maxConsecutiveFailures))
      return { kind: 'parked', parked, breaker: options.maxConsecutiveFailures };

    const wave = await takeUp(run, source, plan, ready[0], options);
    if (!wave) continue;
    const [unit] = unitsOf(wave) as [Unit];
    const outcome = await runWave(wave).finally(() => night.tried(unit, wave.state));
    if (outcome.kind !== 'passed' && outcome.kind !== 'parked') return outcome;
    if (outcome.kind === 'passed') night.completed(unit, wave.state);
    outcomes.push(outcome.kind);
  }
}

/** The task that an earlier run left open, else the next one. Null if the user has closed the open one meanwhile. */
async function takeUp(
  run: Run,
  source: TaskSource,
  plan: Plan,
  task: Unit | undefined,
  options: Options,
): Promise<Wave | null> {
  const wasOpen = run.state.wave !== null;
  return takeUpWave(run, queuePolicy(run, source, plan, options), plan, {
    commits: true,
    async next() {
      if (wasOpen || !task) return null;
      await confirmEdits(run, plan, [task]);
      if (run.state.waves === 0) {
        const checks = await runBaseline(run);
        if (checks.length > 0) throw new Halt({ kind: 'red-baseline', checks });
      }
      refuseDirty(await uncommitted(run));
      return { units: [task], base: (await run.tree.openBase()).base };
    },
  });
}
