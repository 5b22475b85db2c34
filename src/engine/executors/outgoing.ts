// Puts a request for the workers together, and pushes it.

import { join } from 'node:path';
import { writeMessageCommit } from '../../git/remotes/message-commit.ts';
import { pushRef } from '../../git/remotes/shared-refs.ts';
import type { Repo } from '../../git/repo.ts';
import { treeIds } from '../../git/snapshots/objects.ts';
import type { RemoteRequest } from '../../model/remote.ts';
import { isFile } from '../../project/folders.ts';
import { PROTOCOL_VERSION } from '../../remote/protocol.ts';
import type { Workers } from '../../remote/workers.ts';
import type { JobState } from '../../state/job-state.ts';
import type { State } from '../../state/state.ts';
import { relativePath } from '../../system/files.ts';
import { digest } from '../../system/hash.ts';
import { unique } from '../../system/text.ts';
import { jobOf, type Run } from '../run.ts';
import { canSendWith, refuseInSettings, refuseInWorkspace } from './credentials.ts';
import { messageText, type SharedState, type TaskRequest } from './messages.ts';

type Outgoing = Pick<TaskRequest, 'head' | 'tree' | 'work' | 'settings'> & { workspace?: string };

/** Pushes a request under this ref, with the part of the state and of the store that a worker needs for it. */
export async function sendRequest(checkout: Run, ref: string, outgoing: Outgoing): Promise<RemoteRequest> {
  const { id, store, tree, state, signal } = checkout;
  const workers = checkout.workers as Workers;
  const repo = tree.repo as Repo;
  const { workspace, ...wanted } = outgoing;
  const job = outgoing.work.kind === 'job' ? jobOf(checkout) : undefined;
  const { notify: _, temporal: __, ...config } = checkout.project.config;
  const request: TaskRequest = {
    ...wanted,
    version: PROTOCOL_VERSION,
    run: id,
    job: checkout.jobId,
    folders: { store: store.dir, checkout: tree.root, workspace },
    project: { ...checkout.project, config },
    agents: workers.agents,
    state: sharedState(state, job),
  };
  const text = messageText(request);
  const files = storeFiles(checkout, text, job);
  const trees = await treesToSend(checkout, request, job);
  await refuseInSettings(checkout, request, job);
  const folder = { root: store.dir, index: join(store.folder('scratch', id), `request-${digest(text)}`) };
  const commit = await writeMessageCommit(repo, folder, { text, files, trees, parent: outgoing.head });
  await pushRef({ ...workers.remote, signal }, ref, commit);
  return { ref, commit };
}

/** Without a job, the request is a check of merged work, which excuses the red tests of every job that has passed. */
function sharedState(state: State, job?: JobState): SharedState {
  const { baseline, baseTests, redTests, leftovers, included, exposed, startedAt, design, steering } = state;
  const jobs = job
    ? new Map([[job.id, job]])
    : new Map([...state.jobs].filter(([, one]) => one.gates.get('verify')?.result?.redTests));
  return { baseline, baseTests, redTests, leftovers, included, exposed, startedAt, design, steering, jobs };
}

/** The files of the store that the state names: logs, test results, each call's answer, and the guarded copies. */
function storeFiles({ store }: Run, text: string, job?: JobState): string[] {
  const named = (JSON.parse(text) as unknown[]).flatMap((value) =>
    typeof value === 'string' && value.startsWith(`${store.dir}/`) ? [value, join(value, 'result.md')] : [],
  );
  const copies = Object.values(job?.guarded ?? {}).map((copy) => join(store.dir, 'copies', copy));
  return unique([...named, ...copies].filter(isFile)).map((path) => relativePath(store.dir, path));
}

/** The request's files, and the other trees that its state names. Throws if a job's work adds a credential. */
async function treesToSend(checkout: Run, { tree, state }: TaskRequest, job?: JobState): Promise<string[]> {
  const repo = checkout.tree.repo as Repo;
  // What a worker has written is in the remote already, and the secrets gate judges it.
  if (job) await refuseInWorkspace(checkout, job, tree, await treesNamedBy(repo, [job.base.start, job.reported]));

  // A tree that was tested by a run on this machine can hold an env file. A worker can do without it.
  const tested = [...Object.values(state.baseTests), ...Object.values(job?.baseTests ?? {})].map((one) => one.tree);
  const sendable: string[] = [];
  for (const one of await treesNamedBy(repo, tested)) if (await canSendWith(checkout, one, tree)) sendable.push(one);

  const bases = job ? [job.base.tree, job.base.start, job.base.buildFiles] : [];
  const judged = [...(job?.gates.values() ?? [])].map(({ last }) => last?.tree);
  return treesNamedBy(repo, [tree, ...bases, ...sendable, ...judged]);
}

/** Those of these ids that are trees of the repository. */
export async function treesNamedBy(repo: Repo, ids: (string | undefined)[]): Promise<string[]> {
  const names = unique(ids.flatMap((id) => id || []));
  const trees = await treeIds(repo, names);
  return names.filter((name, at) => trees[at] === name);
}
