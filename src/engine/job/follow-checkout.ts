import { join } from 'node:path';
import { isEnvFile } from '../../gates/scope/kinds.ts';
import { ignoredAmong } from '../../git/files/queries.ts';
import { withFiles } from '../../git/history/branches.ts';
import type { Repo } from '../../git/repo.ts';
import { existsOnDisk } from '../../git/run/names.ts';
import { changedAt } from '../../git/snapshots/left-out.ts';
import type { Placement } from '../../model/isolation.ts';
import type { Base, Rebase } from '../../model/records.ts';
import { unitModules } from '../../model/unit.ts';
import type { JobState } from '../../state/job-state.ts';
import { relativePath } from '../../system/files.ts';
import { unique } from '../../system/text.ts';
import { envFiles } from '../guards/env-files.ts';
import type { Job } from '../job.ts';
import { poolOf, readCheckout } from '../pool.ts';
import { scratchOf } from '../run.ts';
import { changedFiles, mergeWork, workOnCheckout } from './merge-work.ts';

/**
 * Where a stopped isolated job goes on, so that a fix in the checkout reaches it: its work on the checkout as it is now.
 * Undefined if it stays where it is, as when they conflict. The merge queue deals with that once the work is verified.
 */
export async function rebaseOnResume(job: Job, base: Base): Promise<Rebase | undefined> {
  const { run, state, checkout } = job;
  if (!checkout || !state.suspended || state.rebase || state.parking || isVerified(state)) return undefined;
  const { from } = state.placement as Placement;
  const now = await poolOf(checkout).inCheckout(() => readCheckout(checkout));
  if (now.operation || now.branch !== from.branch) return undefined;
  if ((await changedFiles(job, from.tree, now.tree)).length === 0) return undefined;
  const { tree: work, hidden, nested, unreadable } = await run.tree.snapshot(base);
  const ignored = unique([...hidden, ...(await run.tree.leftOut())]).filter(
    (path) => !existsOnDisk(checkout.tree.root, path),
  );
  // A move fills the workspace afresh, and no tree can carry these over.
  const atRisk = unique([
    ...unreadable.map(({ path }) => path),
    ...nested.filter((path) => !base.nested.includes(path)),
    ...(await editedEnvFiles(job, base)),
    ...ignored.filter(isEnvFile),
  ]);
  if (atRisk.length > 0) return stay(job, `a move would lose ${atRisk.join(', ')}`);

  const merged = await mergeWork(checkout, job, now, await workOnCheckout(job, work, base));
  if (merged.conflicts.length > 0) return stay(job, `its work conflicts with them in ${merged.conflicts.join(', ')}`);
  const tree = await withFiles(run.tree.repo as Repo, join(scratchOf(run), 'ignored'), merged.tree, ignored);
  const name = `${state.id}/${tree}`;
  await run.tree.pin({ [`${name}/merged`]: tree, [`${name}/onto`]: now.tree, [`${name}/work`]: work });
  return { onto: now, tree, conflicts: state.conflicts ?? [], work };
}

function stay({ run, state }: Job, why: string): undefined {
  const message = `${[...state.units.keys()].join(', ')} goes on without your checkout's latest changes, as ${why}.`;
  const hint = `If it needs a fix of yours, make that in ${run.tree.root} too.`;
  run.emit({ type: 'notice', notice: { kind: 'warning', problem: { message, hint } } });
}

/** The ignored env files that were written since the workspace was filled. They must not go into a git object. */
function editedEnvFiles({ run, spec }: Job, { takenAt = 0 }: Base): Promise<string[]> {
  const { root } = run.tree;
  const files = envFiles(run, spec.units.flatMap(unitModules)).map((file) => relativePath(root, file));
  return ignoredAmong(
    root,
    files.filter((path) => changedAt(root, path) > takenAt),
  );
}

/** Verified work goes straight to the merge queue, which needs no second review. */
function isVerified({ gates, units }: JobState): boolean {
  const verdicts = [...gates].flatMap(([name, { last }]) => (name === 'merge' || !last ? [] : last));
  const isImplemented = [...units.values()].every(({ stage }) => stage === 'implemented');
  return isImplemented && verdicts.length > 0 && verdicts.every(({ status }) => status !== 'FAIL');
}
