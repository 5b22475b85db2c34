import type { Parsed } from '../agents/blocks/block.ts';
import type { Gate } from '../gates/gate.ts';
import type { Ending } from '../model/endings.ts';
import type { JobSpec } from '../model/job.ts';
import type { AgentFailure, Claim, Finding, GateName, GateResult, Role } from '../model/records.ts';
import type { Mark, Unit } from '../model/unit.ts';
import type { PlanSource } from '../plans/source.ts';
import type { JobState } from '../state/job-state.ts';
import type { Run } from './run.ts';

/** A job that is being worked on. */
export interface Job {
  spec: JobSpec;
  state: JobState;
  /** In the job's workspace. Its events name the job. */
  run: Run;
  /** The plan, as the job's workspace has it. */
  source: PlanSource;
  extensions: Extensions;
  /** Set for an isolated job: the run in the user's checkout. */
  checkout?: Run;
}

/** The parts of a job that a workflow supplies itself. A spec only names them. */
export interface Extensions {
  gate?(job: Job, options: Record<string, boolean | string>): Gate['run'];
  /** The next turn of the spec's `role`. Each turn is a fresh conversation. */
  assign?(job: Job, failures: Finding[]): Promise<Assignment>;
  /** Whether a failed verdict gets another attempt. */
  retries?(job: JobState): boolean;
}

export interface Assignment {
  prompt: string;
  /** Further fields for the request file. */
  details?: object;
  parse(text: string): Parsed<Claim>;
}

/** Why a job cannot go on by itself. */
export type Failure =
  /** A gate has used up its attempts. */
  | { kind: 'gate'; result: GateResult }
  /** A unit's implementer gave no usable answer. */
  | { kind: 'implementer'; unit: string }
  /** A gate's agent, such as the reviewer, gave no usable answer. */
  | { kind: 'judge'; gate: GateName; role: Role; failure: AgentFailure };

/** How the attempt loop ends. `parking` is a park that an earlier run began. */
export type JobResult = { kind: 'verified' } | { kind: 'failed'; failure: Failure } | { kind: 'parking' };

/** How a run ends when a failed job stays open. */
export type JobFailure = Extract<Ending, { kind: 'attempts-used' | 'agent-failed' }>;

export type JobOutcome = { kind: 'passed'; marks: Mark[] } | { kind: 'parked' } | JobFailure;

/** The units that are still in the job, in the plan's order. */
export function unitsOf(job: Job): Unit[] {
  return job.spec.units.filter((unit) => job.state.units.has(unit.id));
}

/** The role that writes the job's code. */
export function implementerRole({ spec }: Job): Role {
  return spec.role ?? 'implement';
}

/** What becomes of a job that has ended. */
export type Settlement = 'record' | 'abandon' | 'keep-open';
