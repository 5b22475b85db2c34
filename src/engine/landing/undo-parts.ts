import { join } from 'node:path';
import type { Mark, Plan, Unit } from '../../model/unit.ts';
import { formatOf, sourceFor } from '../../plans/formats.ts';
import { findPhases } from '../../plans/phase/find.ts';
import { type PlanSource, readablePlan } from '../../plans/source.ts';
import { taskFormat } from '../../plans/tasks/format.ts';
import { builtUnits, jobsThatBuilt, type PastJob } from '../../state/history.ts';
import { unique } from '../../system/text.ts';
import type { Run } from '../run.ts';
import { unitsByPath } from './unit-paths.ts';

/** What an undo takes back of one job. */
export interface Part {
  job: PastJob;
  units: string[];
  /** The statuses to put back. */
  replaced: Mark[];
  /** Set if other units' work stays: the only paths to take back. */
  only?: string[];
  /** Those of them that a unit which stays has changed too. */
  shared: { path: string; units: string[] }[];
  /** The job's commits hold its ticks. A plan that git does not track was in none of them. */
  isPlanCommitted: boolean;
}

/** The parts to take back, newest first: what is left of `last`, or with `unit`, that unit's share of every job. */
export async function partsOf(run: Run, last: PastJob, source: PlanSource, unit?: string): Promise<Part[]> {
  const { tree, project, state } = run;
  const parts: Part[] = [];
  for (const job of unit === undefined ? [last] : jobsThatBuilt(state.past, last.plan.path, unit).reverse()) {
    const taken = unit === undefined ? builtUnits(job) : [unit];
    const staying = builtUnits(job).filter((id) => !taken.includes(id));
    const committed = job.commits?.from ? await tree.changes(job.commits.from, job.commits.to) : [];
    const isWhole = taken.length === job.units.size;
    const paths = isWhole ? [] : [...(await unitsByPath(tree, project, job))];
    const own = paths.filter(([, units]) => units.some((id) => taken.includes(id)));
    parts.push({
      job,
      units: taken,
      replaced: job.replaced.filter((mark) => taken.includes(mark.unit)),
      only: isWhole ? undefined : own.map(([path]) => path),
      shared: own
        .map(([path, units]) => ({ path, units: units.filter((id) => staying.includes(id)) }))
        .filter(({ units }) => units.length > 0),
      isPlanCommitted: committed.some(({ path }) => join(tree.root, path) === source.path),
    });
  }
  return parts;
}

/** The units that need this one, and are built or under way. */
export function builtDependents({ state, project, tree }: Run, { plan }: PastJob, id: string): string[] {
  const isPhase = plan.format === 'phase';
  const names = isPhase ? [id, `Phase ${plan.phase}`] : [id];
  const paths = unique([plan.path, ...(isPhase ? [...findPhases(project.workspaceRoot).values()].flat() : [])]);
  const dependents = paths.flatMap((path) => {
    const read = readablePlan(sourceFor(path, tree.root));
    const open = [...state.jobs.values()].filter((job) => job.plan.path === path);
    const isBegun = (unit: Unit): boolean =>
      unit.tasks.some(({ status }) => status === 'done') || open.some(({ units }) => units.has(unit.id));
    const needs = (unit: Unit): boolean =>
      unit.dependsOn.some((need) => names.includes(need)) || (path === plan.path && follows(read as Plan, unit, id));
    const listed = (read?.units ?? []).filter((unit) => needs(unit) && isBegun(unit)).map((unit) => unit.id);
    // Only the journal still knows what an archived task needed.
    const archived = state.past
      .filter((job) => job.plan.path === path && job.dependsOn?.includes(id))
      .flatMap(builtUnits)
      .filter((other) => !read?.units.some((unit) => unit.id === other));
    return [...listed, ...archived];
  });
  return unique(dependents).filter((other) => other !== id);
}

/** A unit that declares no dependencies builds on the one before it, except in a task list. */
function follows(plan: Plan, unit: Unit, id: string): boolean {
  return formatOf(plan) !== taskFormat && unit.followsPrevious && plan.units[plan.units.indexOf(unit) - 1]?.id === id;
}

/** The units that changed any of these paths after `job` did. */
export async function laterWriters(run: Run, job: PastJob, paths: string[]): Promise<string[]> {
  const { past } = run.state;
  const writers: string[] = [];
  for (const later of paths.length > 0 ? past.slice(past.indexOf(job) + 1) : []) {
    const built = builtUnits(later);
    if (built.length === 0) continue;
    const byPath = await unitsByPath(run.tree, run.project, later);
    writers.push(...built.filter((id) => paths.some((path) => byPath.get(path)?.includes(id))));
  }
  return unique(writers);
}
