import type { UnitJson } from '../model/unit.ts';
import { isToDo, unitState } from '../model/unit.ts';
import type { PlanSummary, RunSummary } from '../state/run-summary.ts';

/** The plan's units as the run left them. A feature has no checkpoint, nor has a run that is live or was killed. */
export function unitsAtEnd(plan: PlanSummary, { feature }: RunSummary): UnitJson[] {
  if (plan.checkpoint) return plan.checkpoint.units;
  const isPending = feature?.conclusion?.outcome === 'manual-pending';
  return (plan.schedule?.units ?? []).map((unit) => {
    const wave = plan.jobs.findLast(({ units }) => units.includes(unit.id));
    if (wave?.outcome !== 'passed' || wave.skippedUnits.includes(unit.id)) return unit;
    // A wave that ticks nothing, as a feature's and a task's do, passes as a whole.
    const whole = isPending && unit.id === feature.schedule.id ? 'manual' : 'done';
    const tasks = unit.tasks.map((task) => {
      const mark = wave.marks?.find((one) => one.unit === unit.id && one.n === task.n);
      return { ...task, status: mark?.status ?? (!wave.marks && isToDo(task) ? whole : task.status) };
    });
    return { ...unit, tasks, state: unitState({ tasks }) };
  });
}

/** The unit whose calls a person most likely wants to see: one that was parked, else the last that was worked on. */
export function unitToLookAt({ parked, calls }: RunSummary): string | undefined {
  return Object.keys(parked[0]?.units ?? {})[0] ?? calls.findLast(({ units }) => units.length > 0)?.units[0];
}
