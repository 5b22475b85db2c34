import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readIsolatedWork, unitsByPath } from '../engine/index.ts';
import { sameUnit } from '../gates/review/verdicts.ts';
import type { WorkTree } from '../git/snapshots/work-tree.ts';
import { ACCEPTANCE } from '../plans/steps/step-plan.ts';
import type { Project } from '../project/project.ts';
import { type PastJob, pastJob } from '../state/history.ts';
import type { JobState } from '../state/job-state.ts';
import type { State } from '../state/state.ts';
import { UserError } from '../system/errors.ts';
import { isRecord } from '../workflows/feature/records.ts';

export interface UnitDiff {
  unit: string;
  outcome: PastJob['outcome'] | 'failed';
  range: [string, string];
  own: string[];
  /** Paths that both this unit and another changed. */
  shared: { path: string; with: string[] }[];
  /** Paths in the range that are not the unit's. */
  others: string[];
}

export async function unitDiff(state: State, tree: WorkTree, project: Project, wanted: string): Promise<UnitDiff> {
  const idIn = ({ units }: { units: Map<string, unknown> }): string | undefined =>
    [...units.keys()].find((id) => sameUnit(id, wanted));
  const job = [...state.jobs.values()].find(idIn);
  const open = job && pastJob(job, 'open', await workOf(job, tree));
  const wave = open || state.past.findLast(idIn);
  const unit = wave && idIn(wave);
  if (!wave || !unit) {
    throw new UserError('usage', {
      message: `No run has worked on ${wanted}.`,
      hint: 'Name a sprint such as 4.2, a task, or a phase such as 4.',
    });
  }
  const byPath = await unitsByPath(tree, project, wave);
  const paths = [...byPath.keys()];
  const makers = (path: string): string[] => byPath.get(path) ?? [];
  const own = paths.filter((path) => !isRecord(path) && makers(path).includes(unit));
  // A verdict on the whole plan closes its wave whichever way it goes.
  const isVerdict =
    wave.plan.format === 'feature' ? !unit.includes('.') : wave.plan.format === 'steps' && unit === ACCEPTANCE;
  return {
    unit,
    outcome: wave.outcome === 'abandoned' && isVerdict ? 'failed' : wave.outcome,
    range: [wave.base.tree, wave.tree],
    own,
    shared: own
      .map((path) => ({ path, with: makers(path).filter((id) => id !== unit) }))
      .filter((file) => file.with.length > 0),
    others: paths.filter((path) => !own.includes(path)),
  };
}

async function workOf(job: JobState, tree: WorkTree): Promise<string> {
  if (!job.placement) return (await tree.snapshot(job.base)).tree;
  const scratch = mkdtempSync(join(tmpdir(), 'phase-run-diff-'));
  try {
    return (await readIsolatedWork(tree, job, scratch)).tree;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
