import type { Setting } from '../../agents/prompts/feature.ts';
import type { Schedule } from '../../model/plan-reports.ts';
import type { Problem } from '../../model/problem.ts';
import { planRef, unitJson } from '../../model/unit.ts';
import type { Feature } from '../../plans/feature/feature.ts';
import { gateName } from '../../plans/feature/names.ts';
import { findPrd } from '../../plans/feature/prd.ts';
import { findProgress, readProgress } from '../../plans/feature/progress.ts';
import { projectChecks } from '../../project/checks.ts';
import type { Project } from '../../project/project.ts';
import { UserError } from '../../system/errors.ts';
import { relativePath } from '../../system/files.ts';
import type { FeatureOrder } from './context.ts';

const UNEXPECTED = ['done', 'pr-blocked', 'removed', 'implementing'];

export interface FeaturePlan {
  schedule: Schedule;
  setting: Setting;
  /** Absolute. Null when there is none that can be updated. */
  progress: string | null;
  /** About the progress file. */
  warnings: Problem[];
}

/** What a run on this feature will do, given the groups that are committed already. */
export function featurePlan(
  project: Project,
  feature: Feature,
  order: FeatureOrder,
  committed: Set<string>,
): FeaturePlan {
  const { id, title, folder, groups, contract, plan } = feature;
  const { options } = order;
  refuseUnknownGroups(feature, options.onlyPhases ?? []);
  const root = project.repoRoot ?? project.workspaceRoot;
  const file = findProgress(folder, order.progressPath);
  const entry = readProgress(file, id);
  const progress = entry.ok ? file : null;
  const prd = findPrd(folder, root, file, entry.prdPath);
  const warnings: Problem[] = entry.ok ? [] : [entry.problem];
  if (entry.ok && UNEXPECTED.includes(entry.status))
    warnings.push({
      file: file ?? undefined,
      message: `${id} is already marked "${entry.status}". This run will update that.`,
    });

  const toBuild = groups.filter(
    ({ number, unit }) => !committed.has(unit.id) && (options.onlyPhases?.includes(number) ?? true),
  );
  const own = contract.gates.map(({ command, name }) => ({ command, why: `the quality gate ${name}` }));
  const checks = own.length > 0 ? own : projectChecks(project, order.check);
  const schedule: Schedule = {
    plan: planRef(plan),
    units: plan.units.map((unit) =>
      unitJson(
        committed.has(unit.id) ? { ...unit, tasks: unit.tasks.map((task) => ({ ...task, status: 'done' })) } : unit,
      ),
    ),
    waves: toBuild.map(({ unit }) => [unit.id]),
    waits: {},
    skipped: groups
      .filter((group) => !toBuild.includes(group))
      .map(({ unit }) => ({ unit: unit.id, reason: committed.has(unit.id) ? 'complete' : 'not-selected' })),
    checks,
    steps: order.steps,
    leftOut: plan.leftOut,
    warnings: plan.warnings,
    feature: {
      id,
      title,
      folder: relativePath(root, folder),
      options,
      gates: own.length > 0 ? contract.gates : checks.map(({ command }) => ({ name: gateName(command), command })),
      items: contract.items.map(({ id, title, manual, ui }) => ({ id, title, manual, ui })),
      manifest: contract.manifest,
      prd: prd && relativePath(root, prd),
      progress: progress && relativePath(root, progress),
      waitsFor: entry.ok ? entry.waitsFor : [],
    },
  };
  const { appRoot, conventionFiles } = project;
  return { schedule, setting: { feature, appRoot, prd, conventionFiles }, progress, warnings };
}

function refuseUnknownGroups({ groups, plan }: Feature, wanted: number[]): void {
  const numbers = groups.map(({ number }) => number);
  const unknown = wanted.filter((number) => !numbers.includes(number));
  if (unknown.length === 0) return;
  throw new UserError('usage', {
    file: plan.path,
    message: `The plan has no phase ${unknown.join(' or ')}.`,
    hint: `Give --only-phases some of these: ${numbers.join(',')}`,
  });
}
