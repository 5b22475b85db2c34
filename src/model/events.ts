import type { DesignConflict, DesignSync } from './design.ts';
import type { Ending, FailedAgent, Question } from './endings.ts';
import type { FeatureEvent } from './feature.ts';
import type { IsolationEvent, Placement } from './isolation.ts';
import type { JobId, WorkflowName } from './job.ts';
import type { Notice } from './notices.ts';
import type { Checkpoint, PlanRef, QueueReport, Schedule } from './plan-reports.ts';
import type { Problem } from './problem.ts';
import type { ProofTree } from './proof.ts';
import type { PullRequestEvent } from './pull-request.ts';
import type {
  AgentFailure,
  Base,
  Budget,
  CheckResult,
  Claim,
  Conversation,
  Finding,
  GateName,
  GateResult,
  Guarded,
  Parked,
  Rebase,
  Refusal,
  Role,
  RoleAgents,
  Usage,
} from './records.ts';
import type { RemoteEvent } from './remote.ts';
import type { SteeringRequest } from './steering.ts';
import type { Mark } from './unit.ts';

export type { WorkflowName };

export const JOURNAL_VERSION = 2;

/** Those about a job as a whole are named `wave.*`, as stored names never change. */
export type Event =
  /** `command` is the shell line that resumes this run. `root` is the folder that shown paths are relative to. */
  | {
      type: 'run.started';
      workflow: WorkflowName;
      argv: string[];
      cwd: string;
      /** `argv` as a shell line, to be shown. */
      command: string;
      root: string;
      treeRoot?: string;
      /** The flags that carry over to the next phase, as arguments and as a shell line. */
      flagArgs?: string[];
      flags?: string;
      pid: number;
      maxAttempts: number;
      budget?: Budget;
      casting?: RoleAgents;
    }
  /** `others` is what else stopped the run, while several jobs were under way. */
  | { type: 'run.ended'; ending: Ending; exitCode: number; others?: Ending[] }
  | { type: 'notice'; notice: Notice }
  /** The user ran `stop`, `note` or `skip` in another terminal. */
  | { type: 'request.received'; id: string; request: SteeringRequest }
  | { type: 'question.asked'; question: Question }
  | { type: 'question.answered'; kind: Question['kind']; answer: string }
  | { type: 'plan.scheduled'; schedule: Schedule }
  | { type: 'plan.checkpoint'; checkpoint: Checkpoint }
  /** The text of these units changed during an agent's call; a person must see it before they start. `before` is a copy. */
  | { type: 'plan.edited'; path: string; units: Record<string, string>; added?: string[]; before?: string }
  | { type: 'plan.accepted'; path: string; units: string[] }
  /** The design check changed these paths of the tree. */
  | { type: 'design.copied'; files: string[] }
  | { type: 'design.checked'; result: DesignSync; digests: Record<string, string> }
  /** The plan is built as it stands, in spite of any `conflicts`. */
  | { type: 'design.accepted'; conflicts: DesignConflict[] }
  /** The tree is pinned while checks run. `paths` held uncommitted work. */
  | { type: 'checks.saved'; tree: string; buildFiles?: string; paths: string[] }
  | { type: 'checks.released' }
  /** These files are source from now on, though a check made them or snapshots left them out. */
  | { type: 'source.included'; paths: string[] }
  | { type: 'baseline.started'; commands: string[] }
  | { type: 'baseline.finished'; checks: CheckResult[]; leftovers?: string[]; tree?: string }
  /** `units` maps each id to the digest of its text. `index` counts from 1 in each run. */
  | {
      type: 'wave.opened';
      wave: string;
      index: number;
      workflow: WorkflowName;
      /** Set for an isolated job, whose `base` and `guarded` are those of its workspace. */
      placement?: Placement;
      /** An isolated job's depth in the plan's graph, from 1. */
      depth?: number;
      plan: PlanRef;
      units: Record<string, string>;
      /** The ids that its units declare that they need. */
      dependsOn?: string[];
      /** The user's note, if it amends a finished unit. */
      redo?: string;
      base: Base;
      guarded: Guarded;
    }
  /** An earlier run's wave goes on. Its base and guarded files now hold what the user changed in between. */
  | {
      type: 'wave.resumed';
      wave: string;
      index: number;
      plan: PlanRef;
      units: Record<string, string>;
      base: Base;
      guarded: Guarded;
      placement?: Placement;
      depth?: number;
      /** The tree as the run found it. */
      tree?: string;
      /** An isolated job moves onto the checkout as it is now. */
      rebase?: Rebase;
    }
  /** The run stopped in good order, with the tree as in this snapshot. */
  | { type: 'wave.suspended'; tree: string; hidden?: string[]; nested?: string[]; head?: string | null }
  /** Paths that are charged to nobody moved into the base. */
  | { type: 'wave.rebased'; tree: string; start: string; leftovers: string[]; ignoreRules?: string }
  /** The user's commits moved into the base and the guarded copies. */
  | { type: 'wave.followed'; base: Base; guarded: Guarded; marksFrom?: Guarded }
  /** No implementer is at work, and these are the paths that the wave has changed. */
  | { type: 'wave.worked'; paths: string[] }
  /** The work of these units has left the tree, so they begin again. */
  | { type: 'wave.restarted'; units: string[] }
  /** The project's checks as known so far, kept so that a killed agent cannot have removed one. */
  | { type: 'wave.checks'; commands: string[] }
  /** Forbidden edits are about to be put back. They count against the next verify. */
  | { type: 'wave.tampered'; findings: Finding[] }
  | { type: 'wave.guarded'; guarded: Guarded }
  /** Why an isolated job stays open. The run's ending has only the first such cause. */
  | { type: 'wave.stopped'; ending: Ending }
  | { type: 'wave.closed'; outcome: 'passed' | 'abandoned' | 'parked'; tree: string }
  /** These paths changed after a gate had passed the work, so no pass stands. */
  | { type: 'wave.changed'; paths: string[] }
  /**
   * The working files are about to go from the snapshot `before` to `after`, and the branch from `head` to the last of
   * its revert commits, `tip`. Only `undo` runs until this is finished or cancelled. The pins' names start with `name`.
   */
  | {
      type: 'undo.started';
      wave: string;
      unit?: string;
      name: string;
      before: string;
      after: string;
      reverts?: { head: string; tip: string };
    }
  /** It had changed nothing. */
  | { type: 'undo.cancelled' }
  /** With `unit`, that unit alone was taken back, from this wave and from every earlier one of its plan. */
  | { type: 'wave.undone'; wave: string; unit?: string }
  /** The branch is about to be made, and `paths` to be taken back from `tree` to the base. `whole` closes the wave. */
  | {
      type: 'park.started';
      parked: Parked;
      tree: string;
      paths: string[];
      whole: boolean;
      head: string | null;
      rewind?: boolean;
    }
  | { type: 'park.finished'; parked: Parked }
  /** The installed dependencies match the manifests again, or the user was told what to run. */
  | { type: 'dependencies.installed' }
  | { type: 'task.completed'; task: QueueReport['completed'][number] }
  | { type: 'queue.reported'; report: QueueReport }
  /** These units go to their implementers. `attempt` is verify's. `modules` are paths of the tree. */
  | { type: 'unit.started'; unit: string; title: string; tasks: number[]; attempt: number; modules?: string[] }
  /** `claim` is this attempt's alone. `continued` is whether the call continued a conversation. */
  | {
      type: 'unit.implemented';
      unit: string;
      claim: Claim;
      agent: string;
      conversation?: Conversation;
      continued: boolean;
    }
  /** The work was done elsewhere, and goes straight to the gates. */
  | { type: 'unit.adopted'; unit: string; claim: Claim }
  | { type: 'unit.failed'; unit: string; failure: AgentFailure }
  | { type: 'unit.retried'; unit: string }
  /** The user changed an isolated unit's text. Its work stays; its claims and its failed attempts are forgotten. */
  | { type: 'unit.reworded'; unit: string; digest: string }
  /**
   * The unit goes to its implementer with a note from the user, in a turn that uses no attempt. The gates then run
   * again, and the reviewer sees the note. Never emitted while the unit's implementer is at work.
   */
  | { type: 'unit.noted'; unit: string; note: string; request?: string }
  /** The user took the unit out of the wave. */
  | { type: 'unit.skipped'; unit: string }
  | { type: 'task.progress'; unit: string; n: number; state: 'start' | 'done' }
  /** `key` names the call within its wave, so that a resume can reuse its result. */
  | {
      type: 'call.started';
      call: string;
      key: string;
      role: Role;
      units: string[];
      agent: string;
      model?: string;
      attempt: number;
      dir: string;
    }
  /** Shown live and kept beside the transcript; the only event that is not journalled. */
  | { type: 'call.activity'; call: string; kind: 'text' | 'tool'; text: string }
  /** Without `failure`, the final message is `result.md` in the call's folder. */
  | {
      type: 'call.finished';
      call: string;
      ms: number;
      usage: Usage | null;
      conversation?: Conversation;
      failure?: AgentFailure;
      /** Paths of the tree that the agent's tool calls wrote. */
      wrote?: string[];
      refused?: Refusal[];
      /** It got as far as using a tool, so its conversation holds the prompt and some work. */
      active?: boolean;
    }
  /** No call goes to this agent before `until`, in epoch milliseconds. */
  | { type: 'agent.limited'; agent: string; until: number; failure: AgentFailure }
  | ({ type: 'wait.started'; until: number } & FailedAgent)
  | { type: 'wait.finished'; role: Role; units: string[]; ms: number }
  /** `claims` add up the wave's attempts. `attempt` is this gate's failures so far plus 1. */
  | { type: 'gate.started'; gate: GateName; units: string[]; attempt: number; claims: Record<string, Claim> }
  /** These enclose a workspace's install commands, and the deleting and copying that go with them. */
  | { type: 'install.started'; root: string }
  | { type: 'install.finished'; root: string }
  | { type: 'check.started'; command: string }
  /** It failed, and runs again on the same tree. */
  | { type: 'check.repeated'; command: string }
  | { type: 'check.finished'; result: CheckResult }
  /** A test command runs in a spare workspace, for a unit's proof. Its outcome is no result of the work. */
  | { type: 'prove.started'; unit: string; on: ProofTree; command: string }
  | { type: 'prove.finished' }
  | { type: 'gate.finished'; units: string[]; attempt: number; result: GateResult }
  /** The affected units go back to their implementers. `attempt` is the one about to begin. */
  | { type: 'gate.retried'; gate: GateName; units: string[]; attempt: number }
  /** The gate's agent failed, so there is no verdict and its answers are not reused. */
  | { type: 'gate.broke'; gate: GateName }
  /** There was nothing to judge. */
  | { type: 'gate.idle'; gate: GateName }
  /** The run stops with the attempts used up. The next one verifies first, with a fresh counter. */
  | { type: 'gate.exhausted'; gate: GateName }
  | { type: 'gate.reset'; gate: GateName }
  | { type: 'gate.waived'; finding: string }
  | { type: 'gate.skipped'; gate: GateName }
  /** Every gate has passed, on `tree`. From here a resume repeats only the sync, unless the work has changed. */
  | { type: 'sync.started'; marks: Mark[]; replaced?: Mark[]; tree: string; files: string[] }
  /** The mark of a `redo` is for the user's note, which the plan has no row for. */
  | { type: 'sync.finished'; units: string[]; marks: Mark[]; files: string[]; redo?: string }
  | { type: 'sync.failed'; units: string[]; problems: Problem[] }
  | FeatureEvent
  | PullRequestEvent
  | IsolationEvent
  | RemoteEvent;

/** How a run was started. `argv` begins with the program's name, and its relative paths start at `cwd`. */
export type Invocation = Pick<EventOf<'run.started'>, 'argv' | 'cwd'>;

export type EventOf<T extends Event['type']> = Extract<Event, { type: T }>;

/** An event, and the job that it belongs to. Only an event of the run as a whole names none. */
export type JobEvent = Event & {
  job?: JobId;
  /** Set if it happened on a worker: the worker's name, and when. */
  worker?: string;
  ts?: string;
};

/** An event as stored: with the format's version, its time and its run. */
export type Entry = JobEvent & { v: number; ts: string; run: string };

/** Whether events of this type always belong to a job. */
export function needsJob(type: Event['type']): boolean {
  return /^(wave|unit|gate|sync|park|landing)\./.test(type);
}

export type Emit = (event: JobEvent) => void;
export type Listener = (entry: Entry) => void;
