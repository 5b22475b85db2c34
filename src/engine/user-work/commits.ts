import { join } from 'node:path';
import { commitsSince } from '../../git/commits/commit.ts';
import { withoutChange } from '../../git/files/reverse.ts';
import { type BranchMove, isAncestor, movesSince, readHead } from '../../git/history/head.ts';
import { isOnBranch } from '../../git/history/log.ts';
import { type Repo, treeOf } from '../../git/repo.ts';
import { overlayTree } from '../../git/snapshots/diff.ts';
import { freezeRules } from '../../git/snapshots/ignore.ts';
import { fileBytes, storeFile, treeIds } from '../../git/snapshots/objects.ts';
import type { Change, TreeEntry } from '../../git/snapshots/work-tree.ts';
import type { Base, Guarded } from '../../model/records.ts';
import type { JobState } from '../../state/job-state.ts';
import { readIfExists } from '../../system/files.ts';
import { unique } from '../../system/text.ts';
import { isSetting } from '../guarded-paths.ts';
import { forJob, type Run, scratchOf } from '../run.ts';

/** The part of a run that is needed here, since after a kill this comes before the config is read. */
type Context = Pick<Run, 'id' | 'tree' | 'store' | 'emit'>;

/** Which side is kept when a file and a change to it conflict. */
type Winner = 'change' | 'file';

/**
 * Moves what the user has committed, pulled, merged, amended, rebased or reset since the job's base into that base and
 * into the guarded copies. Call it before the tree is compared with either.
 */
export async function followUserCommits(context: Context, job: JobState): Promise<void> {
  const { tree, emit } = forJob(context, job.id);
  const { repo } = tree;
  // Whatever is committed in an isolated job's workspace is that job's work.
  if (!repo || job.parking || job.placement) return;
  const old = job.base;
  const { head, branch } = await readHead(repo);
  if (!head || head === old.head || branch !== old.branch) return;
  const moves = await branchMoves(repo, job, head);
  const last = moves.findLastIndex(({ byUser }) => byUser);
  const newHead = moves[last]?.to;
  if (!newHead) return;

  const work = await workSoFar(context, job);
  let { start, tree: compared } = old;
  let { guarded, marksFrom } = job;
  const paths: string[] = [];
  const ownCommits = [...(old.ownCommits ?? [])];
  const unattributed = [...(old.unattributed ?? [])];
  for (const move of moves.slice(0, last + 1)) {
    const changes = await changesOf(context, { ...old, start }, move);
    // An agent's commit under the user's can no longer be taken back, but it is still work to be judged.
    start = await applied(context, start, changes);
    if (!move.byUser) {
      ownCommits.push(...(await commitsSince(repo, move.from, move.to)).map(({ id }) => id));
      continue;
    }
    // A commit takes its content from the working files, so it may hold the job's work. That too is still judged.
    const theirs = changes.filter((change) => !(move.action === 'commit' && work(change)));
    if (move.action === 'commit' && job.implementing) {
      // After `git add -A`, nothing tells the implementer's other files, or its marks in the plan, from the user's.
      unattributed.push({ before: old.tree, paths: theirs.map(({ path }) => path) });
      const planFiles = changes
        .map(({ path }) => join(tree.root, path))
        .filter((file) => file in job.guarded && !isSetting(job, file));
      if (planFiles.length > 0)
        marksFrom = { ...Object.fromEntries(planFiles.map((file) => [file, guarded[file] ?? ''])), ...marksFrom };
    }
    compared = await applied(context, compared, theirs);
    guarded = await guardedAfter(context, { ...job, guarded }, changes);
    paths.push(...theirs.map(({ path }) => path));
  }

  const ignoreFiles = unique(paths).filter((path) => /(^|\/)\.gitignore$/.test(path));
  const ignoreRules = [
    old.ignoreRules,
    ...(ignoreFiles.length > 0 ? [await freezeRules(repo, ignoreFiles, compared)] : []),
  ];
  const base: Base = {
    ...old,
    head: newHead,
    start,
    tree: compared,
    ignoreRules: ignoreRules.join('\n'),
    ownCommits,
    unattributed,
  };
  await tree.pin({ [`${job.id}/${newHead}/start`]: start, [`${job.id}/${newHead}/base`]: compared });
  emit({ type: 'wave.followed', base, guarded, marksFrom });
  emit({ type: 'notice', notice: { kind: 'user-commits', head: newHead, paths: unique(paths) } });
  tree.restart?.();
}

/** A tree from before a plan's work, with what the user committed during its jobs, so that a review of the whole leaves that out. */
export async function withUserCommits(run: Run, before: string, plan: string): Promise<string> {
  const { repo } = run.tree;
  if (!repo) return before;
  const waves = [...run.state.past, ...run.state.jobs.values()];
  let tree = before;
  for (const { from, to, head } of waves.flatMap((job) => (job.plan.path === plan ? (job.followed ?? []) : []))) {
    const isPruned = (await treeIds(repo, [from, to])).includes(null);
    if (isPruned || !head || !(await isOnBranch(repo, head))) continue;
    // A change that builds on the plan's work cannot be parted from it, and stays under review.
    tree = await applied(run, tree, await run.tree.changes(from, to), 'file');
  }
  return tree;
}

/** The reflog says who moved the branch. Without one, only what follows an orderly stop is known to be the user's. */
async function branchMoves(repo: Repo, { base, suspended }: JobState, head: string): Promise<BranchMove[]> {
  const logged = await movesSince(repo, base.branch, base.head);
  if (logged.at(-1)?.to === head || suspended?.head === undefined || suspended.head === head) return logged;
  const stopped = suspended.head;
  const action = !stopped || (await isAncestor(repo, stopped, head)) ? 'commit' : 'reset';
  return [
    ...(stopped && stopped !== base.head ? [{ from: base.head, to: stopped, action: '', byUser: false }] : []),
    { from: stopped, to: head, action, byUser: true },
  ];
}

/** Tells whether a change may be the job's own: to a path that it had changed, or in the modules of an agent at work. */
async function workSoFar({ tree }: Context, job: JobState): Promise<(change: Change) => boolean> {
  const atStop = job.suspended ? await tree.changes(job.base.tree, job.suspended.tree) : [];
  const known = new Set([
    ...job.worked,
    ...[...job.units.values()].flatMap(({ wrote }) => wrote),
    ...atStop.map(({ path }) => path),
  ]);
  const isInModule = (path: string): boolean => job.workingIn.some((module) => `${path}/`.startsWith(`${module}/`));
  return ({ path, after }) => known.has(path) || (after !== null && isInModule(path));
}

/** What a move changed in the working files. `git reset --soft` and `git rm --cached` change only the branch. */
async function changesOf({ tree }: Context, base: Base, { from, to, action }: BranchMove): Promise<Change[]> {
  const changes = await tree.changes(await treeOf(tree.repo as Repo, from), to);
  const isDoubtful = ({ after }: Change): boolean => action === 'reset' || (action === 'commit' && !after);
  if (!changes.some(isDoubtful)) return changes;
  const onDisk = new Set((await tree.changes(base.start, (await tree.snapshot(base)).tree)).map(({ path }) => path));
  return changes.filter((change) => !isDoubtful(change) || onDisk.has(change.path));
}

/** The snapshot with these changes merged into it. */
async function applied(
  context: Context,
  snapshot: string,
  changes: Change[],
  winner: Winner = 'change',
): Promise<string> {
  if (changes.length === 0) return snapshot;
  const repo = context.tree.repo as Repo;
  const files = await context.tree.changes(await treeOf(repo, null), snapshot);
  const entries = new Map(files.map(({ path, after }) => [path, after]));
  const results: Change[] = [];
  for (const change of changes)
    results.push({ ...change, after: await merged(context, entries.get(change.path) ?? null, change, winner) });
  return overlayTree(repo, join(scratch(context), 'index'), snapshot, results);
}

/** The guarded copies with these changes merged into them. */
async function guardedAfter(context: Context, job: JobState, changes: Change[]): Promise<Guarded> {
  const { tree, store } = context;
  const repo = tree.repo as Repo;
  const guarded = { ...job.guarded };
  for (const change of changes) {
    const file = join(tree.root, change.path);
    if (!(file in guarded) && !isSetting(job, file)) continue;
    const copy = guarded[file];
    const entry = await merged(
      context,
      copy ? await storeFile(repo, change.path, store.load(copy), scratch(context)) : null,
      change,
    );
    // Git may store other line endings than the file has. A link is guarded by what it points to.
    const now = readIfExists(file);
    const isOnDisk =
      now && (entry?.mode === '120000' || entry?.id === (await storeFile(repo, change.path, now, scratch(context))).id);
    const bytes = isOnDisk ? now : entry && (await fileBytes(repo, change.path, entry));
    guarded[file] = bytes ? store.save(bytes) : '';
  }
  return guarded;
}

/** A file with a committed change merged into it. */
async function merged(
  context: Context,
  file: TreeEntry | null,
  change: Change,
  winner: Winner = 'change',
): Promise<TreeEntry | null> {
  const reversed = { ...change, before: change.after, after: change.before };
  const result = await withoutChange(context.tree.repo as Repo, reversed, file, scratch(context));
  if (result !== undefined) return result;
  return winner === 'change' ? change.after : file;
}

function scratch(context: Context): string {
  return scratchOf(context, 'user-commits');
}
