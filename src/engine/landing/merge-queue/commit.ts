import { lockedIndex } from '../../../git/commits/refusal.ts';
import { commitOffBranch } from '../../../git/commits/revert.ts';
import { moveHead } from '../../../git/history/branches.ts';
import { isOnBranch } from '../../../git/history/log.ts';
import type { Repo } from '../../../git/repo.ts';
import { treeOf } from '../../../git/repo.ts';
import { mergeTrees } from '../../../git/snapshots/merge-trees.ts';
import type { PlanSource } from '../../../plans/source.ts';
import type { JobState } from '../../../state/job-state.ts';
import { relativePath } from '../../../system/files.ts';
import { planFiles } from '../../guards/plan/guarded-files.ts';
import { readCheckout } from '../../pool.ts';
import { currentHead } from '../../repository.ts';
import type { Run } from '../../run.ts';
import { Halt } from '../../run.ts';
import { commitContext, pauseIfRefused } from '../commit-files.ts';
import { followInIndex } from './user-index.ts';

/**
 * Commits what a job landed, and its marks in the plan. The commits are built on HEAD by merging, not from the working
 * files, so nothing that the user has left uncommitted or staged goes into them.
 */
export async function commitLanded(run: Run, job: JobState, source: PlanSource): Promise<void> {
  const repo = run.tree.repo as Repo;
  const landing = job.landing as NonNullable<JobState['landing']>;
  while (!landing.commits || !(await isOnBranch(repo, landing.commits.to))) {
    const from = (await currentHead(run)) as string;
    const to = await makeCommits(run, job, source, from);
    if (to === from) return;
    pauseIfRefused(lockedIndex(repo));
    run.emit({ type: 'landing.committing', from, to });
    // If the user has committed in the same moment, the commits are made again on top of that.
    await moveHead(repo, from, to, 'phase-run: land').catch(async (error: unknown) => {
      if ((await currentHead(run)) === from) throw error;
    });
  }
  await followInIndex(run, landing.commits);
}

/** Returns the last of the new commits, which no branch holds yet. */
async function makeCommits(run: Run, job: JobState, source: PlanSource, head: string): Promise<string> {
  const repo = run.tree.repo as Repo;
  const { before, after, written = after, messages } = job.landing as NonNullable<JobState['landing']>;
  const headTree = await treeOf(repo, head);
  // While the landing was paused, the user may have committed or discarded some of its files. That stands.
  const uncommitted = (await run.tree.changes(headTree, (await readCheckout(run)).tree)).map(({ path }) => path);
  const work = await mergeTrees(repo, before, headTree, await run.tree.overlay(before, after, uncommitted));
  if (work.conflicts.length > 0)
    throw new Halt({
      kind: 'landing-blocked',
      units: [...job.units.keys()],
      why: 'uncommitted',
      detail: '',
      paths: work.conflicts,
    });

  const marked = await withMarks(run, job, source);
  const withPlan = await mergeTrees(repo, written, work.tree, marked);
  // A plan that is not committed, or whose marked lines the user has edited, stays as uncommitted as it was.
  const whole = withPlan.conflicts.length > 0 ? work.tree : withPlan.tree;

  const { work: message = '', close } = messages ?? {};
  const wanted = close
    ? [
        { tree: work.tree, message },
        { tree: whole, message: close },
      ]
    : [{ tree: whole, message }];
  let tip = head;
  for (const commit of wanted) {
    if (commit.tree === (await treeOf(repo, tip))) continue;
    const made = await commitOffBranch(repo, { ...commit, parent: tip }, commitContext(run, 'runs', run.id, 'landing'));
    run.signal.throwIfAborted();
    if ('refusal' in made) throw new Halt({ kind: 'commit-refused', cause: 'git', said: made.refusal });
    tip = made.value;
  }
  return tip;
}

/** The tree that a landing wrote, with the plan as it is now. */
export async function withMarks(run: Run, job: JobState, source: PlanSource): Promise<string> {
  const { after, written = after } = job.landing as NonNullable<JobState['landing']>;
  const inTree = (path: string): string => relativePath(run.tree.root, path);
  const planPaths = [
    ...planFiles(source).map(inTree),
    ...Object.keys(job.guarded).map((path) => relativePath(job.placement?.root ?? '', path)),
  ];
  return run.tree.overlay(written, (await readCheckout(run)).tree, planPaths);
}
