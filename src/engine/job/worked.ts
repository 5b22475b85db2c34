import type { Snapshot } from '../../git/snapshots/work-tree.ts';
import { excludedPaths } from '../guarded-paths.ts';
import { type Job, unitsOf } from '../job.ts';
import { followUserCommits } from '../user-work/commits.ts';
import { snapshotRestoringWipes } from '../user-work/wipes.ts';

/** Journals which paths the job has changed as of this snapshot, so that they can later be told from the user's. */
export async function recordWork(job: Job, snapshot: string): Promise<void> {
  const { run, state } = job;
  const paths = await changedPaths(job, snapshot);
  if (state.implementing || paths.join('\0') !== state.worked.join('\0')) run.emit({ type: 'wave.worked', paths });
}

/** If all of a resumed job's work has left the tree, as after `git stash -u`, its implementers start again. */
export async function restartIfWorkIsGone(job: Job): Promise<void> {
  const { run, state } = job;
  const units = [...state.units].filter(([, unit]) => unit.results > 0).map(([id]) => id);
  if (state.sync || state.parking || state.worked.length === 0 || units.length === 0) return;
  const changed = new Set(await changedPaths(job, (await run.tree.snapshot(state.base)).tree));
  if (state.worked.some((path) => changed.has(path))) return;
  run.emit({ type: 'notice', notice: { kind: 'work-gone', units, paths: state.worked } });
  run.emit({ type: 'wave.restarted', units });
}

async function changedPaths({ run, state }: Job, snapshot: string): Promise<string[]> {
  const excluded = excludedPaths(run, state);
  const changes = await run.tree.changes(state.base.tree, snapshot);
  return changes.map(({ path }) => path).filter((path) => !excluded.includes(path));
}

/** The tree as it is now, with the user's commits in the base and any work that was wiped put back. */
export async function snapshotOf(job: Job): Promise<Snapshot> {
  const { run, state, spec } = job;
  await followUserCommits(run, state);
  return spec.readOnly || state.sync || state.parking
    ? run.tree.snapshot(state.base)
    : snapshotRestoringWipes(run, state, unitsOf(job));
}
