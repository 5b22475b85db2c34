import { join } from 'node:path';
import { phaseSource } from '../../plans/phase/source.ts';
import type { PlanSource } from '../../plans/source.ts';
import { taskSource } from '../../plans/tasks/source.ts';
import { relativePath } from '../../system/files.ts';
import type { WorktreeRecord } from '../../workspace/worktree-record.ts';

/** The plan that a worktree builds, as the checkout at `root` has it. */
export function planSourceOf({ list, listPhase, plan, path }: WorktreeRecord, root = path): PlanSource {
  return list === undefined ? phaseSource(join(root, plan)) : taskSource(plan, { root, phase: listPhase });
}

/** The plan's files, relative to the repository root. A list's include those of its tasks, and its archive. */
export function planFilesOf({ list, listPhase, plan, path, mainRoot }: WorktreeRecord): string[] {
  if (list === undefined) return [plan];
  return [path, mainRoot].flatMap((root) =>
    taskSource(plan, { root, phase: listPhase })
      .files()
      .map((file) => relativePath(root, file)),
  );
}
