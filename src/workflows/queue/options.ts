import type { Schedule } from '../../model/plan-reports.ts';

export interface QueueOptions {
  /** How many tasks to try. */
  max?: number;
  /** Each task runs in a workspace of its own. */
  isolate: boolean;
  /** Workers build the tasks. */
  onWorkers?: boolean;
  /** How many tasks may run at once. More than one needs `isolate`. */
  parallel: number;
  /** Stop at the first failure instead of parking. */
  strict: boolean;
  maxConsecutiveFailures: number;
  requireApproval: boolean;
  acceptUnverified: boolean;
  retryParked: boolean;
  allowRed: boolean;
  /** The `--check` flag. */
  check?: string;
  steps: Schedule['steps'];
}
