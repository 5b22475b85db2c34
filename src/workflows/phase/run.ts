import { runBaseline } from '../../engine/baseline.ts';
import { prepareAgents } from '../../engine/budget.ts';
import { confirmEdits, openWave, recoverPlan, refuseIfOpen, resumeWave } from '../../engine/open.ts';
import type { Wave } from '../../engine/policy.ts';
import { Halt, type Run } from '../../engine/run.ts';
import { runWave } from '../../engine/wave.ts';
import { dependentsOf, planWaves } from '../../engine/waves.ts';
import type { Ending } from '../../journal/endings.ts';
import type { Plan } from '../../plans/unit.ts';
import { UserError } from '../../system/errors.ts';
import { settleBlockers } from './blockers.ts';
import { checkpoint } from './checkpoint.ts';
import type { PhaseOptions } from './options.ts';
import { phasePolicy } from './policy.ts';
import { openUnits, type PhaseSchedule, schedulePhases } from './schedule.ts';
import { type Selection, select, selectedUnits } from './selection.ts';

/** Builds the selected phases in order, and goes on to the next one on a yes. */
export async function runPhases(run: Run, selections: Selection[], options: PhaseOptions): Promise<Ending> {
  for (const { source } of selections) recoverPlan(run, source);
  refuseUnfinished(schedulePhases(run.project, selections, options), options);
  const queue = [...selections];
  for (const selection of queue) {
    const skipped = await runPhase(run, selection, options).catch((error: unknown) => {
      if (error instanceof Halt) checkpoint(run, selection);
      throw error;
    });
    const next = checkpoint(run, selection);
    if (skipped.length > 0) return { kind: 'skipped', units: skipped };
    if (!next || selection !== queue.at(-1)) continue;
    const { phase, title } = next;
    if (options.continue || (run.state.waves > 0 && (await run.ask({ kind: 'next-phase', phase, title })) === 'go')) {
      queue.push(...select(run.project.workspaceRoot, [String(phase)]));
    }
  }
  return { kind: run.state.waves > 0 ? 'done' : 'nothing-open' };
}

export function refuseUnfinished(schedules: PhaseSchedule[], options: PhaseOptions): void {
  const unfinished = schedules.flatMap((item) => item.unfinished);
  if (unfinished.length > 0 && !options.ignoreDeps) throw new UserError('plan', unfinished);
}

/** Runs waves until nothing selected is open. Returns the units that the user skipped. */
async function runPhase(run: Run, selection: Selection, options: PhaseOptions): Promise<string[]> {
  recoverPlan(run, selection.source);
  const schedules = schedulePhases(run.project, [selection], options);
  refuseUnfinished(schedules, options);
  for (const { schedule } of schedules) {
    if (schedule.waves.length > 0)
      prepareAgents(
        run,
        schedule.steps.map(({ role }) => role),
      );
    run.emit({ type: 'plan.scheduled', schedule });
  }
  const skipped: string[] = [];
  for (;;) {
    const wave = await nextWave(run, selection, selection.source.read(), skipped, options);
    if (!wave) return skipped;
    const ids = [...wave.state.units.keys()];
    const outcome = await runWave(wave);
    if (outcome.kind === 'parked') continue;
    if (outcome.kind !== 'passed') throw new Halt(outcome);
    const dropped = ids.filter((id) => !wave.state.units.has(id));
    if (dropped.length > 0) skipped.push(...dropped, ...dependentsOf(wave.plan.units, dropped));
    await settleBlockers(run, selection.source, outcome.marks, options);
  }
}

async function nextWave(
  run: Run,
  selection: Selection,
  plan: Plan,
  skipped: string[],
  options: PhaseOptions,
): Promise<Wave | null> {
  const policy = phasePolicy(run, selection, plan, options);
  const open = run.state.wave;
  if (open?.plan.path === plan.path) {
    const chosen = selectedUnits(selection, plan);
    if (plan.units.some((unit) => open.units.has(unit.id) && !chosen.includes(unit))) refuseIfOpen(run);
    const resumed = await resumeWave(run, policy, plan, open);
    if (resumed) return resumed;
  }
  const selected = openUnits(selection, plan)
    .map((unit) => unit.id)
    .filter((id) => !skipped.includes(id));
  const [ids] = planWaves(plan.units, { selected, parallel: options.parallel }).waves;
  if (!ids) return null;
  refuseIfOpen(run);
  const units = plan.units.filter((unit) => ids.includes(unit.id));
  await confirmEdits(run, plan, units);
  if (run.state.waves === 0) await checkBaseline(run, options);
  return openWave(run, policy, plan, units);
}

/** A red baseline would burn every attempt. */
async function checkBaseline(run: Run, options: PhaseOptions): Promise<void> {
  const checks = await runBaseline(run);
  if (checks.length === 0 || options.allowRed) return;
  if ((await run.ask({ kind: 'red-baseline', checks })) === 'stop') throw new Halt({ kind: 'red-baseline', checks });
}
