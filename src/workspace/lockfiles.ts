// Conflicts in dependency files that need no judgement. The merge queue and `finish` both resolve them with this.

import { posix } from 'node:path';
import type { Repo } from '../git/repo.ts';
import { readObjects, storeFile } from '../git/snapshots/objects.ts';
import type { TreeEntry } from '../git/snapshots/work-tree.ts';
import { isManifest } from '../plans/modules.ts';
import { mergeJson } from '../system/merge-json.ts';
import { canRegenerate } from './install-commands.ts';

/** Each is a tree, or an index stage such as `:1`. */
export interface MergeSides {
  base: string;
  /** What the work is merged into. Its lockfiles keep their pinned versions. */
  target: string;
  work: string;
}

export interface DependencyMerge {
  /** What replaces each conflicted package.json that merges by keys, and each of the `lockfiles`. */
  files: Map<string, TreeEntry>;
  /** They are as the target has them, and must be regenerated. */
  lockfiles: string[];
  /** The other conflicts. */
  unresolved: string[];
  /** No manifest is left in conflict, so a package manager can run. */
  manifestsMerged: boolean;
}

/** Works out what becomes of a merge's conflicts. It changes no working file. `dir` is for a scratch file. */
export async function mergeDependencyFiles(
  repo: Repo,
  conflicts: string[],
  sides: MergeSides,
  dir: string,
): Promise<DependencyMerge> {
  const files = new Map<string, TreeEntry>();
  for (const path of conflicts.filter((file) => canRegenerate(file) || posix.basename(file) === 'package.json')) {
    const names = [sides.base, sides.target, sides.work].map((side) => `${side}:${path}`);
    const [base, target, work] = (await readObjects(repo, names)).map((object) =>
      object?.type === 'blob' ? object.content : null,
    );
    // Whether a file that one side deleted should stay takes judgement.
    if (!target || !work) continue;
    const merged = canRegenerate(path) ? target : mergeJson(`${base ?? '{}'}`, `${target}`, `${work}`);
    if (merged !== null) files.set(path, await storeFile(repo, path, Buffer.from(merged), dir));
  }
  const unresolved = conflicts.filter((path) => !files.has(path));
  const lockfiles = [...files.keys()].filter(canRegenerate);
  return { files, lockfiles, unresolved, manifestsMerged: !unresolved.some(isManifest) };
}
