import { commitsBeyond, deleteRefs, listRefs } from '../../git/remotes/shared-refs.ts';
import { type Repo, treeOf } from '../../git/repo.ts';
import { type AgentChoice, connectWorkers, noWorker, type RemoteOptions, refFolder } from '../../remote/workers.ts';
import { errorMessage } from '../../system/errors.ts';
import type { Run } from '../run.ts';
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
    await announceSending(run, workers.target.repo, workers.cleared);
    return await work();
  } finally {
    await removeRefs(run).catch((error: unknown) => {
      const problem = {
        message: errorMessage(error),
        hint: 'The next run with --temporal removes the refs that are left.',
      };
      run.emit({ type: 'notice', notice: { kind: 'warning', problem } });
    });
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

/** Removes this checkout's refs, those of killed runs too, except for the jobs that workers still have. */
async function removeRefs({ workers, tree, state }: Run): Promise<void> {
  if (!workers) return;
  const inUse = [...state.jobs.values()].map(({ remote }) => remote?.ref);
  const refs = [...(await listRefs(workers.remote, `${refFolder(tree.repo as Repo)}/*`)).keys()];
  await deleteRefs(
    workers.remote,
    refs.filter((ref) => !inUse.includes(ref)),
  );
}
