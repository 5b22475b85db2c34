import { unjudgedPaths } from './guard.ts';
import type { Wave } from './policy.ts';

/** Journals which paths the wave has changed as of this snapshot, so that they can later be told from the user's. */
export async function recordWork(wave: Wave, snapshot: string): Promise<void> {
  const { run, state } = wave;
  const paths = await changedPaths(wave, snapshot);
  if (state.implementing || paths.join('\0') !== state.worked.join('\0')) run.emit({ type: 'wave.worked', paths });
}

/** If all of a resumed wave's work has left the tree, as after `git stash -u`, its implementers start again. */
export async function restartIfWorkIsGone(wave: Wave): Promise<void> {
  const { run, state } = wave;
  const units = [...state.units].filter(([, unit]) => unit.results > 0).map(([id]) => id);
  if (state.sync || state.parking || state.worked.length === 0 || units.length === 0) return;
  const changed = new Set(await changedPaths(wave, (await run.tree.snapshot(state.base)).tree));
  if (state.worked.some((path) => changed.has(path))) return;
  run.emit({ type: 'notice', notice: { kind: 'work-gone', units, paths: state.worked } });
  run.emit({ type: 'wave.restarted', units });
}

async function changedPaths({ run, state }: Wave, snapshot: string): Promise<string[]> {
  const unjudged = unjudgedPaths(run, state);
  return (await run.tree.changes(state.base.tree, snapshot))
    .map(({ path }) => path)
    .filter((path) => !unjudged.includes(path));
}
