import type { Mark, UnitJson } from '../plans/unit.ts';
import type { Problem } from '../system/errors.ts';
import type { DesignConflict, DesignSync } from './design.ts';
import type { Ending, FailedAgent, Question } from './endings.ts';
import type { FeatureEvent, FeatureSchedule } from './feature.ts';
import type { Notice } from './notices.ts';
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
  Role,
  Usage,
  Verdict,
} from './records.ts';

export const JOURNAL_VERSION = 1;

export type Workflow = 'phase' | 'verify' | 'queue' | 'feature' | 'steps' | 'draft';

export interface PlanRef {
  format: string;
  path: string;
  title: string;
  /** Set for a phase file. */
  phase?: number;
}

/** Why a unit is not in an earlier wave. */
export type Wait =
  | { kind: 'dependency'; on: string[] }
  | { kind: 'previous'; on: string }
  | { kind: 'no-modules'; unit: string }
  | { kind: 'overlap'; with: string; path: string }
  | { kind: 'schema'; with: string }
  | { kind: 'manifest'; unit: string; path: string }
  | { kind: 'parallel-limit'; limit: number };

/** What a unit's agents are given beside the plan. Paths are absolute. */
export interface Routing {
  kind: 'ui' | 'mixed' | 'general';
  design: { path: string; headings: string[] } | null;
  implement: string[];
  test: string[];
  /** Skills that are named and not installed. */
  missing: string[];
}

/** What a run will do: all that `--dry-run` prints for one plan. */
export interface Schedule {
  plan: PlanRef;
  /** Every unit of the plan. */
  units: UnitJson[];
  waves: string[][];
  waits: Record<string, Wait>;
  skipped: { unit: string; reason: 'complete' | 'manual' | 'not-selected' | 'parked' | 'waiting' }[];
  /** The project's check commands, for units with none of their own. Empty when none was found. */
  checks: { command: string; why: string }[];
  /** The extra check on the last wave. */
  suite?: string;
  /** `agent` is null when none is installed. `skills` are the prompts that the step is given. */
  steps: { role: Role; agent: string | null; model?: string; skills: string[] }[];
  /** By unit. */
  routing?: Record<string, Routing>;
  /** The implementer's connected MCP servers, in a dry run that has an agent to ask. */
  mcpServers?: string[];
  feature?: FeatureSchedule;
  /** The unit after which the run stops, unless it is told to go on. */
  stopsAfter?: string;
  warnings: Problem[];
}

export interface PassedWave {
  run: string;
  units: string[];
  results: GateResult[];
  skippedGates: GateName[];
}

/** A plan as it stands at a checkpoint, read afresh from its file. */
export interface Checkpoint {
  plan: PlanRef;
  units: UnitJson[];
  /** What the implementers last said of each unit, in any run. */
  claims: Record<string, Claim>;
  /** The waves that earlier runs passed, with what was left in doubt. */
  earlier?: PassedWave[];
  next?: { phase: number; title: string; units: { id: string; title: string }[]; goal: string };
}

/** Where a task list stands at the end of a run. */
export interface QueueReport {
  plan: PlanRef;
  /** The list as it now is, with the tasks that this run archived. */
  units: UnitJson[];
  /** `verified` counts the criteria that were MET. `unshown` is what was accepted without proof. */
  completed: {
    unit: string;
    title: string;
    from: string | null;
    to: string;
    verified: number;
    reviewed: boolean;
    unshown: Verdict[];
  }[];
  /** `earlier` is set when an earlier run parked it, and this one skipped it. */
  parked: { unit: string; title: string; earlier: boolean; parked: Parked }[];
  skipped: { unit: string; title: string; waitsFor: string[] }[];
  /** Open tasks that the run did not get to. */
  left: string[];
  followUps: { unit: string; text: string }[];
}

export type Event =
  /** `command` is the shell line that resumes this run. `root` is the folder that shown paths are relative to. */
  | {
      type: 'run.started';
      workflow: Workflow;
      command: string;
      root: string;
      treeRoot?: string;
      /** Its flags, for suggesting what to run next. */
      flags?: string;
      pid: number;
      maxAttempts: number;
      budget?: Budget;
    }
  | { type: 'run.ended'; ending: Ending; exitCode: number }
  | { type: 'notice'; notice: Notice }
  | { type: 'question.asked'; question: Question }
  | { type: 'question.answered'; kind: Question['kind']; answer: string }
  | { type: 'plan.scheduled'; schedule: Schedule }
  | { type: 'plan.checkpoint'; checkpoint: Checkpoint }
  /** The text of these units changed during an agent's call; a person must see it before they start. `before` is a copy. */
  | { type: 'plan.edited'; path: string; units: Record<string, string>; before?: string }
  | { type: 'plan.accepted'; path: string; units: string[] }
  /** The design check changed these paths of the tree. */
  | { type: 'design.copied'; files: string[] }
  | { type: 'design.checked'; result: DesignSync; digests: Record<string, string> }
  /** The plan is built as it stands, in spite of any `conflicts`. */
  | { type: 'design.accepted'; conflicts: DesignConflict[] }
  | { type: 'baseline.started'; commands: string[] }
  | { type: 'baseline.finished'; checks: CheckResult[]; leftovers?: string[] }
  /** `units` maps each id to the digest of its text. `index` counts from 1 in each run. */
  | {
      type: 'wave.opened';
      wave: string;
      index: number;
      workflow: Workflow;
      plan: PlanRef;
      units: Record<string, string>;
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
      /** The tree as the run found it. */
      tree?: string;
    }
  /** The run stopped in good order, with the tree as in this snapshot. */
  | { type: 'wave.suspended'; tree: string; hidden?: string[]; nested?: string[]; head?: string | null }
  /** Paths that are charged to nobody moved into the base. */
  | { type: 'wave.rebased'; tree: string; start: string; leftovers: string[]; ignoreRules?: string }
  /** The project's checks as known so far, kept so that a killed agent cannot have removed one. */
  | { type: 'wave.checks'; commands: string[] }
  /** Forbidden edits are about to be put back. They count against the next verify. */
  | { type: 'wave.tampered'; findings: Finding[] }
  | { type: 'wave.guarded'; guarded: Guarded }
  | { type: 'wave.closed'; outcome: 'passed' | 'abandoned' | 'parked'; tree: string }
  | { type: 'wave.undone'; wave: string }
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
  | { type: 'task.completed'; task: QueueReport['completed'][number] }
  | { type: 'queue.reported'; report: QueueReport }
  /** These units go to their implementers. `attempt` is verify's. */
  | { type: 'unit.started'; unit: string; title: string; tasks: number[]; attempt: number }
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
      /** It got as far as using a tool, so its conversation holds the prompt and some work. */
      active?: boolean;
    }
  /** No call goes to this agent before `until`, in epoch milliseconds. */
  | { type: 'agent.limited'; agent: string; until: number; failure: AgentFailure }
  | ({ type: 'wait.started'; until: number } & FailedAgent)
  | { type: 'wait.finished'; role: Role; units: string[]; ms: number }
  /** `claims` add up the wave's attempts. `attempt` is this gate's failures so far plus 1. */
  | { type: 'gate.started'; gate: GateName; units: string[]; attempt: number; claims: Record<string, Claim> }
  | { type: 'check.started'; command: string }
  | { type: 'check.finished'; result: CheckResult }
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
  /** Every gate has passed, on `tree`. From here a resume repeats only the sync. */
  | { type: 'sync.started'; marks: Mark[]; replaced?: Mark[]; tree: string; files: string[] }
  | { type: 'sync.finished'; units: string[]; marks: Mark[]; files: string[] }
  | { type: 'sync.failed'; units: string[]; problems: Problem[] }
  | FeatureEvent;

export type EventOf<T extends Event['type']> = Extract<Event, { type: T }>;

/** An event as stored: with the format's version, its time and its run. */
export type Entry = Event & { v: number; ts: string; run: string };

export type Emit = (event: Event) => void;
export type Listener = (entry: Entry) => void;
