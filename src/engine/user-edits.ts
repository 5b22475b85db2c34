import { lastForeignCommit, readHead } from '../git/head.ts';
import { alsoIgnoring } from '../git/ignore.ts';
import { type Repo, treeOf } from '../git/repo.ts';
import type { Snapshot } from '../git/work-tree.ts';
import type { Base } from '../journal/records.ts';
import { unique } from '../system/text.ts';
import type { Run } from './run.ts';
import type { WaveState } from './wave-state.ts';

/** The base of a wave that an earlier run left open, with what the user has done since. */
export async function withUserEdits(run: Run, wave: WaveState, now: Snapshot): Promise<Base> {
  if (wave.parking) return wave.base;
  const base = wave.suspended ? await afterStop(run, wave, wave.suspended, now) : await afterKill(run, wave);
  // The run paused on this folder, and asked the user to have git ignore it.
  const { crowded } = wave;
  const isIgnored = crowded && now.hidden.some((path) => path.startsWith(`${crowded}/`));
  return isIgnored ? { ...base, ignoreRules: alsoIgnoring(base.ignoreRules, [crowded]) } : base;
}

/** Moves these paths into the base, as they are in `tree`. */
export async function rebased(run: Run, wave: WaveState, tree: string, paths: string[]): Promise<Base> {
  const old = wave.base;
  const start = await run.tree.overlay(old.start, tree, paths);
  const base = { ...old, start, tree: old.tree === old.start ? start : await run.tree.overlay(old.tree, tree, paths) };
  // Under a new name: the journal goes on naming the old base until the caller's event is written.
  await pinBase(run, `${wave.id}/${start}`, base);
  return base;
}

export function pinBase(run: Run, name: string, base: Base): Promise<void> {
  return run.tree.pin({ [`${name}/start`]: base.start, [`${name}/base`]: base.tree });
}

/** Paths changed since an orderly stop are the user's, unless the wave had changed them too. So are commits. */
async function afterStop(
  run: Run,
  wave: WaveState,
  stop: NonNullable<WaveState['suspended']>,
  now: Snapshot,
): Promise<Base> {
  const { tree: stopped, hidden = [], nested = [] } = stop;
  const head = run.tree.repo && (await readHead(run.tree.repo)).head;
  const worked = new Set((await run.tree.changes(wave.base.tree, stopped)).map((change) => change.path));
  const paths = (await run.tree.changes(stopped, now.tree))
    .map((change) => change.path)
    .filter((path) => !worked.has(path));
  const shown = paths.filter((path) => !run.records.has(path));
  if (shown.length > 0) run.emit({ type: 'notice', notice: { kind: 'user-edits', paths: shown } });
  const base = paths.length > 0 ? await rebased(run, wave, now.tree, paths) : wave.base;
  return {
    ...(head && head !== stop.head ? await onCommit(run, wave.id, base, head, worked) : base),
    ignoreRules: alsoIgnoring(
      wave.base.ignoreRules,
      now.hidden.filter((path) => !hidden.includes(path)),
    ),
    nested: unique([...wave.base.nested, ...now.nested.filter((path) => !nested.includes(path))]),
  };
}

/** After a kill everything is reviewed as the agent's, but parking must never take back a commit of the user's. */
async function afterKill(run: Run, { base, id }: WaveState): Promise<Base> {
  const { repo } = run.tree;
  const head = repo && base.head && (await lastForeignCommit(repo, base.head));
  return head ? onCommit(run, id, base, head) : base;
}

/** Starts the wave from a later commit. What that holds of the wave's work would else look like older work, wiped. */
async function onCommit({ tree }: Run, wave: string, base: Base, head: string, only?: Set<string>): Promise<Base> {
  const committed = await tree.changes(await treeOf(tree.repo as Repo, base.head), head);
  const paths = committed.map(({ path }) => path).filter((path) => only?.has(path) ?? true);
  const start = await tree.overlay(base.start, head, paths);
  await tree.pin({ [`${wave}/${start}/start`]: start });
  return { ...base, head, start };
}
