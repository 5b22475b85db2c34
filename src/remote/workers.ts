import { hostname } from 'node:os';
import { FIRST_CONTACT_MS, listRefs, publishedCommits, type SharedRemote } from '../git/remotes/shared-refs.ts';
import { repositoryName, withoutPassword } from '../git/remotes/url.ts';
import type { Repo } from '../git/repo.ts';
import type { RemoteRequest, RemoteTarget } from '../model/remote.ts';
import { UserError } from '../system/errors.ts';
import { digest } from '../system/hash.ts';
import { shellJoin } from '../system/text.ts';
import type { TaskClient } from './client.ts';
import { loadClient } from './packages.ts';
import { REF_PREFIX, type Task } from './protocol.ts';
import { VERSIONS } from './task-context.ts';

export const DEFAULT_TASK_QUEUE = 'phase-run';

/** The flags and the config, merged. */
export interface RemoteOptions extends Omit<RemoteTarget, 'namespace'> {
  namespace?: string;
  heartbeatTimeoutMs: number;
}

/** What the flags and the config name, which may be too little for a run. */
export type NamedRemote = Partial<RemoteOptions> & Pick<RemoteOptions, 'taskQueue' | 'heartbeatTimeoutMs'>;

/** The flags that choose agents. A worker looks the agents up on its own machine. */
export type AgentChoice = Partial<Record<'agent' | 'model' | 'agentCommand' | 'gateAgent' | 'gateModel', string>>;

/** A run's way to its workers: the Temporal server, and the git remote. */
export interface Workers {
  /** As it may be stored and shown. */
  target: RemoteTarget;
  options: RemoteOptions;
  agents: AgentChoice;
  client: TaskClient;
  remote: SharedRemote;
  /** Commits that the remote has, or that have been found fit to send. */
  cleared: string[];
}

export async function connectWorkers(repo: Repo, options: RemoteOptions, agents: AgentChoice): Promise<Workers> {
  const { address, taskQueue } = options;
  const client = await (await loadClient()).TaskClient.connect(options, taskQueue);
  try {
    const remote = { repo, url: options.repo };
    const cleared = await publishedCommits(
      repo,
      options.repo,
      await listRefs({ ...remote, timeoutMs: FIRST_CONTACT_MS }),
    );
    const target = { address, repo: withoutPassword(options.repo), namespace: client.namespace, taskQueue };
    return { target, options, agents, client, remote, cleared };
  } catch (error) {
    await client.close();
    // Nothing has begun, so a remote that cannot be read is a fault of the settings.
    throw error instanceof UserError ? new UserError('config', error.problems) : error;
  }
}

export function noWorker({ address, repo, namespace, taskQueue }: RemoteTarget): UserError {
  const command = [
    ...['phase-run', 'worker', '--temporal', address, '--repo', repo],
    ...(namespace === 'default' ? [] : ['--namespace', namespace]),
    ...(taskQueue === DEFAULT_TASK_QUEUE ? [] : ['--task-queue', taskQueue]),
  ];
  return new UserError('config', {
    message: `No worker answers on the task queue "${taskQueue}" at ${address}.`,
    hint: `Start one on each machine: ${shellJoin(command)}`,
  });
}

/** Several checkouts may share a remote, so each has its own folder of refs there. */
export function refFolder({ gitDir }: Repo): string {
  return `${REF_PREFIX}/${digest(hostname(), gitDir).slice(0, 12)}`;
}

/** The ref for a job, or for a check, of this checkout. */
export function refFor(repo: Repo, id: string): string {
  return `${refFolder(repo)}/${digest(id).slice(0, 12)}`;
}

export function taskFor({ options }: Workers, { ref, commit }: RemoteRequest): Task {
  const { repo, heartbeatTimeoutMs } = options;
  return { ...VERSIONS, repository: repositoryName(repo), ref, commit, heartbeatTimeoutMs };
}
