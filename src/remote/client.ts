import { randomUUID } from 'node:crypto';
import {
  Client,
  Connection,
  defaultPayloadConverter,
  WorkflowExecutionAlreadyStartedError,
  WorkflowNotFoundError,
} from '@temporalio/client';
import type { RemoteRequest } from '../model/remote.ts';
import { UserError } from '../system/errors.ts';
import { causeOf, connectionSettings, noServer, type Server } from './connection.ts';
import type { Instructions, Progress, Task } from './protocol.ts';

const CONNECT_MS = 4000;
const REQUEST_MS = 5000;
/** How long a worker has to answer, if the server lists one and if it lists none. */
const PING_MS = { listed: 15_000, unlisted: 3000 };
const WORKFLOW_QUEUE = 1;
const ACTIVITY_SCHEDULED = 1;

export type TaskStatus =
  /** The server does not know it: it was never started, or the server has lost its data. */
  | { kind: 'unknown' }
  /** `progress` is the last that any worker has shown. `isQueued` is whether it waits for a worker now. */
  | { kind: 'running'; progress?: Progress; isQueued: boolean }
  /** `failure` is why it did not complete. */
  | { kind: 'ended'; failure?: string };

/** A run's side of Temporal. Every method gives up within seconds if the server does not answer. */
export class TaskClient {
  private readonly client: Client;
  readonly namespace: string;
  readonly taskQueue: string;

  private constructor(connection: Connection, namespace: string, taskQueue: string) {
    this.client = new Client({ connection, namespace });
    this.namespace = namespace;
    this.taskQueue = taskQueue;
  }

  static async connect(server: Server, taskQueue: string): Promise<TaskClient> {
    const { options, namespace } = connectionSettings(server);
    const channelArgs = { 'grpc.max_reconnect_backoff_ms': 2000 };
    const connection = await Connection.connect({ ...options, channelArgs, connectTimeout: CONNECT_MS }).catch(
      (error: unknown) => Promise.reject(noServer(server.address, error)),
    );
    return new TaskClient(connection, namespace, taskQueue);
  }

  /** The names of the workers that have polled lately. None unless one of them answers now. */
  async liveWorkers(): Promise<string[]> {
    const { client, taskQueue } = this;
    const wait = (await this.listedWorkers()).length > 0 ? PING_MS.listed : PING_MS.unlisted;
    const options = { taskQueue, workflowId: `phase-run/ping/${randomUUID()}`, workflowExecutionTimeout: wait };
    const ping = client.withDeadline(Date.now() + wait, () => client.workflow.execute('phaseRunPing', options));
    return ping.then(
      () => this.listedWorkers(),
      () => [],
    );
  }

  /** Does nothing if the task is running already. */
  async start(task: Task, summary: string): Promise<void> {
    const options = { taskQueue: this.taskQueue, workflowId: workflowId(task), args: [task], staticSummary: summary };
    await this.briefly(() => this.client.workflow.start('phaseRunTask', options)).catch((error: unknown) => {
      if (!(error instanceof WorkflowExecutionAlreadyStartedError)) throw error;
    });
  }

  async status(request: RemoteRequest): Promise<TaskStatus> {
    const handle = this.client.workflow.getHandle(workflowId(request));
    try {
      const { status, raw } = await this.briefly(() => handle.describe());
      if (status.name === 'COMPLETED') return { kind: 'ended' };
      if (status.name !== 'RUNNING')
        return { kind: 'ended', failure: await this.briefly(() => handle.result()).then(() => undefined, causeOf) };
      const [activity] = raw.pendingActivities ?? [];
      const [details] = activity?.heartbeatDetails?.payloads ?? [];
      const progress = details && defaultPayloadConverter.fromPayload<Progress>(details);
      return { kind: 'running', progress, isQueued: !activity || activity.state === ACTIVITY_SCHEDULED };
    } catch (error) {
      if (error instanceof WorkflowNotFoundError) return { kind: 'unknown' };
      throw new Error(causeOf(error));
    }
  }

  /** Resolves when the task has ended in any way, the server cannot be reached, or the signal aborts. */
  async ended(request: RemoteRequest, signal: AbortSignal): Promise<void> {
    const handle = this.client.workflow.getHandle(workflowId(request));
    await this.client.withAbortSignal(signal, () => handle.result()).catch(() => {});
  }

  async instruct(request: RemoteRequest, instructions: Instructions): Promise<void> {
    await this.unlessEnded(() => this.client.workflow.getHandle(workflowId(request)).signal('instruct', instructions));
  }

  async cancel(request: RemoteRequest): Promise<void> {
    await this.unlessEnded(() => this.client.workflow.getHandle(workflowId(request)).cancel());
  }

  /** Cancels a task, and gives its worker a few seconds to report. */
  async stop(request: RemoteRequest): Promise<void> {
    await this.cancel(request);
    await this.ended(request, AbortSignal.timeout(REQUEST_MS));
  }

  close(): Promise<void> {
    return this.client.connection.close();
  }

  private async listedWorkers(): Promise<string[]> {
    const { namespace } = this;
    const request = { namespace, taskQueue: { name: this.taskQueue }, taskQueueType: WORKFLOW_QUEUE };
    const { pollers } = await this.briefly(() => this.client.workflowService.describeTaskQueue(request)).catch(
      (error: unknown) => {
        throw new UserError('config', {
          message: `Temporal refuses the namespace "${namespace}": ${causeOf(error)}`,
          hint: 'Check --namespace, or temporal.namespace in phase-run.yaml, and your API key.',
        });
      },
    );
    return pollers.map(({ identity }) => identity ?? '').sort();
  }

  private async unlessEnded(request: () => Promise<unknown>): Promise<void> {
    await this.briefly(request).catch((error: unknown) => {
      if (!(error instanceof WorkflowNotFoundError)) throw error;
    });
  }

  private briefly<T>(request: () => Promise<T>): Promise<T> {
    return this.client.withDeadline(Date.now() + REQUEST_MS, request);
  }
}

function workflowId({ ref, commit }: RemoteRequest): string {
  return `phase-run/${ref.split('/').slice(-2).join('/')}/${commit.slice(0, 12)}`;
}
