import { join } from 'node:path';
import { resetPaths, runHook, splitByStaged } from '../../git/commits/revert.ts';
import { restoreFiles } from '../../git/files/restore.ts';
import { commitTree, moveHead } from '../../git/history/branches.ts';
import { readHead } from '../../git/history/head.ts';
import { isOnBranch } from '../../git/history/log.ts';
import type { Repo } from '../../git/repo.ts';
import { readObjects } from '../../git/snapshots/objects.ts';
import type { Ending } from '../../model/endings.ts';
import type { EventOf } from '../../model/events.ts';
import type { Mark } from '../../model/unit.ts';
import { type PlanSource, readablePlan } from '../../plans/source.ts';
import type { PastJob } from '../../state/history.ts';
import type { State } from '../../state/state.ts';
import { errorMessage, UserError } from '../../system/errors.ts';
import { isInside, readIfExists, relativePath, writeAtomic } from '../../system/files.ts';
import { requireCommittable } from '../checks/clean-tree.ts';
import type { Run } from '../run.ts';
import { commitContext, commitPlan } from './commit-files.ts';
import { builtDependents, laterWriters, type Part, partsOf } from './undo-parts.ts';
import { prepareUndo } from './undo-prepare.ts';

type Intent = EventOf<'undo.started'>;

/**
 * Takes back a job that passed, or all the work on one `unit` of it, ticks included. Later edits stay; if they collide,
 * nothing changes.
 * All that can refuse comes first, then the intent is journalled, and the rest may be repeated after a kill at any point.
 */
export async function undoJob(run: Run, job: PastJob, source: PlanSource, unit?: string): Promise<Ending> {
  const repo = run.tree.repo as Repo;
  const parts = await partsOf(run, job, source, unit);
  const { units } = parts[0] as Part;
  if (parts.some((part) => part.job.commits?.from)) await requireCommittable(repo);
  let intent = run.state.undoing;
  if (intent?.reverts && !(await isOnBranch(repo, intent.reverts.tip))) {
    // The branch moves first, so the earlier undo has changed nothing here.
    run.emit({ type: 'undo.cancelled' });
    intent = null;
  }
  if (intent) return finishUndo(run, parts, source, intent);

  const dependents = unit === undefined ? [] : builtDependents(run, job, unit);
  if (dependents.length > 0) return { kind: 'undo-refused', units, paths: [], cause: 'dependents', others: dependents };
  // Nothing may change if the ticks then cannot.
  if (parts.some((part) => part.replaced.length > 0 && !isPlanReverted(part))) source.read();
  const prepared = await prepareUndo(run, parts);
  if (!('type' in prepared)) {
    const later = await laterWriters(run, (parts.at(-1) as Part).job, prepared.paths);
    const others = later.filter((id) => !units.includes(id));
    return { kind: 'undo-refused', units, ...(others.length > 0 && { others }), ...prepared };
  }
  prepared.unit = unit;
  run.emit(prepared);
  try {
    const { reverts } = prepared;
    if (reverts) await moveHead(repo, reverts.head, reverts.tip, 'revert: phase-run undo');
    else await untickParts(repo, parts, source);
  } catch (error) {
    run.emit({ type: 'undo.cancelled' });
    return { kind: 'undo-refused', units, paths: [], detail: errorMessage(error) };
  }
  return finishUndo(run, parts, source, prepared);
}

export function refuseIfUndoing({ undoing }: State): void {
  if (!undoing) return;
  throw new UserError('tree', {
    message: 'An undo was interrupted in this tree, so nothing else can run here.',
    hint: 'Finish it: phase-run undo',
  });
}

/** Brings the index, the ticks and the files to where the intent says. Any revert commits are on the branch already. */
async function finishUndo(run: Run, parts: Part[], source: PlanSource, intent: Intent): Promise<Ending> {
  const { tree } = run;
  const repo = tree.repo as Repo;
  const { name, before, after, reverts, unit } = intent;
  const { job, units } = parts[0] as Part;
  const index = join(run.store.folder('scratch', run.id), 'undo');
  if (reverts) await resetPaths(repo, (await splitByStaged(repo, index, [reverts.head, reverts.tip])).unstaged);
  const files = new Map((await tree.changes(before, after)).map(({ path, after }) => [path, after]));
  await restoreFiles(repo, index, files, { keptIn: before, emit: run.emit });
  await untickParts(repo, parts, source);

  let back: { saved?: string; reverts?: string } = {};
  if (reverts) {
    // As in git, what this hook returns changes nothing.
    await runHook(repo, ['post-commit'], commitContext(run, 'runs', run.id, 'undo'));
    // The revert of part of a commit leaves the plan out, as that holds the other units' ticks too.
    const hasTicksToCommit = parts.some((part) => part.isPlanCommitted && part.only);
    if (hasTicksToCommit) await commitPlan(run, job.plan, 'status');
    const isReopened = await reopen(run, job, source);
    const tip = isReopened || hasTicksToCommit ? (await readHead(repo)).head : reverts.tip;
    if (tip !== reverts.head) back = { reverts: `${reverts.head}..${tip}` };
  }
  if (parts.some((part) => !part.job.commits?.from)) {
    const now = (await tree.openBase()).base.start;
    const unticked = await tree.overlay(after, now, [relativePath(tree.root, source.path)]);
    const parent = await commitTree(repo, unticked, null, 'After undo\n');
    await tree.pin({ [`${name}/saved`]: await commitTree(repo, before, parent, `Undone: ${units.join(', ')}\n`) });
    if (unticked !== before) back = { saved: `refs/phase-run/${name}/saved` };
  }
  run.emit({ type: 'wave.undone', wave: job.id, job: job.id, unit });
  return {
    kind: 'undone',
    units,
    root: tree.root,
    ...back,
    ...(parts.every((part) => part.job.redo) && { redo: true }),
  };
}

/** Whether the ticks go back with the job's commits. */
function isPlanReverted({ isPlanCommitted, only }: Part): boolean {
  return isPlanCommitted && !only;
}

async function untickParts(repo: Repo, parts: Part[], source: PlanSource): Promise<void> {
  for (const part of parts) if (!isPlanReverted(part)) await untick(repo, part.job.base.start, part.replaced, source);
}

/** A plan may have been completed by a later commit than the ones that were reverted. Returns whether it was. */
async function reopen(run: Run, { plan }: PastJob, source: PlanSource): Promise<boolean> {
  const before = readIfExists(source.path);
  if (!source.reopen || !before || !readablePlan(source)) return false;
  source.reopen();
  if (readIfExists(source.path)?.equals(before)) return false;
  await commitPlan(run, plan, 'status');
  return true;
}

/** Each cell gets its old bytes back where nothing else was marked since, and otherwise its old status. */
export async function untick(repo: Repo, before: string, replaced: Mark[], source: PlanSource): Promise<void> {
  if (replaced.length === 0) return;
  const { units } = source.read();
  const inTree = isInside(repo.root, source.path) ? [`${before}:${relativePath(repo.root, source.path)}`] : [];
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
