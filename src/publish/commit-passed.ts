import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { commitContext, currentHead, followInIndex, Halt, type Run, uncommitted } from '../engine/index.ts';
import { commitOffBranch, runHook } from '../git/commits/revert.ts';
import { moveHead } from '../git/history/branches.ts';
import { isOnBranch } from '../git/history/log.ts';
import { type Repo, treeOf } from '../git/repo.ts';
import { overlayTree } from '../git/snapshots/diff.ts';
import { mergeTrees } from '../git/snapshots/merge-trees.ts';
import { fileSizes, storeFile, treeIds, writeBlob } from '../git/snapshots/objects.ts';
import type { Entry } from '../model/events.ts';
import { formatOf, sourceFor } from '../plans/formats.ts';
import { readablePlan } from '../plans/source.ts';
import { commitMessages } from '../project/commit-messages.ts';
import { type PassedJob, planHistory } from '../state/plan-history.ts';
import { UserError } from '../system/errors.ts';
import { relativePath } from '../system/files.ts';
import { changedBy, commitOf } from './facts.ts';

/** Commits that no branch holds yet. */
export interface Pending {
  from: string;
  to: string;
  jobs: Record<string, string>;
}

/**
 * Makes a commit for each job that passed and is not committed. Each is built on the last by merging what the job
 * changed, not from the working files, so nothing that the user has left uncommitted goes into it.
 */
export async function preparePassed(run: Run, entries: Entry[], plans: string[]): Promise<Pending | null> {
  const { tree } = run;
  const repo = tree.repo as Repo;
  await finishInterrupted(run, entries);
  const from = (await currentHead(run)) as string;
  const dirty = await uncommitted(run);
  const pending: Pending = { from, to: from, jobs: {} };
  const { passed } = planHistory(entries, ({ path }) => plans.includes(relativePath(tree.root, path)));
  for (const [at, job] of passed.entries()) {
    const { past } = job;
    const paths = changedBy(job).filter((path) => dirty.includes(path));
    if (paths.length === 0 || (job.commit && (await isOnBranch(repo, job.commit)))) continue;
    // A commit that a rebase has replaced holds the work already.
    if (past.commits || (await isDiscarded(run, job, passed.slice(at + 1)))) continue;
    const units = [...past.units.keys()].join(', ');
    const isKept = !(await treeIds(repo, [past.base.tree, past.tree])).includes(null);
    const onto = await treeOf(repo, pending.to);
    const work =
      isKept && (await mergeTrees(repo, past.base.tree, onto, await tree.overlay(past.base.tree, past.tree, paths)));
    if (!work || work.conflicts.length > 0) {
      // The user has committed it, and changed the files again since.
      if (await commitOf(repo, job)) continue;
      if (!work)
        refuse(`The snapshots of ${units} have been pruned, so its changes cannot be separated from yours`, paths);
      refuse(`The changes of ${units} cannot be separated from other changes to the same lines`, work.conflicts);
    }
    if (work.tree === onto) continue;
    pending.to = await commit(run, job, await withTicks(run, job, work.tree), pending.to);
    pending.jobs[past.id] = pending.to;
  }
  return pending.to === from ? null : pending;
}

/** Whether the user threw a job's work away: its units are open again, or a later job began without any of it. */
async function isDiscarded(run: Run, job: PassedJob, later: PassedJob[]): Promise<boolean> {
  const { plan, units, base } = job.past;
  const planned = readablePlan(sourceFor(plan.path, run.tree.root))?.units.filter(({ id }) => units.has(id)) ?? [];
  const tasks = planned.flatMap((unit) => unit.tasks);
  if (tasks.length > 0 && tasks.every(({ status }) => status === 'open')) return true;
  for (const { past } of later.filter((other) => [...other.past.units.keys()].some((id) => units.has(id)))) {
    if ((await treeIds(run.tree.repo as Repo, [base.tree, past.base.tree])).includes(null)) continue;
    const changes = await run.tree.changes(base.tree, past.base.tree);
    if (!changes.some(({ path }) => changedBy(job).includes(path))) return true;
  }
  return false;
}

/** Moves the current branch to the commits. No working file changes. */
export async function landPassed(run: Run, pending: Pending): Promise<void> {
  run.emit({ type: 'pr.committing', ...pending });
  await moveHead(run.tree.repo as Repo, pending.from, pending.to, 'phase-run: commit');
  await followInIndex(run, pending);
  run.emit({ type: 'pr.committed' });
}

/** A kill may have come between the move of the branch and that of the index. */
async function finishInterrupted(run: Run, entries: Entry[]): Promise<void> {
  const last = entries.findLast(({ type }) => type === 'pr.committing' || type === 'pr.committed');
  if (last?.type !== 'pr.committing' || last.to !== (await currentHead(run))) return;
  await followInIndex(run, last);
  run.emit({ type: 'pr.committed' });
}

/** The tree with the job's ticks in its plan. A plan that is not committed, or whose tasks differ there, stays as it is. */
async function withTicks(run: Run, { past, marks }: PassedJob, tree: string): Promise<string> {
  const repo = run.tree.repo as Repo;
  const path = relativePath(repo.root, past.plan.path);
  if ((await fileSizes(repo, [`${tree}:${path}`]))[0] === null) return tree;
  const scratch = run.store.folder('scratch', run.id, 'ticks');
  const copy = join(scratch, path);
  mkdirSync(dirname(copy), { recursive: true });
  await writeBlob(repo, `${tree}:${path}`, copy);
  try {
    formatOf(past.plan).open(copy, scratch).mark(marks, []);
  } catch (error) {
    if (error instanceof UserError) return tree;
    throw error;
  }
  const after = await storeFile(repo, path, readFileSync(copy), scratch);
  return overlayTree(repo, join(scratch, 'index'), tree, [{ path, after }]);
}

/** Takes the first message that the commit-msg hook accepts. */
async function commit(run: Run, { past }: PassedJob, tree: string, parent: string): Promise<string> {
  const repo = run.tree.repo as Repo;
  const context = commitContext(run, 'pull-requests', run.id);
  const units = [...past.units.keys()].map((id) => ({ id, title: past.titles?.get(id) ?? '' }));
  const messages = commitMessages(run.project, {
    type: 'feat',
    id: units.map(({ id }) => id).join(','),
    title: units.map(({ title }) => title).join('; '),
    standard: `Sprint ${units.map(({ id, title }) => `${id}: ${title}`).join('; ')}`,
  });
  const file = join(context.dir, 'proposed-message');
  let said = '';
  for (const message of messages) {
    writeFileSync(file, message);
    const checked = await runHook(repo, ['commit-msg', file], context);
    const made =
      'refusal' in checked
        ? checked
        : await commitOffBranch(repo, { tree, parent, message: readFileSync(file, 'utf8') }, context);
    if ('value' in made) return made.value;
    said = made.refusal;
  }
  throw new Halt({ kind: 'commit-refused', cause: 'git', said });
}

function refuse(cause: string, paths: string[]): never {
  throw new UserError('tree', {
    message: `${cause}: ${paths.slice(0, 10).join(', ')}. Nothing was committed or pushed.`,
    hint: 'Commit these files yourself, and run the same command again.',
  });
}
