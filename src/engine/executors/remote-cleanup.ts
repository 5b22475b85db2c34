import { deleteRefs, fetchedRefs, fetchSharedRef, forgetRefs, listRefs } from '../../git/remotes/shared-refs.ts';
import type { Repo } from '../../git/repo.ts';
import type { RemoteRequest, RemoteTarget } from '../../model/remote.ts';
import { loadClient } from '../../remote/packages.ts';
import { refFolder } from '../../remote/workers.ts';
import { errorMessage } from '../../system/errors.ts';
import type { Run } from '../run.ts';
import { readMessage, type TaskReport } from './messages.ts';

/** Cancels these tasks. With no server, each stops at its next report, which finds its ref gone. */
export async function stopTasks(target: RemoteTarget, requests: RemoteRequest[]): Promise<void> {
  if (requests.length === 0) return;
  await loadClient()
    .then(({ TaskClient }) => TaskClient.connect(target, target.taskQueue))
    .then((client) => Promise.allSettled(requests.map((one) => client.stop(one))).finally(() => client.close()))
    .catch(() => {});
}

/** The URL in the journal has no password, and that of this run may have one. */
export function urlOf({ workers }: Run, { repo }: RemoteTarget): string {
  return workers?.target.repo === repo ? workers.remote.url : repo;
}

/** Stops this checkout's tasks and removes its refs, those of killed runs too, except for the jobs that workers still have. */
export async function cleanUpRemote(run: Run): Promise<void> {
  const target = run.state.remoteTarget;
  if (!target) return;
  const inUse = [...run.state.jobs.values()].flatMap(({ remote }) => remote?.ref ?? []);
  await removeRefs(run, target, inUse).catch((error: unknown) => {
    const problem = {
      message: errorMessage(error),
      hint: 'The next run with --temporal removes the refs that are left.',
    };
    run.emit({ type: 'notice', notice: { kind: 'warning', problem } });
  });
  if (inUse.length === 0) run.emit({ type: 'remote.closed' });
}

async function removeRefs(run: Run, target: RemoteTarget, inUse: string[]): Promise<void> {
  const repo = run.tree.repo as Repo;
  const remote = { repo, url: urlOf(run, target) };
  const pattern = `${refFolder(repo)}/*`;
  const unused = (refs: Map<string, string>): string[] => [...refs.keys()].filter((ref) => !inUse.includes(ref));
  const refs = unused(await listRefs(remote, pattern));
  const requests: RemoteRequest[] = [];
  for (const ref of refs) {
    const tip = await fetchSharedRef(remote, ref);
    // The tip is a report, or else the request itself.
    const message = tip && (await readMessage<TaskReport>(repo, tip).catch(() => null));
    if (message && !message.outcome) requests.push({ ref, commit: message.request ?? tip });
  }
  await stopTasks(target, requests);
  await deleteRefs(remote, refs);
  await forgetRefs(repo, unused(await fetchedRefs(repo, pattern)));
}
