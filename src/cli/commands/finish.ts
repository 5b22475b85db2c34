// With --json, stdout holds one object. A session whose flags have `worktree: true` holds the run's object back, and
// `afterWorktreeRun` prints it, with a `finish` field if a merge was tried. So it follows every such session.
import type { WorktreeRecord } from '../../journal/worktrees.ts';
import type { SharedFlags } from '../flags.ts';
import { releaseJson } from '../held-json.ts';

export interface FinishFlags extends SharedFlags {
  merge?: boolean;
  cleanup?: boolean;
}

export async function afterWorktreeRun(_record: WorktreeRecord, _flags: FinishFlags, exitCode: number): Promise<number> {
  releaseJson();
  return exitCode;
}
