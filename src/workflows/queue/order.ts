import { buildGraph, describeGraph, type Graph } from '../../engine/index.ts';
import type { Schedule } from '../../model/plan-reports.ts';
import type { Problem } from '../../model/problem.ts';
import { type Plan, planRef, type Unit, unitJson, unitState } from '../../model/unit.ts';
import { projectChecks } from '../../project/checks.ts';
import type { Project } from '../../project/project.ts';
import type { QueueOptions } from './options.ts';

export interface Order {
  /** In the order in which they would run, if each one passed. */
  ready: Unit[];
  /** Open tasks that cannot run, each with the unfinished tasks that it depends on. */
  waiting: { unit: Unit; on: string[] }[];
}

/** Always the first open task whose dependencies are done. A dependency that is no longer in the list was archived. */
export function orderOf(plan: Plan, isParked: (id: string) => boolean): Order {
  const open = plan.units.filter((unit) => unitState(unit) === 'open');
  const unfinished = new Set([...open.map((unit) => unit.id), ...(plan.onHold ?? [])]);
  const waitsFor = (unit: Unit): string[] => unit.dependsOn.filter((id) => unfinished.has(id));
  const pending = open.filter(({ id }) => !isParked(id) && (plan.active?.includes(id) ?? true));
  const ready: Unit[] = [];
  for (;;) {
    const at = pending.findIndex((unit) => waitsFor(unit).length === 0);
    if (at < 0) return { ready, waiting: pending.map((unit) => ({ unit, on: waitsFor(unit) })) };
    const [unit] = pending.splice(at, 1) as [Unit];
    ready.push(unit);
    unfinished.delete(unit.id);
  }
}

/** The graph of these tasks, which are in the order of `orderOf`. One at a time, that is the order in which they run. */
export function taskGraph(plan: Plan, tasks: Unit[], { parallel }: QueueOptions): Graph {
  if (parallel === 1)
    return buildGraph(
      tasks,
      tasks.map(({ id }) => [id]),
    );
  const positions = new Map(plan.units.map(({ id }, at) => [id, at]));
  // A running task that has just been archived is no longer in the list.
  const position = ({ id }: Unit): number => positions.get(id) ?? -1;
  return buildGraph(
    tasks.toSorted((a, b) => position(a) - position(b)),
    plan.stages,
  );
}

const CLOSED_BY_AGENT: Problem = {
  message: 'queue.close: agent does not apply to isolated tasks, so work-phase closes each task itself.',
  hint: 'Add --no-isolate to have the agent close them.',
};

export function queueSchedule(
  project: Project,
  plan: Plan,
  isParked: (id: string) => boolean,
  options: QueueOptions,
): Schedule {
  const { ready, waiting } = orderOf(plan, isParked);
  const chosen = ready.slice(0, options.max);
  const reason = (unit: Unit): Schedule['skipped'][number]['reason'] => {
    const state = unitState(unit);
    if (state !== 'open') return state;
    return isParked(unit.id) ? 'parked' : waiting.some((one) => one.unit === unit) ? 'waiting' : 'not-selected';
  };
  const needs = (unit: Unit): string[] => unit.dependsOn.filter((id) => chosen.some((other) => other.id === id));
  return {
    plan: planRef(plan),
    units: plan.units.map((unit) => unitJson(unit)),
    waves: chosen.map((unit) => [unit.id]),
    waits: Object.fromEntries(
      chosen.filter((unit) => needs(unit).length > 0).map((unit) => [unit.id, { kind: 'dependency', on: needs(unit) }]),
    ),
    ...(options.parallel > 1 && describeGraph(taskGraph(plan, chosen, options), options.parallel)),
    ...(options.isolate && { isolated: { parallel: options.parallel } }),
    ...(options.onWorkers && { onWorkers: true }),
    skipped: plan.units
      .filter((unit) => !chosen.includes(unit))
      .map((unit) => ({ unit: unit.id, reason: reason(unit) })),
    checks: projectChecks(project, options.check),
    steps: options.steps,
    leftOut: plan.leftOut,
    warnings: [
      ...plan.warnings,
      ...(options.isolate && project.config.queue?.close === 'agent' ? [CLOSED_BY_AGENT] : []),
    ],
  };
}
