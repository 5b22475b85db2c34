import { join } from 'node:path';
import { hasBuildName } from '../../git/snapshots/ignore.ts';
import type { JobRules, JobSpec } from '../../model/job.ts';
import type { PlanRef } from '../../model/plan-reports.ts';
import type { Plan, Unit } from '../../model/unit.ts';
import { unitModules, unitState } from '../../model/unit.ts';
import type { PlanSource } from '../../plans/source.ts';
import { planStateOf } from '../../state/state.ts';
import { relativePath } from '../../system/files.ts';
import type { Run } from '../run.ts';

/** Describes a job on these units of a plan. `plan.phase` is set for a phase file. */
export function jobSpec(run: Run, source: PlanSource, plan: Plan & PlanRef, units: Unit[], rules: JobRules): JobSpec {
  const inTree = (path: string): string => relativePath(run.tree.root, path);
  const { format, title, phase, context } = plan;
  const { listRoot, ...given } = source.options ?? {};
  // An isolated job's plan is marked in the checkout, which its agent cannot reach.
  const closedByAgent = rules.isolated ? undefined : source.closedByAgent;
  const options = { ...given, listRoot: listRoot && inTree(listRoot), closedByAgent };
  return {
    ...rules,
    plan: { format, path: inTree(plan.path), title, phase, context, options },
    units: units.map((unit) => (unit.detailFile ? { ...unit, detailFile: inTree(unit.detailFile) } : unit)),
    dependencyNotes: Object.fromEntries(units.map((unit) => [unit.id, dependencyNotes(run, plan, unit)])),
    sources: sourcesOf(plan, units).map((path) => inTree(join(run.project.appRoot, path))),
  };
}

function dependencyNotes(run: Run, plan: Plan, unit: Unit): { id: string; notes: string }[] {
  const previous = unit.followsPrevious ? plan.units[plan.units.indexOf(unit) - 1] : undefined;
  // Only a sprint's id means the same in another plan.
  const memories = [planStateOf(run.state, plan.path), ...(plan.format === 'phase' ? run.state.plans.values() : [])];
  return [...unit.dependsOn, ...(previous ? [previous.id] : [])].flatMap((id) => {
    const claim = memories.find((memory) => memory.claims.has(id))?.claims.get(id);
    // A plan with a ledger has the decisions already.
    const decisions = claim?.decisions.filter((decision) => !plan.context.includes(decision)) ?? [];
    const notes =
      claim && [claim.notes, ...decisions.map((decision) => `Decided: ${decision}`)].filter(Boolean).join('\n');
    return notes ? [{ id, notes }] : [];
  });
}

/** What finished units built counts too, since it may not be committed yet. A task with no modules names its files in its text. */
function sourcesOf(plan: Plan, units: Unit[]): string[] {
  const named = units.flatMap(({ tasks }) =>
    tasks.flatMap(({ text, modules }) => (modules.length > 0 ? [] : (text.match(/[\w.-]+(?:\/[\w.-]+)+/g) ?? []))),
  );
  const modules = plan.units.filter((unit) => units.includes(unit) || unitState(unit) !== 'open').flatMap(unitModules);
  // Only a path through a folder with a build's name matters, and a long plan has many others.
  return [...modules, ...named].filter(hasBuildName);
}
