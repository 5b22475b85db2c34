import type { ToolServer } from '../agents/adapter.ts';
import type { Parsed } from '../agents/blocks/block.ts';
import type { Skills } from '../agents/prompts/skills.ts';
import type { Snapshot, WorkTree } from '../git/snapshots/work-tree.ts';
import type { Emit } from '../model/events.ts';
import type { ProofTree } from '../model/proof.ts';
import type {
  AgentFailure,
  Base,
  CheckResult,
  Claim,
  Finding,
  GateName,
  GateResult,
  Refusal,
  Role,
} from '../model/records.ts';
import type { Task, Unit } from '../model/unit.ts';
import type { Project } from '../project/project.ts';
import type { CheckContext } from './checks/run.ts';

/** A unit, and what its implementer says of it over all attempts. */
export interface Work {
  unit: Unit;
  claim: Claim;
  /** The user's notes on it. */
  notes?: string[];
  /** Paths of the tree that its agent was seen to write. */
  wrote: string[];
  /** What its implementer was refused in this attempt, and in the one before. */
  refused?: Refusal[];
  refusedBefore?: Refusal[];
  /** When its agent ran, in epoch milliseconds. */
  spans: [from: number, to: number][];
}

/** One question for a judging agent. */
export interface Consultation<T> {
  role: Role;
  /** Names the question. While the key is the same, a recorded answer is reused. */
  key: string;
  units: { unit: Unit; tasks: Task[] }[];
  prompt: string;
  env?: Record<string, string>;
  tools?: ToolServer[];
  /** A folder outside the tree that it may write in. */
  scratch?: string;
  /** Further fields for the request file. */
  details?: object;
  parse(text: string): Parsed<T>;
}

/** One run of a test command for a unit's proof. */
export interface SpareRun {
  unit: string;
  on: ProofTree;
  tree: string;
  command: string;
}

/** No spare workspace could be had, or its dependencies could not be installed. */
export class NoWorkspace extends Error {}

/** Everything that a gate may read and do. The engine provides it. */
export interface GateInput {
  project: Project;
  tree: WorkTree;
  /** Whether the tree is a workspace, where a file that no snapshot holds never reaches the user. */
  isIsolated: boolean;
  skills: Skills;
  work: Work[];
  /** `context` is the plan's text that belongs to no unit. */
  plan: { format: string; context: string };
  /** Paths of the tree that hold the plan and phase-run's settings and records. They are not part of the work. */
  excluded: string[];
  waived: string[];
  emit: Emit;
  checks: {
    /** For checks, hooks and the app. Its `dir` is the folder for this attempt's files. */
    context: CheckContext;
    /** The results from before any agent worked. */
    baseline: CheckResult[];
    /** The project's own check commands, detected again on each call. The set only grows. */
    ofProject(): string[];
    /** Saves the user's uncommitted work in the tree `before`, runs `commands`, and reports what they overwrote of it. */
    savingUserWork<T>(before: Snapshot, commands: () => Promise<T>): Promise<T>;
    /** Runs a command on another tree, unless this job has done so already. Throws NoWorkspace. */
    runInSpareWorkspace(run: SpareRun): Promise<CheckResult>;
  };
  /** A gate's verdict on the current work, its last failures in this job, and whether its agent has answered yet. */
  progress(gate: GateName): { result?: GateResult | null; failed?: Finding[]; consulted?: boolean };
  base(): Base;
  /** Restores any uncommitted work of the user's that was wiped, then takes a snapshot. */
  snapshot(): Promise<Snapshot>;
  /** Restores the plan and the settings. Call it after the project's code has run. */
  guard(): Promise<Finding[]>;
  /** The forbidden edits that the guards have found since the last verdict. */
  tampered(): Finding[];
  /** Files that checks are known to leave behind. */
  leftovers(): ReadonlySet<string>;
  /** Moves files that a check left behind into the base, as they are in `tree`. Later snapshots ignore `hidden`. */
  moveIntoBase(paths: string[], tree: string, hidden: string[]): Promise<void>;
  /** Makes these files part of the work, even if a check once made them or snapshots left them out. */
  include(paths: string[]): Promise<void>;
  /** Asks an agent. Throws GateAgentFailed when it gives no usable answer. */
  consult<T>(question: Consultation<T>): Promise<T>;
}

export interface Gate {
  name: GateName;
  /** Null when there is nothing to judge. */
  run(input: GateInput): Promise<GateResult | null>;
}

/** A gate could reach no verdict, because its agent failed. That is never a pass, and uses no attempt. */
export class GateAgentFailed extends Error {
  readonly role: Role;
  readonly failure: AgentFailure;

  constructor(role: Role, failure: AgentFailure) {
    super(failure.detail);
    this.role = role;
    this.failure = failure;
  }
}
