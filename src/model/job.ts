// A job as plain data: JSON, with no closure, and with paths relative to the root of the tree that it runs in.

import type { Subject } from './commits.ts';
import type { PlanRef } from './plan-reports.ts';
import type { Base, Claim, Conversation, GateName, Role } from './records.ts';
import type { TaskStatus, Unit } from './unit.ts';

export type WorkflowName = 'phase' | 'verify' | 'queue' | 'feature' | 'steps' | 'draft' | 'finish';

/** Such as `<run id>/wave-2`. */
export type JobId = string;

export interface JobSpec extends JobRules {
  plan: JobPlan;
  /** In the plan's order. */
  units: Unit[];
  /** For each unit, what the implementers of its dependencies said. */
  dependencyNotes: Record<string, { id: string; notes: string }[]>;
  /** Paths that the plan names. A folder that holds one is source, even if it is named like a build's output. */
  sources: string[];
}

/** What a workflow decides about a job. */
export interface JobRules {
  workflow: WorkflowName;
  /** The open job that this one continues. */
  resumes?: JobId;
  /** It has one unit, runs in a workspace of its own, and lands through the merge queue. */
  isolated?: { depth: number };
  /** For a new job. Without it, the tree as it stands is the base. */
  base?: Base;
  /** The role that does the work in the implementer's place. The workflow's `Extensions` supply its prompts. */
  role?: Role;
  /** From the user, for this job's implementers alone. */
  notes?: string[];
  /** A conversation for the implementer to continue, instead of a fresh one. */
  thread?: Thread;
  /** The work exists already, so these claims go to the gates first. With `always`, a resumed job is treated so too. */
  adopt?: { claims: Record<string, Claim>; always?: boolean };
  /** In order. */
  gates: GateSpec[];
  /** Once every gate has passed, the user must approve the work too. */
  approval?: boolean;
  /** Failed verdicts allowed for each gate; 0 is unlimited. `custom` leaves it to the workflow's `Extensions`. */
  maxAttempts: number | 'custom';
  landing: Landing;
  onFailure: FailureRule;
  /** How a unit that needs a person is set aside, whatever a failure would mean. */
  forPerson?: ParkRule;
  /** How a unit that the user skips is set aside. Without it, none can be skipped. */
  onSkip?: ParkRule;
  /** It makes commits, so a resumed one may have no uncommitted change beside its own. */
  needsCleanTree?: boolean;
  /** Files that only phase-run writes. An edit to one is put back, and is no failure. */
  records?: string[];
  /** No agent of this run can have wiped anyone's work in the tree, so nothing in it is put back. */
  readOnly?: boolean;
}

export interface JobPlan extends PlanRef {
  /** The text that belongs to no unit. */
  context: string;
  options?: SourceOptions;
}

/** How a plan is read, where its file does not say. */
export interface SourceOptions {
  /** The folder that holds a task list's `tasks/`. */
  listRoot?: string;
  /** The part of a task list that a run keeps to. */
  phase?: string;
  /** The app root, relative to the folder that a step plan's paths start from. */
  appDir?: string;
  /** The implementer commits and closes its own task. */
  closedByAgent?: boolean;
}

/** `continued` counts the retries that went on in the conversation. */
export interface Thread {
  agent: string;
  conversation: Conversation;
  continued: number;
}

export type GateSpec =
  | VerifySpec
  /** Serves the app and tests it in a browser. It applies only while the job has a UI unit. */
  | { kind: 'wave-test'; strict: boolean; screenshots: string; planUnits: Unit[] }
  /** Judges a whole plan's criteria against the diff from `since`. */
  | { kind: 'acceptance'; since: Pick<Base, 'tree' | 'confidence'>; suite?: string }
  /** One of the workflow's `Extensions`. */
  | { kind: 'custom'; name: GateName; options?: Record<string, boolean | string> };

export interface VerifySpec {
  kind: 'verify';
  strict?: boolean;
  /** An extra check on the last of a plan's work. It is dropped if a unit leaves the job. */
  suite?: string;
  /** Later work is to make the checks pass, so a failing one is evidence for the reviewer rather than a failure. */
  midway?: boolean;
  /** No person sees the work before it is committed, so an UNVERIFIED criterion fails the gate. */
  unattended?: { acceptUnverified: boolean };
  /** The user takes the reviewer's place, and may accept work that has used its attempts. */
  approval?: boolean;
}

export interface Landing {
  /** `tick` marks each task by its claim. `close` closes a listed task, in a commit of its own. */
  record: 'tick' | 'close' | 'none';
  /** The status that a blocked task is given. */
  onBlocked?: TaskStatus;
  commit?: CommitSpec;
  /** For an isolated job: an extra check on the merged tree that completes the plan. */
  suite?: string;
}

export interface CommitSpec {
  /** By unit. The subjects of several units are joined. */
  subjects: Record<string, Subject>;
  /** Goes before the joined standard subjects. */
  prefix?: string;
  /** A paragraph below the subject. */
  body?: string;
  /** Further paths to commit. */
  also?: string[];
  /** The commit concludes the merge of `ref` that is open in the tree. */
  merge?: { ref: string; conflicts: string[] };
}

export type FailureRule = { kind: 'ask' | 'stop' } | ParkRule;

/** Sets failed work aside on a branch. */
export interface ParkRule {
  kind: 'park';
  /** Branches are named `prefix/id`. */
  prefix: string;
  /** The job began on a clean tree that nobody else uses, so parking resets the branch and the index too. */
  ownsTree: boolean;
}
