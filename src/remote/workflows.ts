// Temporal runs this file in its sandbox. The build writes it to a file of its own, so it imports only types from here.

import {
  ActivityFailure,
  type ActivityOptions,
  ApplicationFailure,
  defineQuery,
  defineSignal,
  isCancellation,
  proxyActivities,
  setHandler,
} from '@temporalio/workflow';
import type { Activities, Instructions, Task } from './protocol.ts';

/** A job or a check. The activity goes on from its last report, so Temporal may retry it on any worker. */
export async function phaseRunTask(task: Task): Promise<void> {
  let instructions: Instructions | undefined;
  setHandler(defineSignal<[Instructions]>('instruct'), (given) => {
    instructions = given;
  });
  setHandler(defineQuery('instructions'), () => instructions);
  const run = (options: ActivityOptions): Promise<void> =>
    proxyActivities<Activities>({
      // Each call and each check has a time limit of its own, and a usage limit can last for days.
      startToCloseTimeout: '30 days',
      heartbeatTimeout: task.heartbeatTimeoutMs,
      cancellationType: 'WAIT_CANCELLATION_COMPLETED',
      ...options,
    }).runTask(task);

  if (task.preferredQueue) {
    try {
      return await run({
        taskQueue: task.preferredQueue,
        scheduleToStartTimeout: '10s',
        retry: { maximumAttempts: 1 },
      });
    } catch (error) {
      const cause = error instanceof ActivityFailure ? error.cause : undefined;
      if (isCancellation(error) || (cause instanceof ApplicationFailure && cause.nonRetryable)) throw error;
    }
  }
  await run({ retry: { maximumAttempts: 10, maximumInterval: '1m' } });
}

/** Shows that a worker is alive. The server goes on listing a dead one for minutes. */
export async function phaseRunPing(): Promise<void> {}
