import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { withMarkers } from '../../git/commits/open-merge.ts';
import { commitTree, createBranch, freeBranchName, listBranches } from '../../git/history/branches.ts';
import { openRepo, type Repo, treeOf } from '../../git/repo.ts';
import { mergeTrees } from '../../git/snapshots/merge-trees.ts';
import type { Ending, EndingOf } from '../../model/endings.ts';
import type { Placement } from '../../model/isolation.ts';
import type { Parked } from '../../model/records.ts';
import { commitMessages } from '../../project/commit-messages.ts';
import type { JobState } from '../../state/job-state.ts';
import { isolatedJobs } from '../../state/state.ts';
import { UserError } from '../../system/errors.ts';
import { recallInCheckout } from '../executors/remote-job.ts';
import { type IsolatedWork, readIsolatedWork } from '../job/isolated-work.ts';
import { readCheckout } from '../pool.ts';
import { forJob, Halt, type Run } from '../run.ts';
import { writeChanges } from '../write-changes.ts';
import { cancelLandings, withoutLandings } from './merge-queue/cancel.ts';
import { withoutUncommitted } from './park-isolated.ts';
import { unsavedInTheWay } from './undo-prepare.ts';

interface OpenWork extends IsolatedWork {
  job: JobState;
  units: string[];
}

/** Gives up every open isolated job, and parks the work of each on a branch. The checkout loses only what a paused landing wrote. */
export async function parkIsolated(
  checkout: Run,
  prefixFor: (job: JobState) => string,
): Promise<EndingOf<'abandoned'>> {
  const repo = checkout.tree.repo as Repo;
  const all = await readOpenWork(checkout);
  if (all.some(({ job }) => job.landing)) {
    const before = (await readCheckout(checkout)).tree;
    await changeCheckout(checkout, before, await withoutLandings(checkout, before, false), all);
  }
  for (const work of all) {
    const { job, units, tree, paths } = work;
    const run = forJob(checkout, job.id);
    if (!job.parking && paths.length > 0) await beginParking(run, work, prefixFor(job));
    const parked = job.parking?.parked;
    if (parked) {
      const { branch, commit } = parked;
      if (!(await listBranches(repo)).has(branch)) await createBranch(repo, branch, commit);
      if ((await listBranches(repo)).get(branch) !== commit)
        throw new Halt({ kind: 'park-failed', units, branch, paths: [], why: 'not-saved' });
      run.emit({ type: 'park.finished', parked });
    }
    run.emit({ type: 'wave.closed', outcome: parked ? 'parked' : 'abandoned', tree });
  }
  return { kind: 'abandoned', units: all.flatMap(({ units }) => units), isolated: 'parked' };
}

/** Gives up every open isolated job, and merges their work into the checkout. Unless all of it merges cleanly, nothing changes. */
export async function keepIsolated(checkout: Run): Promise<Ending> {
  const { tree } = checkout;
  const repo = tree.repo as Repo;
  const all = await readOpenWork(checkout);
  const before = (await readCheckout(checkout)).tree;
  let after = await withoutLandings(checkout, before, true);
  for (const { job, units, tree: changed, paths } of all) {
    const { root, from } = job.placement as Placement;
    const unresolved = job.conflicts?.length && existsSync(join(root, '.git'));
    if (unresolved)
      refuseConflicts(units, await withMarkers(await openRepo(root), job.conflicts ?? [], [job.base.start]));
    const merged = await mergeTrees(repo, from.tree, after, await tree.overlay(from.tree, changed, paths));
    // The work is in the checkout already, and the user has edited it there.
    if (job.landing?.written && merged.conflicts.length > 0) continue;
    refuseConflicts(units, merged.conflicts);
    after = merged.tree;
    const files = new Map((await tree.changes(before, after)).map((change) => [change.path, change.after]));
    refuseConflicts(units, await unsavedInTheWay(checkout, before, files));
  }
  await changeCheckout(checkout, before, after, all);
  for (const work of all)
    checkout.emit({ type: 'wave.closed', job: work.job.id, outcome: 'abandoned', tree: work.tree });
  return { kind: 'abandoned', units: all.flatMap(({ units }) => units), isolated: 'kept' };
}

/** Saves the checkout and the work, writes `after`, and ends the landings that had begun. */
async function changeCheckout(checkout: Run, before: string, after: string, all: OpenWork[]): Promise<void> {
  await checkout.tree.pin({
    [`${checkout.id}/before`]: before,
    ...Object.fromEntries(all.map((work) => [`${work.job.id}/last`, work.tree])),
  });
  await writeChanges(checkout, before, after);
  await cancelLandings(checkout);
}

/** Halts if a workspace holds something that cannot be saved, since the next job there would remove it. */
async function readOpenWork(run: Run): Promise<OpenWork[]> {
  const { state, tree, store, id } = run;
  const all: OpenWork[] = [];
  for (const job of isolatedJobs(state)) {
    await recallInCheckout(run, job);
    const work = await readIsolatedWork(tree, job, store.folder('scratch', id));
    const units = [...job.units.keys()];
    const why = work.nested.length > 0 ? 'nested-repository' : 'unreadable';
    const paths = (work.nested.length > 0 ? work.nested : work.unreadable).map((path) =>
      join((job.placement as Placement).root, path),
    );
    if (paths.length > 0) throw new Halt({ kind: 'park-failed', units, paths, why });
    all.push({ ...work, job, units });
  }
  return all;
}

async function beginParking(run: Run, { job, units, tree, paths }: OpenWork, prefix: string): Promise<void> {
  const repo = run.tree.repo as Repo;
  const { head } = job.base;
  const title = `Parked: ${units.join(', ')}`;
  const [message] = commitMessages(run.project, { type: 'chore', id: units.join(','), title, standard: title });
  const content = await run.tree.overlay(await treeOf(repo, head), tree, paths);
  const commit = await commitTree(repo, content, head, message as string);
  await run.tree.pin({ [`${job.id}/${commit}/parked`]: commit, [`${job.id}/${commit}/tree`]: tree });
  const inWorkspace: Parked = {
    units: Object.fromEntries([...job.units].map(([id, { digest }]) => [id, digest])),
    branch: freeBranchName(prefix, units[0] ?? '', (await listBranches(repo)).keys()),
    commit,
    from: head,
    files: paths,
    cause: { kind: 'user' },
  };
  const parked = await withoutUncommitted(run, job, inWorkspace, message as string);
  run.emit({ type: 'park.started', parked, tree, paths, whole: true, head, rewind: false });
}

function refuseConflicts(units: string[], paths: string[]): void {
  if (paths.length === 0) return;
  throw new UserError('tree', {
    message: `The work on ${units.join(', ')} conflicts with your checkout or with other open work, in ${paths.join(', ')}. Nothing was changed.`,
    hint: 'To park the work on branches instead, leave out --keep.',
  });
}
