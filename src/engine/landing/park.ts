import { join } from 'node:path';
import { Ownership } from '../../gates/ownership.ts';
import { refusePrivate, unstageAll } from '../../git/commits/commit.ts';
import { privateFiles } from '../../git/files/private-files.ts';
import { restoreFiles } from '../../git/files/restore.ts';
import {
  commitTree,
  createBranch,
  freeBranchName,
  listBranches,
  moveHead,
  stagedTree,
  withFiles,
} from '../../git/history/branches.ts';
import { hasUserMoved, readHead } from '../../git/history/head.ts';
import { type Repo, treeOf } from '../../git/repo.ts';
import { existsOnDisk } from '../../git/run/names.ts';
import type { Snapshot } from '../../git/snapshots/work-tree.ts';
import type { EventOf } from '../../model/events.ts';
import type { ParkRule } from '../../model/job.ts';
import { needsPerson, type Parked, wasSkipped } from '../../model/records.ts';
import { commitMessages } from '../../project/commit-messages.ts';
import { gateOf } from '../../state/job-state.ts';
import { stashSubmoduleWork } from '../../workspace/submodules.ts';
import { uncommitted } from '../checks/clean-tree.ts';
import { excludedPaths } from '../guarded-paths.ts';
import { snapshotOf } from '../job/worked.ts';
import { type Job, unitsOf } from '../job.ts';
import { Halt, type Run, scratchOf } from '../run.ts';
import { withoutUncommitted } from './park-isolated.ts';

// Save, prove, then remove. `beginParking` only makes commits; `finishParking` may be repeated after a kill at any point.

/** Commits the work of these units, and journals where it will go. Halts, with nothing touched, if some of it cannot be saved. */
export async function beginParking(job: Job, rule: ParkRule, ids: string[], cause: Parked['cause']): Promise<void> {
  const { run, state } = job;
  const { tree } = run;
  const repo = tree.repo as Repo;
  const snapshot = await snapshotOf(job);
  const nested = snapshot.nested.filter((path) => !state.base.nested.includes(path));
  if (nested.length > 0) throw new Halt({ kind: 'park-failed', units: ids, paths: nested, why: 'nested-repository' });
  const unreadable = snapshot.unreadable.map(({ path }) => path);
  if (unreadable.length > 0) throw new Halt({ kind: 'park-failed', units: ids, paths: unreadable, why: 'unreadable' });

  const everything = await withHidden(run, snapshot);
  const excluded = excludedPaths(run, state);
  // The base may hold an agent's tick that the user committed, and that must not come back.
  const committed = state.base.unattributed?.flatMap(({ paths }) => paths) ?? [];
  const kept = rule.ownsTree ? [...run.records, ...excluded.filter((path) => committed.includes(path))] : excluded;
  const changed = (await tree.changes(state.base.start, everything))
    .map(({ path }) => path)
    .filter((path) => !kept.includes(path));
  const share = shareOf(job, ids, changed);
  const paths = share ?? changed;
  const exposed = (await refusePrivate(repo, paths))?.paths;
  if (exposed) throw new Halt({ kind: 'park-failed', units: ids, paths: exposed, why: 'private' });
  const { head } = await readHead(repo);
  const message = (title: string): string =>
    commitMessages(run.project, { type: 'chore', id: ids.join(','), title, standard: title })[0] as string;
  const save = (content: string, parent: string | null, title: string): Promise<string> =>
    commitTree(repo, content, parent, message(title));

  const headTree = await treeOf(repo, head);
  const start = await tree.overlay(state.base.start, headTree, await privateFiles(repo));
  const earlier = rule.ownsTree ? await stagedOnly(run, headTree, everything) : start;
  const note = rule.ownsTree ? 'What was staged' : 'The uncommitted work that this builds on';
  const parent = earlier === headTree && head ? head : await save(earlier, head, note);
  const under = rule.ownsTree ? await treeOf(repo, state.base.head) : start;
  const title = `Parked: ${ids.join(', ')}`;
  const commit = await save(await tree.overlay(under, everything, paths), parent, title);
  await tree.pin({ [`${state.id}/${commit}/parked`]: commit, [`${state.id}/${commit}/tree`]: everything });

  const hasNoWork = paths.length === 0 && parent === state.base.head;
  const parked: Parked = {
    units: Object.fromEntries(ids.map((id) => [id, state.units.get(id)?.digest ?? ''])),
    branch:
      (hasNoWork && needsPerson(cause)) || (wasSkipped(cause) && (hasNoWork || (paths.length === 0 && !rule.ownsTree)))
        ? ''
        : freeBranchName(rule.prefix, ids[0] ?? '', (await listBranches(repo)).keys()),
    commit,
    from: rule.ownsTree ? state.base.head : parent,
    files: paths,
    cause,
  };
  const commitsStay = state.base.ownCommits?.length || (!rule.ownsTree && head !== state.base.head);
  if (commitsStay) run.emit({ type: 'notice', notice: { kind: 'commits-stay' } });
  run.emit({
    type: 'park.started',
    parked: await withoutUncommitted(run, state, parked, message(title)),
    tree: everything,
    paths,
    whole: share === null,
    head,
    rewind: rule.ownsTree,
  });
}

/** Makes the branch, proves that it holds the work, and only then takes the work out of the tree. Returns whether the job is closed. */
export async function finishParking({ run, state }: Job): Promise<boolean> {
  const intent = state.parking as EventOf<'park.started'>;
  const { tree } = run;
  const repo = tree.repo as Repo;
  const { parked, whole } = intent;
  const { branch } = parked;
  const units = Object.keys(parked.units);
  const paths = new Set(intent.paths);
  const differing = async (from: string, to: string): Promise<string[]> =>
    (await tree.changes(from, to)).map(({ path }) => path).filter((path) => paths.has(path));

  if (branch && !(await listBranches(repo)).has(branch)) await createBranch(repo, branch, parked.commit);
  const tip = branch ? ((await listBranches(repo)).get(branch) ?? null) : parked.commit;
  const unsaved = await differing(await treeOf(repo, parked.withUncommitted ?? tip), intent.tree);
  if (tip !== parked.commit || unsaved.length > 0)
    throw new Halt({ kind: 'park-failed', units, branch, paths: unsaved, why: 'not-saved' });

  // A file that is no longer as it was saved is either back already, or has been edited since and must stay.
  const moved = new Set(await differing(intent.tree, await withHidden(run, await tree.snapshot(state.base))));
  // So must one that the user has committed since.
  const { head } = await readHead(repo);
  const hasUserCommitted = head !== intent.head && head !== state.base.head;
  if (hasUserCommitted)
    for (const path of await differing(await treeOf(repo, intent.head), await treeOf(repo, head))) moved.add(path);
  const back = (await tree.changes(state.base.start, intent.tree)).filter(
    ({ path }) => paths.has(path) && !moved.has(path),
  );
  await restoreFiles(repo, scratch(run), new Map(back.map(({ path, before }) => [path, before])), {
    keptIn: parked.withUncommitted ?? parked.commit,
    emit: run.emit,
  });
  const inSubmodules = (gateOf(state, 'verify').last?.findings ?? [])
    .filter((item) => item.kind === 'submodule-work' && item.units.every((id) => units.includes(id)))
    .flatMap(({ detail }) => detail?.split('\n') ?? []);
  await stashSubmoduleWork(tree.root, inSubmodules, `Parked with ${branch || units.join(', ')}`, run.emit);
  const now = await tree.snapshot(state.base);
  const left = await differing(state.base.start, await withHidden(run, now));
  if (intent.rewind) left.push(...(await rewind(run, intent.head, state.base.head)));

  run.emit({ type: 'park.finished', parked });
  if (whole) run.emit({ type: 'wave.closed', outcome: 'parked', tree: now.tree });
  if (left.length > 0)
    throw new Halt({ kind: 'park-failed', units, branch, paths: [...new Set(left)], why: 'not-clean' });
  return whole;
}

/** The paths of these units alone. Null when they are the whole job, or when some changed path has no single owner. */
function shareOf(job: Job, ids: string[], changed: string[]): string[] | null {
  const { run, state } = job;
  if (ids.length === state.units.size) return null;
  const work = unitsOf(job).map((unit) => ({ unit, wrote: state.units.get(unit.id)?.wrote ?? [] }));
  const ownership = new Ownership(work, run.tree.root, run.project.appRoot);
  ownership.learn(changed);
  const owners = changed.map((path) => [...new Set([...ownership.charged(path), ...ownership.owners(path)])]);
  if (state.shared || owners.some((list) => list.length !== 1)) return null;
  return changed.filter((_, at) => ids.includes(owners[at]?.[0] ?? ''));
}

/** HEAD's tree, with the staged versions that the working files no longer hold. What was ignored at the base stays out. */
async function stagedOnly(run: Run, headTree: string, everything: string): Promise<string> {
  const { tree } = run;
  const staged = await stagedTree(tree.repo as Repo, scratch(run));
  const unlike = (await tree.changes(staged, everything)).filter(
    ({ path, before, after }) => before && (after || !existsOnDisk(tree.root, path)),
  );
  return tree.overlay(
    headTree,
    staged,
    unlike.map(({ path }) => path),
  );
}

/** Returns to the recorded HEAD, unless someone has moved it since it was saved. Gives what is then not clean. */
async function rewind(run: Run, saved: string | null, recorded: string | null): Promise<string[]> {
  const repo = run.tree.repo as Repo;
  const { head } = await readHead(repo);
  if (await hasUserMoved(repo, recorded)) return uncommitted(run);
  if (head !== recorded) {
    if (head !== saved || !head || !recorded) return ['HEAD'];
    await moveHead(repo, head, recorded);
  }
  await unstageAll(repo);
  return uncommitted(run);
}

/** Files behind a new ignore rule are work too, and the rule is about to go. */
function withHidden(run: Run, { tree, hidden }: Snapshot): Promise<string> {
  return withFiles(run.tree.repo as Repo, scratch(run), tree, hidden);
}

function scratch(run: Run): string {
  return join(scratchOf(run), 'park');
}
