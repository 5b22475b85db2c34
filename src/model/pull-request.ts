import type { PullRequest } from './feature.ts';

/** What came of the pull request of a phase or a task list. */
export type PlanPullRequest =
  | { status: 'created' | 'updated'; url: string; draft: boolean }
  /** The branch is pushed, but its open pull request is as it was. */
  | { status: 'not-updated'; url: string; detail: string }
  /** The branch has no commit that the default branch lacks. */
  | { status: 'empty'; base: string }
  | Extract<PullRequest, { status: 'by-hand' }>;

export type PullRequestEvent =
  /** The checkout has left the default branch. `plans` are paths of the tree. */
  | { type: 'pr.branched'; branch: string; plans: string[] }
  /** The branch is about to move to commits of work that had passed uncommitted. `jobs` has each job's commit. */
  | { type: 'pr.committing'; from: string; to: string; jobs: Record<string, string> }
  | { type: 'pr.committed' }
  | { type: 'pr.published'; branch: string; plans: string[]; pullRequest: PlanPullRequest };
