import { excludedPaths } from '../guarded-paths.ts';
import type { Job } from '../job.ts';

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
