import { commitContext, currentHead, pauseIfRefused, type Run } from '../engine/index.ts';
import { abortMerge, beginMerge, interruptedMerge, mergeHead, withMarkers } from '../git/commits/open-merge.ts';
import { isAncestor } from '../git/history/head.ts';
import type { Repo } from '../git/repo.ts';
import type { Subject } from '../model/commits.ts';
import type { Merge } from '../model/feature.ts';
import { commitMessages } from '../project/commit-messages.ts';
import type { FeatureState } from '../state/feature-state.ts';
import type { Upstream } from './publish.ts';

/** `refused` says why the branch cannot have a pull request. */
export type Merged = { kind: 'changed' | 'same' | 'conflict' } | { kind: 'refused'; files: string[]; reason: string };

export interface Merging {
  subject: Subject;
  /** The last merge that an earlier run began. */
  earlier?: Merge;
  /** Git merges only what is committed, so this commits what phase-run has written. */
  commitRecords(): Promise<unknown>;
}

/** Merges the default branch into the current one. A conflict is left open. */
export async function mergeUpstream(
  run: Run,
  { ref, commit }: Upstream,
  { subject, earlier, commitRecords }: Merging,
): Promise<Merged> {
  const repo = run.tree.repo as Repo;
  const report = (merge: Omit<Merge, 'ref'>): void => run.emit({ type: 'feature.merged', merge: { ref, ...merge } });
  // A conflict that blocked an earlier run has been concluded by someone else since.
  const marked = earlier?.status === 'conflict' ? await withMarkers(repo, earlier.conflicts, [commit]) : [];
  if (marked.length > 0) return { kind: 'refused', files: marked, reason: 'conflict markers were committed' };
  if (await isAncestor(repo, commit, 'HEAD')) {
    report({ status: 'up-to-date', conflicts: [] });
    return { kind: 'same' };
  }
  await commitRecords();
  const before = (await currentHead(run)) as string;
  run.emit({ type: 'feature.merging', ref, commit, head: before });
  const context = commitContext(run, 'runs', run.id, 'merge');
  const begun = await beginMerge(repo, commit, commitMessages(run.project, subject), context);
  if (begun.kind === 'not-committed') {
    pauseIfRefused(begun.refusal);
    const reason = begun.refusal.said || 'a git hook refused the merge, and gave no reason';
    return { kind: 'refused', files: [], reason };
  }
  if (begun.kind === 'refused') return { kind: 'refused', files: [], reason: begun.said };
  if (begun.kind === 'conflict') {
    report({ status: 'conflict', conflicts: begun.conflicts });
    return { kind: 'conflict' };
  }
  const head = (await currentHead(run)) as string;
  report({ status: 'merged', conflicts: [], commit: head });
  return { kind: (await run.tree.changes(before, head)).length > 0 ? 'changed' : 'same' };
}

export function isMergeOpen({ tree: { repo } }: Run): boolean {
  return repo !== null && mergeHead(repo) !== null;
}

/** After a kill in the middle of `git merge`: takes a clean merge back, or returns the conflict that is to be resolved. */
export async function settleBegunMerge(run: Run, { begun }: FeatureState): Promise<Merge | null> {
  const { repo } = run.tree;
  if (!begun || !repo) return null;
  const { ref, commit, head } = begun;
  const half = await interruptedMerge(repo, head, commit);
  if (!half) return null;
  if ('conflicts' in half) return { ref, status: 'conflict', ...half };
  // Not under the run's own name, so that pruning never removes it.
  const name = `merge/${run.id}/staged`;
  await run.tree.pin({ [name]: half.staged });
  run.emit({ type: 'notice', notice: { kind: 'merge-taken-back', ref, saved: `refs/phase-run/${name}` } });
  await abortMerge(repo);
  return null;
}
