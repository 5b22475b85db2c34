// All that passes through Temporal. It is small: the work itself travels by git.

import type { RemoteRequest } from '../model/remote.ts';
import type { Note } from '../model/steering.ts';

/** The version of these types, and of the messages in git. */
export const PROTOCOL_VERSION = 1;

export const REF_PREFIX = 'refs/phase-run/remote';

/** The input of the workflow, and of its activity. */
export interface Task extends RemoteRequest {
  version: number;
  /** The release of phase-run that sent it. */
  release: string;
  /** As `repositoryName` gives it. */
  repository: string;
  /** A worker that sends no heartbeat for this long has lost the task. */
  heartbeatTimeoutMs: number;
  /** The task queue of the worker that had the job last. */
  preferredQueue?: string;
}

/** The details of the activity's heartbeat. */
export interface Progress {
  /** The latest report that has been pushed. */
  report?: string;
  /** What the agent did last, for the terminal. `at` rises with each line. */
  activity: { at: number; call: string; kind: 'text' | 'tool'; text: string }[];
}

/** What the user has asked for since the task was sent. The run signals it to the workflow, and the worker queries it. */
export interface Instructions {
  notes: Note[];
  /** By the id of a question. */
  answers: Record<string, string>;
  stop: boolean;
  /** Set once the run's budget is used up, which may be before the task's allowance is. */
  isOverBudget?: true;
}

export interface Activities {
  runTask(task: Task): Promise<void>;
}

/** The task queue that only this worker polls. */
export function queueOf(taskQueue: string, worker: string): string {
  return `${taskQueue}@${worker}`;
}
