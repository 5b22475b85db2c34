import type { Schedule } from './plan-reports.ts';
import type { Problem } from './problem.ts';

/** A phase file that the planner drafted, and what `check` last found in it. */
export interface Drafted {
  phase: number;
  path: string;
  rounds: number;
  errors: Problem[];
  warnings: Problem[];
  /** Null when the draft has errors. */
  schedule: Schedule | null;
  /** What else changed while the planner worked. Paths are absolute. */
  changed: { path: string; putBack: boolean }[];
  /** The shell line that builds it. */
  build: string;
}
