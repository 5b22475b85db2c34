import { type Run, withWorkers, wouldSend } from '../engine/index.ts';
import { absoluteUrl } from '../git/remotes/url.ts';
import type { PlannedSending } from '../model/remote.ts';
import type { Config } from '../project/config.ts';
import { DEFAULT_TASK_QUEUE, type NamedRemote, type RemoteOptions } from '../remote/workers.ts';
import { parseDuration } from '../system/duration.ts';
import { UserError } from '../system/errors.ts';
import type { SharedFlags } from './flags.ts';
import type { Location } from './location.ts';

const HEARTBEAT_TIMEOUT_MS = 30_000;

/** Where a run's jobs go, from the flags and then the config. Undefined for a run on this machine alone. */
export function remoteOptions(flags: SharedFlags & { isolate?: boolean }, config: Config): RemoteOptions | undefined {
  if (flags.temporal && flags.isolate === false)
    throw usage(
      '--temporal gives each unit a workspace of its own, so it cannot be used with --no-isolate.',
      'Leave out one of them.',
    );
  if (flags.isolate === false || flags.temporal === false) return undefined;
  const named = namedRemote(flags, config);
  const { address, repo } = named;
  if (!address) {
    const given = { '--repo': flags.repo, '--namespace': flags.namespace, '--task-queue': flags.taskQueue };
    const [stray] = Object.entries(given).find(([, value]) => value !== undefined) ?? [];
    if (stray) throw usage(`${stray} is for a run on workers.`, 'Add --temporal HOST:7233, or leave it out.');
    return undefined;
  }
  if (!repo)
    throw usage(
      'Workers need a git remote that your work, uncommitted work included, may be pushed to.',
      'Name it with --repo GIT_URL, or as temporal.repo in phase-run.yaml.',
    );
  return { ...named, address, repo };
}

/** Each setting from its flag, or else from the config. `--no-temporal` names no server and no remote. */
export function namedRemote(flags: SharedFlags, { temporal: configured = {} }: Config): NamedRemote {
  const repo = flags.repo ?? configured.repo;
  return {
    ...(flags.temporal !== false && { address: flags.temporal ?? configured.address, repo: repo && absoluteUrl(repo) }),
    namespace: flags.namespace ?? configured.namespace,
    taskQueue: flags.taskQueue ?? configured.task_queue ?? DEFAULT_TASK_QUEUE,
    heartbeatTimeoutMs: parseDuration(configured.heartbeat_timeout ?? '') ?? HEARTBEAT_TIMEOUT_MS,
  };
}

/** For `--dry-run`. Undefined for a run on this machine alone. */
export async function plannedSending(
  flags: SharedFlags,
  { project, repo }: Location,
): Promise<PlannedSending | undefined> {
  const options = remoteOptions(flags, project.config);
  return options && repo ? wouldSend(repo, options) : undefined;
}

/** Does a run's work with its workers, if it has any. */
export async function onAnyWorkers<T>(run: Run, flags: SharedFlags, work: () => Promise<T>): Promise<T> {
  const options = remoteOptions(flags, run.project.config);
  // Outside git, the work itself says that isolation needs a repository.
  if (!options || !run.tree.repo) return work();
  const { agent, model, agentCommand, gateAgent, gateModel } = flags;
  return withWorkers(run, options, { agent, model, agentCommand, gateAgent, gateModel }, work);
}

function usage(message: string, hint: string): UserError {
  return new UserError('usage', { message, hint });
}
