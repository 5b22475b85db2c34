import {
  droppedUserCommit,
  type HeadState,
  isAncestor,
  movesSince,
  pushedRef,
  type RefsState,
  readHead,
  readRefs,
  reflogLength,
} from '../../git/history/head.ts';
import { openRepo, type Repo } from '../../git/repo.ts';
import { detachHead } from '../../git/worktrees/detached.ts';
import type { Base } from '../../model/records.ts';
import { Halt, jobOf, type Run } from '../run.ts';
import type { Guard } from './guard.ts';

type HeadBefore = Pick<Base, 'head' | 'branch' | 'operation'>;

/** Stops the run if agents switched branch, pushed or left a merge or rebase open. Reports their commits. */
export const gitStateGuard: Guard = {
  async begin(run) {
    const { repo } = run.tree;
    if (!repo) return undefined;
    const before = await readRefs(repo);
    if (run.checkoutRoot) return { end: () => compareInWorkspace(run, repo, before) };
    const logged = await reflogLength(repo, before.branch);
    return { end: () => compare(run, repo, before, logged) };
  },
};

async function compare(run: Run, repo: Repo, before: RefsState, logged: number): Promise<void> {
  const after = await readRefs(repo);
  haltIfMoved(before, after);
  const dropped = await droppedUserCommit(repo, after.branch, logged);
  if (dropped) {
    // The ref is outside the run's own prefix, so that pruning never removes it.
    await run.tree.pin({ [`dropped/${dropped}`]: dropped });
    run.emit({ type: 'notice', notice: { kind: 'history-rewritten', was: dropped } });
  }
  const moves = after.head === before.head ? [] : await movesSince(repo, after.branch, before.head);
  if (moves.length > 0 && moves.every(({ byUser }) => byUser)) return;
  const pushed = await pushedRef(repo, before, after);
  if (pushed) throw new Halt({ kind: 'git-moved', how: 'pushed', detail: `${pushed} was updated by a push.` });
  if (!after.head || after.head === before.head) return;
  if (before.head && !(await isAncestor(repo, before.head, after.head)))
    run.emit({ type: 'notice', notice: { kind: 'history-rewritten', was: before.head } });
  else run.emit({ type: 'notice', notice: { kind: 'agent-committed', head: after.head } });
}

/** A workspace shares its refs with the checkout, where the user may push. Only its files land, so its commits need no notice. */
async function compareInWorkspace(run: Run, repo: Repo, before: RefsState): Promise<void> {
  const after = await readRefs(repo);
  await checkHead(run, before, after);
  const moved = [...after.remotes].filter(([ref, commit]) => before.remotes.get(ref) !== commit);
  if (moved.length === 0) return;
  const { head } = await readHead(await openRepo(run.checkoutRoot as string));
  const remotes = new Map<string, string>();
  for (const [ref, commit] of moved) if (!head || !(await isAncestor(repo, commit, head))) remotes.set(ref, commit);
  const pushed = await pushedRef(repo, before, { ...after, remotes });
  // What the workspace was filled from is the user's too, even if they have since left that branch.
  const from = jobOf(run)?.placement?.from.head;
  if (pushed && !(from && (await isAncestor(repo, remotes.get(pushed) as string, from))))
    throw new Halt({ kind: 'git-moved', how: 'pushed', detail: `${pushed} was updated by a push.` });
}

/**
 * Stops the run if HEAD is on another branch, or a merge or rebase is open. A workspace's HEAD is detached again
 * instead, so that nothing is committed on a branch that an agent made. Its files stay as they are, and are judged.
 */
export async function checkHead(run: Run, before: HeadBefore, after: HeadState): Promise<void> {
  const { repo, root } = run.tree;
  if (!run.checkoutRoot || !repo || !before.head) return haltIfMoved(before, after);
  if (after.operation)
    throw new Halt({
      kind: 'git-moved',
      how: 'operation-open',
      detail: `A ${after.operation} was left open in ${root}.`,
    });
  const isAhead = after.head === before.head || (after.head && (await isAncestor(repo, before.head, after.head)));
  if (after.branch || !isAhead) await detachHead(root, isAhead ? (after.head as string) : before.head);
}

function haltIfMoved(before: HeadBefore, after: HeadState): void {
  if (after.operation && after.operation !== before.operation) {
    throw new Halt({ kind: 'git-moved', how: 'operation-open', detail: `A ${after.operation} was left open.` });
  }
  if (after.branch !== before.branch) {
    const detail = `HEAD moved from ${before.branch ?? 'a detached HEAD'} to ${after.branch ?? 'a detached HEAD'}.`;
    throw new Halt({ kind: 'git-moved', how: 'switched-branch', detail });
  }
}
