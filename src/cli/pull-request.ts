import { type Records, readRecords } from '../commands/status/runs.ts';
import { currentBranch, Halt, type Run, uncommitted } from '../engine/index.ts';
import type { Ending } from '../model/endings.ts';
import type { Entry } from '../model/events.ts';
import { landPassed, preparePassed } from '../publish/commit-passed.ts';
import { gatherFacts, type Source } from '../publish/facts.ts';
import { findTarget, leaveDefaultBranch, publishPlan, type Target } from '../publish/plan.ts';
import { UserError } from '../system/errors.ts';
import { relativePath } from '../system/files.ts';
import { unique } from '../system/text.ts';
import { list } from '../views/format.ts';
import { isDraft, planBody, pullRequestTitle } from '../views/pull-request/body.ts';

/** After these, the user wants nothing more done, or the branch is not as the run left it. */
const NO_PUSH = new Set<Ending['kind']>(['signal', 'git-moved', 'error', 'red-baseline']);

/** Does `work` on a branch that can have a pull request, and then opens or updates that. `plans` are absolute paths. */
export async function withPullRequest(run: Run, plans: string[], work: () => Promise<Ending>): Promise<Ending> {
  const target = await findTarget(run);
  const paths = plans.map((path) => relativePath(run.tree.root, path));
  const [{ entries }] = recordsOf(run);
  const pending = await preparePassed(run, entries, paths);
  if (pending && run.state.jobs.size > 0)
    throw new UserError('tree', {
      message: 'Work that has passed is not committed yet, and unfinished work has been built on top of it.',
      hint: 'Finish that without --pr, or give it up with `phase-run abandon`. Then run `phase-run pr`.',
    });
  const goBack = await leaveDefaultBranch(run, target, entries, paths);
  if (pending) await landPassed(run, pending);
  const ending = await work().catch(async (error: unknown) => {
    if (error instanceof Halt && !NO_PUSH.has(error.ending.kind)) return error.ending;
    await goBack();
    throw error;
  });
  if (NO_PUSH.has(ending.kind) || !(await publish(run, target, paths))) await goBack();
  return ending;
}

/** False if there was nothing to push. */
async function publish(run: Run, target: Target, wanted: string[]): Promise<boolean> {
  const { root, repo } = run.tree;
  const trees = recordsOf(run);
  const branch = await currentBranch(run);
  const scheduled = run.state.summary.plans.map(({ plan }) => relativePath(root, plan.path));
  const plans = unique([...plansOn(trees[0].entries, branch), ...wanted, ...scheduled]);
  const facts = await gatherFacts({
    repo,
    journals: journalsOf(trees[0], trees),
    app: relativePath(root, run.project.appRoot),
    plans,
    base: target.commit,
    web: target.hosted.web,
  });
  const left = run.state.jobs.size > 0 ? [] : await uncommitted(run);
  if (left.length > 0) {
    const problem = { message: `These changes are not committed, and stay out of the pull request: ${list(left)}` };
    run.emit({ type: 'notice', notice: { kind: 'warning', problem } });
  }
  const pullRequest = await publishPlan(run, target, {
    title: pullRequestTitle(facts),
    draft: isDraft(facts),
    body: (limit) => planBody(facts, limit),
  });
  run.emit({ type: 'pr.published', branch, plans, pullRequest });
  return pullRequest.status !== 'empty';
}

/** The plans that a branch's pull request already covers. */
export function plansOn(entries: Entry[], branch: string | null): string[] {
  return entries.flatMap((entry) => (entry.type === 'pr.published' && entry.branch === branch ? entry.plans : []));
}

/** The journals of all trees, that of `first` first. A removed worktree's paths have been moved to the main checkout. */
export function journalsOf(first: Records, trees: Records[]): Source['journals'] {
  const journal = ({ root, entries }: Records): Source['journals'][0] => ({
    root: root ?? (trees[0]?.root as string),
    entries,
  });
  return [journal(first), ...trees.filter((tree) => tree !== first).map(journal)];
}

function recordsOf({ tree, store }: Run): [Records, ...Records[]] {
  return readRecords({ repo: tree.repo, store, treeRoot: tree.root });
}
