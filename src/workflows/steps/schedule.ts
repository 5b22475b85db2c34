import type { Schedule } from '../../model/plan-reports.ts';
import { type Plan, planRef, type Unit, unitJson, unitState } from '../../model/unit.ts';
import { ACCEPTANCE } from '../../plans/steps/step-plan.ts';
import { projectChecks } from '../../project/checks.ts';
import type { Project } from '../../project/project.ts';

export interface StepsOptions {
  continue: boolean;
  finalize: boolean;
  commit: boolean;
  allowRed: boolean;
  check?: string;
  steps: Schedule['steps'];
}

export function openPhases(plan: Plan): Unit[] {
  return plan.units.filter((unit) => unitState(unit) === 'open');
}

/** Every phase that is left, though a run stops after each unless it is told to go on; and then the acceptance. */
export function stepsSchedule(project: Project, plan: Plan, completed: boolean, options: StepsOptions): Schedule {
  const open = openPhases(plan);
  const phases = options.finalize ? [] : open;
  const accepts = options.finalize ? open.length === 0 : open.length > 0 || !completed;
  return {
    plan: planRef(plan),
    units: plan.units.map((unit) => unitJson(unit)),
    waves: [...phases.map(({ id }) => [id]), ...(accepts ? [[ACCEPTANCE]] : [])],
    waits: {},
    skipped: plan.units
      .filter((unit) => unit.id !== ACCEPTANCE && !phases.includes(unit))
      .map((unit) => ({ unit: unit.id, reason: open.includes(unit) ? 'not-selected' : 'complete' })),
    checks: projectChecks(project, options.check),
    suite: project.config.suite,
    steps: options.steps,
    leftOut: plan.leftOut,
    warnings: plan.warnings,
    stopsAfter: options.continue || phases.length < 2 ? undefined : phases[0]?.id,
  };
}
