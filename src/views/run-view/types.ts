import type { AgentFailure, Claim, GateResult, Role } from '../../model/records.ts';
import type { UnitJson } from '../../model/unit.ts';
import type { PastJob } from '../../state/history.ts';
import type { JobState } from '../../state/job-state.ts';
import type { CallSummary } from '../../state/operations.ts';
import type { RunSummary } from '../../state/run-summary.ts';
import type { Since } from '../status/outcome.ts';
import type { Tally } from '../usage.ts';
import type { Message } from '../wording/passage.ts';

export type UnitStage =
  | 'waiting'
  | 'building'
  | 'built'
  | 'checking'
  | 'merging'
  | 'retrying'
  | 'done'
  | 'earlier'
  | 'manual'
  | 'blocked'
  | 'failed'
  | 'parked'
  | 'skipped'
  | 'undone'
  | 'abandoned'
  | 'stopped';

/** One event in a unit's history. `attempt` counts over all runs. A bare run log has only the `line` kind. */
export type UnitEvent = { at: number; attempt: number } & (
  | { kind: 'claim'; claim: Claim }
  | { kind: 'gate'; result: GateResult }
  | { kind: 'failure'; failure: AgentFailure }
  | { kind: 'line'; passage: Message }
);

export interface UnitView extends Pick<UnitJson, 'id' | 'title' | 'tasks' | 'criteria' | 'dependsOn'> {
  name: string;
  stage: UnitStage;
  /** The path of its plan. */
  plan?: string;
  /** The attempt that counts against --max-attempts. A resume may start it at 1 again. */
  attempt: number;
  /** The attempts that its job has begun in all runs, with those in which its agent crashed. */
  attemptsInAll: number;
  /** Its latest attempt failed, so any further work on it is a new one. */
  hasFailed?: boolean;
  /** Units that go first, though it does not declare that it needs them. */
  follows: string[];
  /** What its agent says of each task so far. Never evidence. */
  progress: Map<number, 'start' | 'done'>;
  history: UnitEvent[];
  calls: CallSummary[];
  /** A person let it go on without passing a gate. */
  unproven?: boolean;
  /** Its latest job. */
  job?: JobState;
  /** That job as it stood when this unit was parked. The rest of a wave goes on without the parked work. */
  parkedJob?: PastJob;
}

export interface Span {
  kind: 'build' | 'judge' | 'check' | 'merge' | 'wait' | 'retry';
  lane: string;
  label: string;
  from: number;
  /** Null while it goes on. */
  to: number | null;
  failed?: boolean;
  /** When a wait is due to end. */
  until?: number;
  /** The unit in whose lane it is. */
  unit?: string;
  worker?: string;
  call?: { role: Role; units: string[]; agent: string; dir: string; attempt: number };
}

/** What the pages show of one run. */
export interface RunView {
  summary: RunSummary;
  /** The file's title, when it is a bare run log, which knows no plan, cost or ending. */
  bare?: string;
  from: number;
  /** The time of the last event. */
  to: number;
  units: Map<string, UnitView>;
  /** The waves that have opened, and all that were planned. */
  opened: { index: number; units: string[] }[];
  planned: string[][];
  /** A bare run log's timeline. A journal's is in `summary`. */
  logSpans: Span[];
  /** With those that earlier runs made in the jobs that this one resumed. */
  retries: number;
  /** Kept until a call begins or ends. */
  spending?: Spending;
  /** Absolute paths. The index is a screenshot's id. */
  screenshots: string[];
  lines: { n: number; at: number; passage: Message }[];
  /** Earlier lines than these were dropped. */
  isLogCut?: boolean;
  /** What has happened since the run, if that was looked up. */
  since?: Since;
}

export interface Spending {
  total: Tally;
  roles: [Role, Tally][];
}
