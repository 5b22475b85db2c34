import type { Parsed } from '../agents/blocks/block.ts';
import type { Gate } from '../gates/gate.ts';
import type { Workflow } from '../journal/events.ts';
import type { PlanRef } from '../journal/payloads.ts';
import type { Claim, Finding, Parked, Role } from '../journal/records.ts';
import type { Plan, PlanSource, TaskStatus, Unit } from '../plans/unit.ts';
import type { Run } from './run.ts';
import type { Decide } from './step.ts';
import type { UnitProgress, WaveState } from './wave-state.ts';

/** What a workflow tells the engine about the waves of one plan. */
export interface WavePolicy {
  workflow: Workflow;
  source: PlanSource;
  ref: PlanRef;
  /** The gates that these units must pass, in order. */
  gates(units: Unit[]): Gate[];
  decide: Decide;
  /** From the user, for this wave's implementers alone. */
  notes?: string[];
  /** A conversation for the implementer to go on in, instead of a fresh one. */
  thread?: UnitProgress['thread'];
  /** Does the work in the implementer's place. */
  worker?: Worker;
  /** The absolute paths of records that only phase-run writes. They are put back, and that is no failure. */
  records?(): string[];
  /** False leaves a wave that has passed open and unticked. */
  ticks?: boolean;
  /** No agent of this run has worked in the tree, so nothing in it is put back. */
  onlyLooks?: boolean;
  /** Sets failed work aside instead of stopping. */
  park?: ParkRule;
  /** A failure stops the run without a question. */
  unattended?: boolean;
  /** The implementer is to commit and close its own unit. */
  closing?: { trailer: string | null };
  /** The status that a blocked task is given. */
  onBlocked?: TaskStatus;
}

/** An agent with a prompt and a result block of its own. Each of its turns is a fresh conversation. */
export interface Worker {
  role: Role;
  assign(failures: Finding[]): Promise<{ prompt: string; details?: object; parse(text: string): Parsed<Claim> }>;
}

export interface ParkRule {
  /** Branches are named `prefix/id`. */
  prefix: string;
  /** The wave began on a clean tree that nobody else uses, so parking returns the branch and the index to where they were too. */
  ownsTree: boolean;
  /** May halt the run instead. */
  before?(units: string[], cause: Parked['cause']): Promise<void>;
}

/** A wave that is being worked on. */
export interface Wave {
  run: Run;
  policy: WavePolicy;
  /** As it was when this run took the wave up. */
  plan: Plan;
  state: WaveState;
}

/** The wave's units, in the plan's order. */
export function unitsOf(wave: Wave): Unit[] {
  return wave.plan.units.filter((unit) => wave.state.units.has(unit.id));
}

export function workerRole(policy: WavePolicy): Role {
  return policy.worker?.role ?? 'implement';
}
