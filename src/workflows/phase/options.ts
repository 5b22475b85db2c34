import type { Schedule } from '../../model/plan-reports.ts';

export type OnBlocked = 'stop' | 'defer' | 'cut' | 'manual';

export interface PhaseOptions {
  parallel: number;
  /** Each sprint runs in a workspace of its own. */
  isolate: boolean;
  /** Agents, checks and the browser run on workers, so this machine need not have them. */
  onWorkers?: boolean;
  strict: boolean;
  allowRed: boolean;
  waveTest: boolean;
  keepGoing: boolean;
  retryParked: boolean;
  commit: boolean;
  requireApproval: boolean;
  ignoreDeps: boolean;
  /** Go on to the next phase without asking. */
  continue: boolean;
  designCheck: boolean;
  /** The `--skill` flags. */
  skills: string[];
  /** Unset: ask. */
  onBlocked?: OnBlocked;
  /** The `--check` flag. */
  check?: string;
  /** The agent and prompts of each step, for the schedule. */
  steps: Schedule['steps'];
}
