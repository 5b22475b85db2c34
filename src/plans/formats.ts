import { join } from 'node:path';
import type { JobPlan } from '../model/job.ts';
import type { Problem } from '../model/problem.ts';
import type { Plan } from '../model/unit.ts';
import { featureFormat } from './feature/format.ts';
import { CLAIMS, type PlanFormat, type PlanRoots, topRoot } from './format.ts';
import { phaseFormat } from './phase/format.ts';
import { type PlanSource, readablePlan } from './source.ts';
import { stepFormat } from './steps/format.ts';
import { taskFormat } from './tasks/format.ts';

/** In the order in which plans are listed. */
export const PLAN_FORMATS: PlanFormat[] = [phaseFormat, taskFormat, featureFormat, stepFormat];

export function formatOf(plan: Pick<Plan, 'format'>): PlanFormat {
  const format = PLAN_FORMATS.find(({ names }) => names.includes(plan.format));
  if (!format) throw new Error(`The plan format "${plan.format}" is not listed in plans/formats.ts`);
  return format;
}

/** The reader for a plan of any format: a file, or a folder. `root` is the repository's. */
export function sourceFor(path: string, root: string): PlanSource {
  const claims = PLAN_FORMATS.map((format) => format.claim(path));
  const [claimant] = CLAIMS.flatMap((claim) => PLAN_FORMATS.filter((_, index) => claims[index] === claim));
  if (!claimant) throw new Error(`No plan format claims ${path}`);
  const source = claimant.open(path, root);
  const adopter = PLAN_FORMATS.find((format) => format.adopts?.(path));
  return !adopter || readablePlan(source)?.units.length ? source : adopter.open(path, root);
}

/** The path of every plan of a project, whether or not it reads. */
export function findPlans(roots: PlanRoots): string[] {
  const found = PLAN_FORMATS.map((format) => ({ format, paths: format.find(roots) }));
  const isMixed = found.filter(({ paths }) => paths.length > 0).length > 1;
  return found.flatMap(({ format, paths }) =>
    paths.filter((path) => !(isMixed && format.isDoubtful?.(path)) || readablePlan(sourceFor(path, topRoot(roots)))),
  );
}

/** The files that were found as plans but may be other documents. */
export function findLookalikes(roots: PlanRoots): string[] {
  return PLAN_FORMATS.flatMap((format) => (format.findsLookalikes ? format.find(roots) : []));
}

/** What is worth a warning in a plan that reads without errors. */
export function lintPlan(plan: Plan, roots: PlanRoots): Problem[] {
  return [...plan.warnings, ...(formatOf(plan).lint?.(plan, roots) ?? [])];
}

/** The reader for a job's plan, in the tree at `root`. */
export function openSource(plan: JobPlan, root: string): PlanSource {
  const { options = {} } = plan;
  const source = formatOf(plan).open(join(root, plan.path), join(root, options.listRoot ?? ''), options);
  return Object.assign(source, { closedByAgent: options.closedByAgent });
}
