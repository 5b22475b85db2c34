import type { Schedule } from '../../model/plan-reports.ts';
import type { Problem } from '../../model/problem.ts';
import type { Plan, Unit } from '../../model/unit.ts';
import type { Project } from '../../project/project.ts';
import { routeUnit } from '../../project/skills-routing.ts';
import { unique } from '../../system/text.ts';
import type { PhaseOptions } from './options.ts';

/** What each open unit is given, the steps that apply to them, and a warning for each named skill that is missing. */
export function routePlan(
  project: Project,
  plan: Plan,
  open: Unit[],
  options: PhaseOptions,
): Required<Pick<Schedule, 'routing' | 'steps' | 'warnings'>> {
  const routing = Object.fromEntries(open.map((unit) => [unit.id, routeUnit(project, unit, options.skills)]));
  const missing = unique(Object.values(routing).flatMap((route) => route.missing));
  const warnings = missing.map((name): Problem => {
    const unit = open.find(({ ui }) => ui.skills.includes(name));
    return {
      ...(unit && { file: plan.path, line: unit.line }),
      message: `The skill "${name}" is not installed.`,
      hint: `The run goes on without it. It would be .claude/skills/${name}/SKILL.md, or the same under .agents, in the project or your home folder.`,
    };
  });
  const hasUi = open.some((unit) => unit.ui.enabled);
  return { routing, warnings, steps: options.steps.filter(({ role }) => role !== 'wave-test' || hasUi) };
}
