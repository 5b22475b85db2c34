import { systemClock as clock } from '../system/clock.ts';
import { errorMessage } from '../system/errors.ts';
import type { TaskClient, TaskStatus } from './client.ts';
import type { Instructions, Progress, Task } from './protocol.ts';

const POLL_MS = 1000;
/** How long a task may wait for a slot before the user is told. */
const QUEUED_MS = 10_000;
/** How long a worker has to confirm that it has cancelled a task. */
const CANCEL_MS = 10_000;

export interface Follower {
  /** Shown in Temporal's own web page. */
  summary: string;
  /** Aborts to cancel the task. */
  cancel: AbortSignal;
  /** That of the worker that has the job now, in case the server loses the task. */
  preferredQueue(): string | undefined;
  instructions(): Instructions;
  onProgress(progress: Progress): Promise<void>;
  /** Called once for each long wait for a worker: the first, or another after that one has died. */
  onQueued(): void;
  /** Called once for each time that the server stops answering. */
  onUnreachable(detail: string): void;
}

export type TaskEnd =
  | { kind: 'ended'; failure?: string }
  /** It was cancelled, and nothing confirms that it has stopped. */
  | { kind: 'unconfirmed' };

/** Starts a task unless the server has it already, and watches it until it ends. It waits out a server that is down. */
export async function followTask(client: TaskClient, task: Task, follower: Follower): Promise<TaskEnd> {
  const done = new AbortController();
  const told = {
    queued: false,
    unreachable: false,
    instructions: JSON.stringify({ notes: [], answers: {}, stop: false }),
  };
  let queuedSince = clock.now();
  let cancelledAt: number | undefined;
  let ended: Promise<void> | undefined;

  /** One look at the task, after passing on what the user has asked for. */
  const look = async (): Promise<TaskStatus> => {
    if (follower.cancel.aborted) await client.cancel(task);
    const status = await client.status(task);
    if (status.kind === 'ended') return status;
    if (status.kind === 'unknown') {
      if (follower.cancel.aborted) return { kind: 'ended' };
      await client.start({ ...task, preferredQueue: follower.preferredQueue() }, follower.summary);
      told.instructions = told.unreachable ? '' : told.instructions;
    }
    const instructions = follower.instructions();
    if (JSON.stringify(instructions) !== told.instructions) await client.instruct(task, instructions);
    told.instructions = JSON.stringify(instructions);
    ended ??= client.ended(task, done.signal);
    told.unreachable = false;
    return status;
  };

  try {
    for (;;) {
      if (follower.cancel.aborted) cancelledAt ??= clock.now();
      const seen = await look().catch((error: unknown) => {
        if (!told.unreachable) follower.onUnreachable(errorMessage(error));
        told.unreachable = true;
      });
      if (seen?.kind === 'ended') return seen;
      if (seen?.kind === 'running' && seen.progress) await follower.onProgress(seen.progress);
      if (seen?.kind !== 'running' || !seen.isQueued) queuedSince = clock.now();
      const isOverdue = clock.now() - queuedSince > QUEUED_MS;
      if (isOverdue && !told.queued) follower.onQueued();
      told.queued = isOverdue;
      if (cancelledAt && clock.now() - cancelledAt > CANCEL_MS) return { kind: 'unconfirmed' };

      const pause = clock.sleep(POLL_MS, cancelledAt ? done.signal : AbortSignal.any([follower.cancel, done.signal]));
      const hasEnded = ended && !told.unreachable ? ended.then(() => (ended = undefined)) : pause;
      await Promise.race([pause, hasEnded]);
    }
  } finally {
    done.abort();
  }
}
