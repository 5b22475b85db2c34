import type { FeatureSchedule } from './feature.ts';
import type { Problem } from './problem.ts';
import type { Claim, GateName, GateResult, Parked, Role, Verdict } from './records.ts';
import type { LeftOut, UnitJson } from './unit.ts';

// What events say of a whole plan.

export interface PlanRef {
  format: string;
  path: string;
  title: string;
  /** Set for a phase file. */
  phase?: number;
}

/** Why a unit does not start earlier. */
export type Wait =
  | { kind: 'dependency'; on: string[] }
  | { kind: 'previous'; on: string }
  /** A task list's phases or `[P]` marks put it after these. */
  | { kind: 'stage'; on: string[] }
  | { kind: 'no-slot'; limit: number }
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
  /** Under --isolate, the units at each depth of the graph. */
  waves: string[][];
  /** Set under --isolate: how many units may run at once. */
  isolated?: { parallel: number };
  /** Workers build the units, with the agents of their own machines. */
  onWorkers?: true;
  /** The units whose isolated jobs an earlier run left open. They go on first. */
  resumed?: string[];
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
  /** In a dry run: the implementer of each unit that names an agent or a model. */
  implementers?: Record<string, { agent: string | null; model?: string }>;
  /** The implementer's connected MCP servers, in a dry run that has an agent to ask. */
  mcpServers?: string[];
  feature?: FeatureSchedule;
  /** The unit after which the run stops, unless it is told to go on. */
  stopsAfter?: string;
  leftOut?: LeftOut[];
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
  leftOut?: LeftOut[];
  /** What the implementers last said of each unit, in any run. */
  claims: Record<string, Claim>;
  /** The waves that earlier runs passed, with what was left in doubt. */
  earlier?: PassedWave[];
  next?: { phase: number; title: string; units: { id: string; title: string }[]; goal: string };
}

/** A test that a test-first task added, and that has yet to pass. It is `due` once its phase has no open task. */
export interface RedTest {
  test: string;
  unit: string;
  status: 'red' | 'gone';
  due: boolean;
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
  /** The tasks that need a person. `parked` is set if the implementer changed anything. */
  forYou?: { unit: string; title: string; status: 'blocked' | 'manual'; reason: string; parked?: Parked }[];
  redTests?: RedTest[];
  /** The tasks that were added to the list during the run. */
  added?: string[];
  skipped: { unit: string; title: string; waitsFor: string[] }[];
  /** Open tasks that the run did not get to. */
  left: string[];
  /** The task that was under way, whose work is still in the tree. */
  stopped?: string[];
  leftOut?: LeftOut[];
  followUps: { unit: string; text: string }[];
}
