import { lockedIndex } from '../../../git/commits/refusal.ts';
import { commitOffBranch } from '../../../git/commits/revert.ts';
import { moveHead } from '../../../git/history/branches.ts';
import { type Repo, treeOf } from '../../../git/repo.ts';
import { mergeTrees } from '../../../git/snapshots/merge-trees.ts';
import type { Mark } from '../../../model/unit.ts';
import type { PlanSource } from '../../../plans/source.ts';
import { commitMessages } from '../../../project/commit-messages.ts';
import { relativePath } from '../../../system/files.ts';
import { poolOf, readCheckout } from '../../pool.ts';
import type { Run } from '../../run.ts';
import { Halt } from '../../run.ts';
import { commitContext, pauseIfRefused, planSubject } from '../commit-files.ts';
import { followInIndex } from './user-index.ts';

/** Writes marks into the checkout's plan between two landings. With `commits`, it commits them and none of the user's edits. */
export function markBetweenLandings(run: Run, source: PlanSource, marks: Mark[], commits: boolean): Promise<void> {
  return poolOf(run).inCheckout(async () => {
    const before = await readCheckout(run);
    if (source.mark(marks) === 0 || !commits) return;
    const repo = run.tree.repo as Repo;
    const from = before.head as string;
    const path = relativePath(run.tree.root, source.path);
    const marked = await run.tree.overlay(before.tree, (await readCheckout(run)).tree, [path]);
    const headTree = await treeOf(repo, from);
    const { tree, conflicts } = await mergeTrees(repo, before.tree, headTree, marked);
    // A plan that is not committed, or whose marked lines the user has edited, stays as uncommitted as it was.
    if (conflicts.length > 0 || tree === headTree || before.operation) return;
    const [message = ''] = commitMessages(run.project, planSubject(source.read(), 'decision'));
    const context = commitContext(run, 'runs', run.id, 'decision');
    const made = await commitOffBranch(repo, { tree, parent: from, message }, context);
    run.signal.throwIfAborted();
    if ('refusal' in made) throw new Halt({ kind: 'commit-refused', cause: 'git', said: made.refusal });
    pauseIfRefused(lockedIndex(repo));
    await moveHead(repo, from, made.value, 'phase-run: settle blocked tasks');
    await followInIndex(run, { from, to: made.value });
  });
}
