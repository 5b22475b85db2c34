import { topRoot } from '../../plans/format.ts';
import { findPlans, lintPlan, PLAN_FORMATS, sourceFor } from '../../plans/formats.ts';
import type { Plan } from '../../plans/unit.ts';
import type { Project } from '../../project/project.ts';
import { collecting, type Problem } from '../../system/errors.ts';

export interface ReadPlans {
  files: string[];
  /** Those that read. */
  plans: Plan[];
  errors: Problem[];
  warnings: Problem[];
}

/** Reads the given files, or else every plan of the project, and gathers all their problems. */
export function readPlans(project: Project, given?: string[]): ReadPlans {
  const errors: Problem[] = [];
  const found = (): string[] => {
    const paths = findPlans(project);
    for (const format of PLAN_FORMATS) collecting(errors, () => format.checkFound?.(project));
    return paths;
  };
  const files = given ?? collecting(errors, found) ?? [];
  const sources = files.flatMap((path) => collecting(errors, () => sourceFor(path, topRoot(project))) ?? []);
  // Several files of one feature are one plan.
  const distinct = new Map(sources.map((source) => [source.path, source]));
  const plans = [...distinct.values()].flatMap((source) => collecting(errors, () => source.read()) ?? []);
  return { files, plans, errors, warnings: plans.flatMap((plan) => lintPlan(plan, project)) };
}
