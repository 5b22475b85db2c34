import type { ToolServer } from '../agents/adapter.ts';
import type { Parsed } from '../agents/blocks/block.ts';
import type { Skills } from '../agents/prompts/skills.ts';
import type { Snapshot, WorkTree } from '../git/snapshots/work-tree.ts';
import type { Emit } from '../model/events.ts';
import type { AgentFailure, Base, CheckResult, Claim, Finding, GateName, GateResult, Role } from '../model/records.ts';
import type { Task, Unit } from '../model/unit.ts';
import type { Project } from '../project/project.ts';
import type { Env } from '../system/process/spec.ts';

/** A unit, and what its implementer says of it over all attempts. */
export interface Work {
  unit: Unit;
  claim: Claim;
  /** Paths of the tree that its agent was seen to write. */
  wrote: string[];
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

/** All that a gate may know and do. The engine provides it. */
export interface GateInput {
  project: Project;
  tree: WorkTree;
  env: Env;
  skills: Skills;
  work: Work[];
  /** The plan's format. */
  format: string;
  /** The plan's text that belongs to no unit. */
  context: string;
  /** Paths of the tree that are phase-run's own business, and no part of the work. */
  excluded: string[];
  waived: string[];
  baseline: CheckResult[];
  /** A folder for this attempt's files. */
  dir: string;
  checkTimeoutMs: number;
  signal: AbortSignal;
  emit: Emit;
  /** The wave's number in this run. */
  index: number;
  /** A gate's verdict on the work as it stands, its last failures in this wave, and whether its agent has judged yet. */
  progress(gate: GateName): { result?: GateResult | null; failed?: Finding[]; consulted?: boolean };
  base(): Base;
  /** The tree as it is now, once any uncommitted work that was wiped is back. */
  snapshot(): Promise<Snapshot>;
  /** Forbidden edits that were put back since the last verdict. */
  tampered(): Finding[];
  /** Files that checks are known to leave behind. */
  leftovers(): ReadonlySet<string>;
  /** Moves files that a check left behind into the base, as they are in `tree`; `hidden` ones stay out of sight. */
  moveIntoBase(paths: string[], tree: string, hidden: string[]): Promise<void>;
  /** Makes these files part of the work, though a check once made them or snapshots left them out. */
  include(paths: string[]): Promise<void>;
  /** Runs checks, hooks or the app on the tree `before`, having saved the user's uncommitted work. Reports what they overwrite of it. */
  savingUserWork<T>(before: Snapshot, checks: () => Promise<T>): Promise<T>;
  /** The project's own checks, detected afresh. The set only grows. */
  projectChecks(): string[];
  /** Puts back what may not change, after code of the project's has run. */
  guard(): Promise<Finding[]>;
  /** Throws GateAgentFailed when the agent gives no usable answer. */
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
