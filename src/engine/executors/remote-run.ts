import { isEnvFile } from '../../gates/scope/kinds.ts';
import { dirtyPaths } from '../../git/files/queries.ts';
import { commitsBeyond, publishedCommits } from '../../git/remotes/shared-refs.ts';
import { withoutPassword } from '../../git/remotes/url.ts';
import { type Repo, treeOf } from '../../git/repo.ts';
import type { PlannedSending } from '../../model/remote.ts';
import { type AgentChoice, connectWorkers, noWorker, type RemoteOptions } from '../../remote/workers.ts';
import type { Run } from '../run.ts';
import { cleanUpRemote } from './remote-cleanup.ts';
import { withheldPaths } from './withheld.ts';

/** Runs a workflow with its isolated jobs and their checks on workers. */
export async function withWorkers<T>(
  run: Run,
  options: RemoteOptions,
  agents: AgentChoice,
  work: () => Promise<T>,
): Promise<T> {
  const workers = await connectWorkers(run.tree.repo as Repo, options, agents);
  try {
    // A job that an earlier run sent may be finished, and then needs no worker.
    const hasSent = [...run.state.jobs.values()].some(({ remote }) => remote);
    if (!hasSent && (await workers.client.liveWorkers()).length === 0) throw noWorker(workers.target);
    run.workers = workers;
    // A check that a killed run sent would hold a slot for nothing.
    await cleanUpRemote(run);
    run.emit({ type: 'remote.opened', target: workers.target });
    await announceSending(run, workers.target.repo, workers.cleared);
    return await work();
  } finally {
    if (run.workers) await cleanUpRemote(run);
    await workers.client.close();
  }
}

async function announceSending(run: Run, url: string, published: string[]): Promise<void> {
  const repo = run.tree.repo as Repo;
  const { start, head } = (await run.tree.openBase()).base;
  const withheld = await withheldPaths(run, { tree: start, head });
  const changed = (await run.tree.changes(await treeOf(repo, head), start)).map(({ path }) => path);
  const commits = head ? (await commitsBeyond(repo, head, published)).length : 0;
  const uncommitted = changed.filter((path) => !withheld.includes(path));
  run.emit({ type: 'notice', notice: { kind: 'remote-sending', repo: url, commits, uncommitted, withheld } });
}

/** What a run would send. It contacts nothing, so the remote counts as it was when it was last fetched from. */
export async function wouldSend(
  repo: Repo,
  { address, namespace, taskQueue, repo: url }: RemoteOptions,
): Promise<PlannedSending> {
  const changed = await dirtyPaths(repo);
  const commits = (await commitsBeyond(repo, 'HEAD', await publishedCommits(repo, url, new Map()))).length;
  const [uncommitted, withheld] = [changed.filter((path) => !isEnvFile(path)), changed.filter(isEnvFile)];
  return { address, namespace, taskQueue, repo: withoutPassword(url), commits, uncommitted, withheld };
}
