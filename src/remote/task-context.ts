import * as z from 'zod';
import manifest from '../../package.json' with { type: 'json' };
import { type Instructions, PROTOCOL_VERSION, type Progress, REF_PREFIX, type Task } from './protocol.ts';

/** What Temporal gives a task on its worker. */
export interface TaskContext {
  /** Aborts when the task is cancelled or lost, or the worker stops. */
  signal: AbortSignal;
  /** Whether the server has given up on this worker, so that another may have the task. */
  isLost(): boolean;
  show(progress: Partial<Progress>): void;
  /** Undefined if there are none, or the server cannot be reached. */
  instructions(): Promise<Instructions | undefined>;
}

/** A task that this worker cannot carry out, however often it is retried. */
export class TaskRefused extends Error {}

export const VERSIONS = { version: PROTOCOL_VERSION, release: manifest.version };

const versions = z.object({ version: z.number(), release: z.string() });
const taskSchema = versions.extend({
  repository: z.string(),
  ref: z.string().regex(new RegExp(`^${REF_PREFIX}/[0-9a-f]+/[0-9a-f]+$`)),
  commit: z.string().regex(/^([0-9a-f]{40}|[0-9a-f]{64})$/),
  heartbeatTimeoutMs: z.number(),
});

/** Returns the task, if it is well formed, comes from this release, and is for the worker's repository. */
export function checkTask(input: unknown, worker: { name: string; repository: string }): Task {
  const refused = (why: string): TaskRefused => new TaskRefused(`The worker ${worker.name} refused the task: ${why}`);
  const sender = versions.safeParse(input).data;
  if (sender && (sender.version !== VERSIONS.version || sender.release !== VERSIONS.release)) {
    const named = ({ release, version }: typeof sender): string => `phase-run ${release} (protocol ${version})`;
    throw refused(`it runs ${named(VERSIONS)}, and the task is from ${named(sender)}. Install one release everywhere.`);
  }
  const { data: task, error } = taskSchema.safeParse(input);
  if (error) throw refused(`its data is not valid. ${z.prettifyError(error)}`);
  if (task.repository !== worker.repository)
    throw refused(
      `it serves ${worker.repository}, and the task is for ${task.repository}. Give each repository its own --task-queue.`,
    );
  return task;
}
