import { unitsByPath } from '../engine/index.ts';
import { reverseChanges } from '../git/files/reverse.ts';
import type { Repo } from '../git/repo.ts';
import type { WorkTree } from '../git/snapshots/work-tree.ts';
import type { Project } from '../project/project.ts';
import { builtUnits, type PastJob } from '../state/history.ts';

/** A job, and the working tree that it ran in. */
export interface PlacedJob {
  job: PastJob;
  tree: WorkTree;
  project: Project;
}

/** Two trees that differ by nothing but the work of these units. */
export interface Section {
  units: string[];
  range: [string, string];
  paths: Set<string>;
}

/**
 * Adds up the work of jobs that passed, oldest first, without whatever else changed between them.
 * A job that rewrote lines of someone else's cannot be added to those before it, so it begins another section.
 */
export async function sumOfWork(jobs: PlacedJob[], scratch: string): Promise<Section[]> {
  const sections: Section[] = [];
  for (const { job, tree, project } of jobs) {
    const units = builtUnits(job);
    const byPath = await unitsByPath(tree, project, job);
    const own = [...byPath].filter(([, makers]) => makers.some((id) => units.includes(id))).map(([path]) => path);
    const skipped = [...byPath.keys()].filter((path) => !own.includes(path));
    const base = job.base.tree;
    const last = sections.at(-1);
    if (last) {
      const fresh = own.filter((path) => !last.paths.has(path));
      const from = await tree.overlay(last.range[0], base, fresh);
      const onto = await tree.overlay(last.range[1], base, fresh);
      const added = await reverseChanges(tree.repo as Repo, scratch, onto, [job.tree, base], skipped);
      if (added.conflicts.length === 0) {
        last.units = [...new Set([...last.units, ...units])];
        last.range = [from, added.tree];
        for (const path of fresh) last.paths.add(path);
        continue;
      }
    }
    sections.push({ units, range: [base, await tree.overlay(base, job.tree, own)], paths: new Set(own) });
  }
  return sections;
}
