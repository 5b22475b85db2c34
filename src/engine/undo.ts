import { join } from 'node:path';
import { commitTree } from '../git/branches.ts';
import { isAncestor, readHead } from '../git/head.ts';
import { existsOnDisk } from '../git/names.ts';
import { readObjects } from '../git/objects.ts';
import type { Repo } from '../git/repo.ts';
import { restoreFiles } from '../git/restore.ts';
import { revertRange, withoutChange } from '../git/reverse.ts';
import type { TreeEntry } from '../git/work-tree.ts';
import type { Ending } from '../journal/endings.ts';
import { type PlanSource, readablePlan } from '../plans/unit.ts';
import { isInside, readIfExists, relativePath, writeAtomic } from '../system/files.ts';
import { commitPlan, reportAfter } from './commit-plan.ts';
import type { PastWave } from './history.ts';
import type { Run } from './run.ts';
import { requireCommittable } from './tidy.ts';

/** Takes back a wave that passed, ticks included, once the present tree is saved. Later edits stay; if they collide, nothing changes. */
export async function undoWave(run: Run, wave: PastWave, source: PlanSource): Promise<Ending> {
  const { tree } = run;
  const repo = tree.repo as Repo;
  const units = [...wave.units.keys()];
  const { base } = await tree.openBase();
  // Not under the run's own name, so that pruning never removes it.
  const name = `undo/${run.id}`;
  const save = (): Promise<void> => tree.pin({ [`${name}/before`]: base.start });

  if (wave.commits?.from) {
    const { from, to } = wave.commits;
    await requireCommittable(repo);
    if (!(await isAncestor(repo, to, 'HEAD')))
      return { kind: 'undo-refused', units, paths: [], cause: 'not-on-branch' };
    await save();
    // The report speaks of this work, so it goes with it.
    const detail = await revertRange(repo, from, (await reportAfter(repo, wave.plan, to)) ?? to);
    if (detail !== null) return { kind: 'undo-refused', units, paths: [], detail };
    run.emit({ type: 'wave.undone', wave: wave.id });
    // A plan that git does not track was in no commit.
    const isReverted = (await tree.changes(from, to)).some(({ path }) => join(tree.root, path) === source.path);
    if (!isReverted && wave.replaced.length > 0) await untick(repo, wave, source);
    await reopen(run, wave, source);
    return { kind: 'undone', units, root: tree.root, reverts: `${base.head}..${(await readHead(repo)).head}` };
  }

  const later = new Map((await tree.changes(wave.tree, base.start)).map(({ path, after }) => [path, after]));
  const dir = run.store.folder('scratch', run.id);
  const files = new Map<string, TreeEntry | null>();
  const paths: string[] = [];
  for (const change of await tree.changes(wave.base.start, wave.tree)) {
    if (wave.guarded.includes(join(tree.root, change.path))) continue;
    const now = later.has(change.path) ? (later.get(change.path) ?? null) : change.after;
    const entry = await withoutChange(repo, change, now, dir);
    // A file that has been ignored since is in no snapshot, so it could not be got back.
    if (entry === undefined || (!now && existsOnDisk(tree.root, change.path))) paths.push(change.path);
    else files.set(change.path, entry);
  }
  if (paths.length > 0) return { kind: 'undo-refused', units, paths };
  await save();
  // The ticks go first: if this is cut short, work without its ticks is the safe way round.
  await untick(repo, wave, source);
  await restoreFiles(repo, join(dir, 'undo'), files, { keptIn: base.start, emit: run.emit });
  const after = await commitTree(repo, (await tree.snapshot(base)).tree, null, 'After undo\n');
  await tree.pin({ [`${name}/saved`]: await commitTree(repo, base.start, after, `Undone: ${units.join(', ')}\n`) });
  run.emit({ type: 'wave.undone', wave: wave.id });
  return { kind: 'undone', units, root: tree.root, saved: `refs/phase-run/${name}/saved` };
}

/** A plan may have been completed by a later commit than the ones that were reverted. */
async function reopen(run: Run, { plan }: PastWave, source: PlanSource): Promise<void> {
  const before = readIfExists(source.path);
  if (!source.reopen || !before || !readablePlan(source)) return;
  source.reopen();
  if (!readIfExists(source.path)?.equals(before)) await commitPlan(run, plan, 'status');
}

/** Each cell gets its old bytes back where nothing else was marked since, and otherwise its old status. */
async function untick(repo: Repo, { base, replaced }: PastWave, source: PlanSource): Promise<void> {
  const { units } = source.read();
  const inTree = isInside(repo.root, source.path) ? [`${base.start}:${relativePath(repo.root, source.path)}`] : [];
  const [old] = await readObjects(repo, inTree);
  const now = readIfExists(source.path);
  const exact = old && now && old.content.length > 0 ? source.reconcile?.(old.content, now, []) : undefined;
  const isOurs = (mark: { unit: string; n: number }): boolean =>
    replaced.some(({ unit, n }) => unit === mark.unit && n === mark.n);
  if (exact?.edited.length === 0 && exact.marks.every(isOurs) && exact.bytes.equals(old?.content ?? Buffer.alloc(0))) {
    return writeAtomic(source.path, exact.bytes);
  }
  source.mark(
    replaced.flatMap((mark) => {
      const task = units.find(({ id }) => id === mark.unit)?.tasks.find(({ n }) => n === mark.n);
      return task ? { ...mark, text: task.text } : [];
    }),
  );
}
