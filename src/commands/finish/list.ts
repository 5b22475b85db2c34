// What `finish` does only for a task list, which the user may edit while it is worked through.

import { stillParked } from '../../engine/index.ts';
import { readObjects, storeFile } from '../../git/snapshots/objects.ts';
import type { TreeEntry } from '../../git/snapshots/work-tree.ts';
import { readJournal } from '../../journal/journal.ts';
import { storeFor } from '../../journal/store/store.ts';
import { type Plan, type Unit, unitState } from '../../model/unit.ts';
import { readablePlan } from '../../plans/source.ts';
import { mergeList } from '../../plans/tasks/merge.ts';
import type { MergeSides } from '../../workspace/lockfiles.ts';
import { planSourceOf } from '../worktree/plan.ts';
import type { Failure, TasksLeft } from './state.ts';
import { contextOf, type Finishing } from './work.ts';

/** What the worktree has not built. Undefined for a phase, and for a list that is done. */
export async function tasksLeft({ record, state, tree }: Finishing): Promise<TasksLeft | undefined> {
  const plan = record.list === undefined ? null : readablePlan(planSourceOf(record));
  const ids = unfinished(plan).map(({ id }) => id);
  if (!plan || ids.length === 0) return undefined;
  const parked = await stillParked(state, tree, plan);
  return {
    open: ids.filter((id) => !parked.get(id)?.branch),
    parked: [...parked].flatMap(([id, { branch }]) => (branch && ids.includes(id) ? { id, branch } : [])),
  };
}

/** Git may merge a tick with a new text of its task, which would then pass for verified. */
export function changedAfterBuilt({ record, tree }: Finishing): Failure | null {
  if (record.list === undefined) return null;
  const journal = readJournal(storeFor(tree.gitDir, tree.root).journal);
  const digests = new Map(
    journal.flatMap((entry) => (entry.type === 'wave.opened' ? Object.entries(entry.units) : [])),
  );
  const left = new Set(unfinished(readablePlan(planSourceOf(record))).map(({ id }) => id));
  const changed = unfinished(readablePlan(planSourceOf(record, record.mainRoot)))
    .filter(({ id, digest }) => digests.has(id) && digests.get(id) !== digest && !left.has(id))
    .map(({ id }) => id);
  if (changed.length === 0) return null;
  const said = `you changed ${changed.join(', ')} after the worktree had taken it up, so what was verified is the earlier text`;
  return { status: 'CONFLICT', reason: 'conflict', files: [record.plan], said };
}

/** The conflicted list, if the user's edits and the run's ticks are to different tasks. */
export async function mergedList(finish: Finishing, sides: MergeSides): Promise<TreeEntry | null> {
  const { tree, record } = finish;
  const names = [sides.base, sides.target, sides.work].map((side) => `${side}:${record.plan}`);
  // Latin-1 keeps every byte as it is.
  const [base, edited, worked] = (await readObjects(tree, names)).map((object) => object?.content.toString('latin1'));
  if (base === undefined || edited === undefined || worked === undefined) return null;
  const merged = mergeList(base, edited, worked);
  return merged === null ? null : storeFile(tree, record.plan, Buffer.from(merged, 'latin1'), contextOf(finish).dir);
}

function unfinished(plan: Plan | null): Unit[] {
  return (plan?.units ?? []).filter((unit) => unitState(unit) !== 'complete');
}
