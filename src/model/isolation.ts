// What a run under --isolate stores.

import type { JobId, JobPlan, Landing } from './job.ts';
import type { PlanRef } from './plan-reports.ts';
import type { Base, CheckoutState, Guarded } from './records.ts';
import type { Mark } from './unit.ts';

/** Where an isolated job runs. */
export interface Placement {
  /** The absolute path of its workspace. */
  root: string;
  /** What the workspace was filled from. */
  from: CheckoutState;
  /** The job spec's `sources`, so that its work can be read with no spec. */
  sources?: string[];
}

/** All that it takes to finish a landing, so that a later run can do so with no workspace and no agent. */
export interface LandingIntent {
  /** The checkout's files go from `before` to `after`. */
  before: string;
  after: string;
  /** The jobs that were checked together, in order. Nothing is written until each has its intent. */
  batch: JobId[];
  /** The checks that the job passed. Work that began before it landed must pass them too. */
  checks: string[];
  plan: JobPlan;
  record: Landing['record'];
  marks: Mark[];
  /** The statuses that the marks replace. */
  replaced: Mark[];
  decisions: string[];
  /** For the commit of the work, and for that of a task's closing. */
  messages?: { work: string; close?: string };
}

export type IsolationEvent =
  /** The workspace now holds the job's work on a later checkout. */
  | { type: 'wave.moved'; base: Base; guarded: Guarded }
  /** A later run finishes the landing. It does not resume the job, so this says what the views need of it. */
  | {
      type: 'landing.resumed';
      plan: PlanRef;
      units: string[];
      workspace: string;
      commits?: { from: string; to: string };
    }
  | ({ type: 'landing.started' } & LandingIntent)
  /** The files are in the checkout, which is now `tree`. The plan is next. */
  | { type: 'landing.written'; tree: string }
  /** It paused after closing a task. `tree` is the written tree with that closing. */
  | { type: 'landing.paused'; tree: string }
  /** The branch is about to move. */
  | { type: 'landing.committing'; from: string; to: string }
  /** Nothing was written, since the user changed the same files or the run stopped, so the job is merged again. Or they gave it up. */
  | { type: 'landing.cancelled' };

/** Why verified work cannot land until the user acts. */
export interface LandingBlocked {
  units: string[];
  /**
   * - `operation`: a merge or rebase is under way in the checkout
   * - `branch`: the checkout is no longer on `detail`, the branch that the work began on
   * - `uncommitted`: the work builds on uncommitted changes to `paths`, so it cannot be committed alone
   * - `red`: the check `detail` now fails in the checkout even without the work
   * - `in-the-way`: a folder or an ignored file is at `paths`, where the work has a file
   * - `withheld`: the work changes `paths`, where the user has edits that no worker was sent
   * - `conflict`: since the landing began, the user has changed the same lines of `paths`
   */
  why: 'operation' | 'branch' | 'uncommitted' | 'red' | 'in-the-way' | 'withheld' | 'conflict';
  detail: string;
  paths: string[];
}
