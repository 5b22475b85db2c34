import { basename, dirname, join } from 'node:path';
import { CONFIG_FILE } from '../project/config.ts';
import type { JobState } from '../state/job-state.ts';
import { isInside, relativePath } from '../system/files.ts';
import type { Run } from './run.ts';

export function isSetting(job: JobState, path: string): boolean {
  const root = settingsRoot(job);
  return path === join(root, CONFIG_FILE) || isInside(join(root, '.phase-run'), path);
}

/** The project root of the run that opened the job. Another workflow's may be another folder. */
export function settingsRoot({ guarded }: JobState): string {
  return dirname(Object.keys(guarded).find((path) => basename(path) === CONFIG_FILE) ?? '');
}

/** The paths of the tree that hold the plan and phase-run's settings and records, and are no part of the work. */
export function excludedPaths({ tree, records }: Run, job: JobState): string[] {
  const guarded = Object.keys(job.guarded).filter((path) => isInside(tree.root, path));
  return [...guarded.map((path) => relativePath(tree.root, path)), ...records];
}
