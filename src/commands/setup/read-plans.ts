import { unknownUnitAgents } from '../../agents/unit-agents.ts';
import type { Findings, Problem } from '../../model/problem.ts';
import { type Plan, unitState } from '../../model/unit.ts';
import { topRoot } from '../../plans/format.ts';
import { findLookalikes, findPlans, lintPlan, PLAN_FORMATS, sourceFor } from '../../plans/formats.ts';
import { unnumberedFiles } from '../../plans/phase/find.ts';
import type { Project } from '../../project/project.ts';
import { collecting } from '../../system/errors.ts';

export interface ReadPlans extends Findings {
  files: string[];
  /** The plans that could be read. */
  plans: Plan[];
}

/**
 * Reads the given files, or else every plan of the project, and gathers all their problems. Beside a plan that reads,
 * those of a document that nobody named and that may be no plan at all are warnings.
 */
export function readPlans(project: Project, given?: string[]): ReadPlans {
  const errors: Problem[] = [];
  const found = (): string[] => {
    const paths = findPlans(project);
    for (const format of PLAN_FORMATS) collecting(errors, () => format.checkFound?.(project));
    return paths;
  };
  const files = given ?? collecting(errors, found) ?? [];
  const lookalikes = given ? [] : findLookalikes(project);
  const doubts: Problem[] = [];
  const sources = files.flatMap((path) => {
    const problems = lookalikes.includes(path) ? doubts : errors;
    const source = collecting(problems, () => sourceFor(path, topRoot(project)));
    return source ? { source, problems } : [];
  });
  // Several files of one feature are one plan.
  const distinct = new Map(sources.map((one) => [one.source.path, one]));
  const plans = [...distinct.values()].flatMap(
    ({ source, problems }) => collecting(problems, () => source.read()) ?? [],
  );
  for (const { path, units } of plans) {
    const open = units.filter((unit) => unitState(unit) === 'open');
    errors.push(...unknownUnitAgents(path, open, project.config));
  }
  const warnings = plans.flatMap((plan) => lintPlan(plan, project));
  if (!given) warnings.push(...(collecting([], () => unnumberedFiles(project.workspaceRoot)) ?? []));
  (plans.length > 0 ? warnings : errors).push(...doubts);
  return { files, plans, errors, warnings };
}
