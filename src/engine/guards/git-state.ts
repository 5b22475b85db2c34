import {
  droppedUserCommit,
  type HeadState,
  isAncestor,
  movesSince,
  pushedRef,
  type RefsState,
  readRefs,
  reflogLength,
} from '../../git/history/head.ts';
import type { Repo } from '../../git/repo.ts';
import type { Base } from '../../model/records.ts';
import { Halt, type Run } from '../run.ts';
import type { Guard } from './guard.ts';

/** Stops the run if agents switched branch, pushed or left a merge or rebase open. Reports their commits. */
export const gitStateGuard: Guard = {
  async begin(run) {
    const { repo } = run.tree;
    if (!repo) return undefined;
    const before = await readRefs(repo);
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

export function haltIfMoved(before: Pick<Base, 'branch' | 'operation'>, after: HeadState): void {
  if (after.operation && after.operation !== before.operation) {
    throw new Halt({ kind: 'git-moved', how: 'operation-open', detail: `A ${after.operation} was left open.` });
  }
  if (after.branch !== before.branch) {
    const detail = `HEAD moved from ${before.branch ?? 'a detached HEAD'} to ${after.branch ?? 'a detached HEAD'}.`;
    throw new Halt({ kind: 'git-moved', how: 'switched-branch', detail });
  }
}
