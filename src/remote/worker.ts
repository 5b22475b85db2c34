import { ApplicationFailure, CancelledFailure, Context } from '@temporalio/activity';
import { DefaultLogger, NativeConnection, Runtime, Worker, type WorkerOptions } from '@temporalio/worker';
import { connectionSettings, noServer, type Server } from './connection.ts';
import { type Activities, type Instructions, type Progress, queueOf, type Task } from './protocol.ts';
import { type TaskContext, TaskRefused } from './task-context.ts';
import { workflowBundle } from './workflow-bundle.ts';

const HEARTBEAT_MS = 1000;
const QUERY_MS = 2000;

export interface Serving {
  taskQueue: string;
  name: string;
  slots: number;
  /** Stops the worker. Its tasks are reported as they stand, and other workers take them over. */
  signal: AbortSignal;
  runTask(task: unknown, context: TaskContext): Promise<void>;
  onReady(namespace: string): void;
}

/** Connects, and returns the function that serves until the signal aborts. */
export async function connectWorker(server: Server): Promise<(serving: Serving) => Promise<void>> {
  Runtime.install({
    logger: new DefaultLogger('ERROR'),
    telemetryOptions: { logging: { filter: { core: 'ERROR', other: 'ERROR' } } },
    shutdownSignals: [],
  });
  const { options, namespace } = connectionSettings(server);
  const connection = await NativeConnection.connect(options).catch((error: unknown) =>
    Promise.reject(noServer(server.address, error)),
  );
  return async ({ taskQueue, name, slots, signal, runTask, onReady }) => {
    const activities: Activities = { runTask: (task) => asActivity(task, runTask) };
    const common: Omit<WorkerOptions, 'taskQueue'> = {
      connection,
      namespace,
      identity: name,
      activities,
      maxConcurrentActivityTaskExecutions: slots,
      maxHeartbeatThrottleInterval: HEARTBEAT_MS / 2,
    };
    const workers = await Promise.all([
      // A cached workflow would wait for this worker, even once it is dead.
      Worker.create({
        ...common,
        taskQueue,
        workflowBundle: { codePath: await workflowBundle() },
        maxCachedWorkflows: 0,
      }),
      Worker.create({ ...common, taskQueue: queueOf(taskQueue, name) }),
    ]);
    const stopped = new Promise<void>((resolve) => {
      if (signal.aborted) resolve();
      signal.addEventListener('abort', () => resolve());
    });
    const running = workers.map((worker) => worker.runUntil(stopped));
    onReady(namespace);
    await Promise.all(running);
    await connection.close();
  };
}

async function asActivity(task: Task, runTask: Serving['runTask']): Promise<void> {
  const activity = Context.current();
  const { client, cancellationSignal: signal } = activity;
  const handle = client.workflow.getHandle(activity.info.workflowExecution?.workflowId ?? '');
  const progress: Progress = { activity: [] };
  const beat = (): void => activity.heartbeat(progress);
  const heartbeats = setInterval(beat, HEARTBEAT_MS);
  const context: TaskContext = {
    signal,
    isLost: () => Boolean(activity.cancellationDetails?.notFound || activity.cancellationDetails?.timedOut),
    show(change) {
      Object.assign(progress, change);
      beat();
    },
    instructions: () =>
      client
        .withDeadline(Date.now() + QUERY_MS, () => handle.query<Instructions | undefined>('instructions'))
        .catch(() => undefined),
  };
  try {
    await runTask(task, context);
  } catch (error) {
    if (error instanceof TaskRefused) throw ApplicationFailure.nonRetryable(error.message);
    if (!signal.aborted) throw error;
    // Any other failure makes Temporal give the task to another worker.
    throw activity.cancellationDetails?.cancelRequested
      ? new CancelledFailure('cancelled')
      : new Error('The worker stopped.');
  } finally {
    clearInterval(heartbeats);
  }
}
