import { unknownUnitAgents } from '../../agents/unit-agents.ts';
import { buildGraph, describeGraph, planWaves } from '../../engine/index.ts';
import type { PlanRef, Schedule } from '../../model/plan-reports.ts';
import type { Problem } from '../../model/problem.ts';
import { type Plan, planRef, type Unit, unitJson, unitState } from '../../model/unit.ts';
import { lintPlan } from '../../plans/formats.ts';
import { dependencyName, outsideDependency } from '../../plans/phase/outside.ts';
import { projectChecks } from '../../project/checks.ts';
import type { Project } from '../../project/project.ts';
import { checkoutJob, isolatedUnits, type State } from '../../state/state.ts';
import { UserError } from '../../system/errors.ts';
import type { Env } from '../../system/process/spec.ts';
import type { PhaseOptions } from './options.ts';
import { missingPrograms } from './programs.ts';
import { routePlan } from './routing.ts';
import { type Selection, selectedUnits, sprintTarget } from './selection.ts';

export interface PhaseSchedule {
  schedule: Schedule;
  /** Dependencies that are neither finished nor part of the run. */
  unfinished: Problem[];
  /** The units that have them. */
  unready: string[];
}

/** What a run of these phases would do, in order. Reads the plans and writes nothing. */
export function schedulePhases(
  project: Project,
  selections: Selection[],
  options: PhaseOptions,
  env?: Env,
): PhaseSchedule[] {
  const willBeDone = new Set<string>();
  return selections.map((selection) => {
    const plan = selection.source.read();
    const open = openUnits(selection, plan);
    const unknown = unknownUnitAgents(plan.path, open, project.config);
    if (unknown.length > 0) throw new UserError('plan', unknown);
    for (const unit of open) willBeDone.add(unit.id);
    const unfinished = unfinishedDependencies(project, selection.phase, plan, open, willBeDone);
    if (options.ignoreDeps)
      for (const problem of unfinished) problem.hint = 'It starts all the same, as --ignore-deps asks.';
    const left = plan.units.filter((unit) => !open.includes(unit));
    if (!left.some(isOpen)) willBeDone.add(`Phase ${selection.phase}`);
    const { routing, steps, warnings } = routePlan(project, plan, open, options);
    const checks = projectChecks(project, options.check);
    const commands = open.flatMap((unit) => [
      ...(unit.checks.length > 0 ? unit.checks : checks).map(({ command }) => command),
      project.config.suite ?? '',
    ]);
    const schedule: Schedule = {
      plan: phaseRef(selection, plan),
      units: plan.units.map((unit) => unitJson(unit)),
      ...wavesOf(
        plan,
        open.map((unit) => unit.id),
        options,
      ),
      ...(options.isolate && { isolated: { parallel: options.parallel } }),
      ...(options.onWorkers && { onWorkers: true }),
      skipped: left.map((unit) => {
        const state = unitState(unit);
        return { unit: unit.id, reason: state === 'open' ? 'not-selected' : state };
      }),
      checks,
      suite: project.config.suite,
      steps,
      routing,
      leftOut: plan.leftOut,
      warnings: [
        ...lintPlan(plan, project),
        ...unfinished,
        ...warnings,
        ...(options.onWorkers ? [] : missingPrograms(commands, env)),
      ],
    };
    const unready = open.filter((unit) => unfinished.some(({ line }) => line === unit.line)).map((unit) => unit.id);
    return { schedule, unfinished, unready };
  });
}

function wavesOf(
  plan: Plan,
  selected: string[],
  { parallel, isolate }: PhaseOptions,
): Pick<Schedule, 'waves' | 'waits'> {
  if (!isolate) return planWaves(plan.units, { selected, parallel });
  const ids = new Set(selected);
  return describeGraph(buildGraph(plan.units.filter(({ id }) => ids.has(id))), parallel);
}

/** The schedule without the units that are parked, or wait for one that cannot run. */
export function withoutHeld(
  schedule: Schedule,
  plan: Plan,
  held: { parked: string[]; all: Set<string> },
  options: PhaseOptions,
): Schedule {
  const planned = schedule.waves.flat();
  const out = planned.filter((id) => held.all.has(id));
  if (out.length === 0) return schedule;
  return {
    ...schedule,
    ...wavesOf(
      plan,
      planned.filter((id) => !held.all.has(id)),
      options,
    ),
    skipped: [
      ...schedule.skipped,
      ...out.map((unit) => ({ unit, reason: held.parked.includes(unit) ? ('parked' as const) : ('waiting' as const) })),
    ],
  };
}

/** The schedule with what an earlier run left open: a wave in first place, if all of it is selected, and isolated jobs. */
export function withOpenJobs(given: Schedule, plan: Plan, state: State, options: PhaseOptions): Schedule {
  const planned = given.waves.flat();
  const resumed = isolatedUnits(state, plan.path).filter((id) => planned.includes(id));
  const schedule = resumed.length > 0 ? { ...given, resumed } : given;
  const open = checkoutJob(state);
  const first =
    open?.plan.path === plan.path
      ? plan.units.filter((unit) => open.units.has(unit.id) && isOpen(unit)).map(({ id }) => id)
      : [];
  if (first.length === 0 || !first.every((id) => planned.includes(id))) return schedule;
  const rest = wavesOf(
    plan,
    planned.filter((id) => !first.includes(id)),
    options,
  );
  return { ...schedule, waves: [first, ...rest.waves], waits: rest.waits };
}

export function openUnits(selection: Selection, plan: Plan): Unit[] {
  return selectedUnits(selection, plan).filter(isOpen);
}

export function isOpen(unit: Unit): boolean {
  return unitState(unit) === 'open';
}

export function phaseRef({ phase }: Selection, plan: Plan): PlanRef {
  return { ...planRef(plan), phase };
}

function unfinishedDependencies(
  project: Project,
  phase: number,
  plan: Plan,
  open: Unit[],
  willBeDone: Set<string>,
): Problem[] {
  const byId = new Map(plan.units.map((unit) => [unit.id, unit]));
  const isUnfinished = (id: string): boolean => {
    const local = byId.get(id);
    return local ? isOpen(local) : outsideDependency(project.workspaceRoot, id) === 'unfinished';
  };
  return open.flatMap((unit) =>
    unit.dependsOn
      .filter((id) => !willBeDone.has(id) && isUnfinished(id))
      .map((id) => ({
        file: plan.path,
        line: unit.line,
        message: `Sprint ${unit.id} depends on ${dependencyName(id)}, which is not finished.`,
        hint: `Run \`phase-run ${byId.has(id) ? sprintTarget(phase, id) : id.replace('Phase ', '')}\` first, or add --ignore-deps.`,
      })),
  );
}

export function refuseUnfinished(schedules: PhaseSchedule[], options: PhaseOptions): void {
  const unfinished = schedules.flatMap((item) => item.unfinished);
  if (unfinished.length > 0 && !options.ignoreDeps) throw new UserError('plan', unfinished);
}
