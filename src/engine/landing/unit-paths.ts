import { Ownership } from '../../gates/ownership.ts';
import type { WorkTree } from '../../git/snapshots/work-tree.ts';
import { sourceFor } from '../../plans/formats.ts';
import { readablePlan } from '../../plans/source.ts';
import type { Project } from '../../project/project.ts';
import { guardedPaths, type PastJob } from '../../state/history.ts';

/** Each path that a job changed, with the units whose work it is. The plan and the settings are nobody's. */
export async function unitsByPath(tree: WorkTree, project: Project, job: PastJob): Promise<Map<string, string[]>> {
  const paths = (await tree.changes(job.base.tree, job.tree)).map(({ path }) => path);
  const units = job.units.size > 1 ? (readablePlan(sourceFor(job.plan.path, tree.root))?.units ?? []) : [];
  const work = units.flatMap((unit) => (job.units.has(unit.id) ? { unit, wrote: job.units.get(unit.id) ?? [] } : []));
  const ownership = new Ownership(work, tree.root, project.appRoot);
  ownership.learn(paths);
  const guarded = guardedPaths(job, tree.root);
  // A unit that the plan no longer has may have written any of them.
  const unknown = [...job.units.keys()].filter((id) => !ownership.everyone.includes(id));
  return new Map(paths.map((path) => [path, guarded.includes(path) ? [] : [...ownership.charged(path), ...unknown]]));
}
