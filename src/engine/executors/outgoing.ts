// What may leave the user's machine, and how it is sent.

import { join } from 'node:path';
import { Ownership } from '../../gates/ownership.ts';
import { credentialsAddedBy, secretFindings } from '../../gates/secrets.ts';
import { ignoredAmong } from '../../git/files/queries.ts';
import { commitTree } from '../../git/history/branches.ts';
import { writeMessageCommit } from '../../git/remotes/message-commit.ts';
import { commitsBeyond, pushRef } from '../../git/remotes/shared-refs.ts';
import { type Repo, treeOf } from '../../git/repo.ts';
import { treeIds } from '../../git/snapshots/objects.ts';
import type { Finding } from '../../model/records.ts';
import type { RemoteRequest } from '../../model/remote.ts';
import { isFile } from '../../project/folders.ts';
import { PROTOCOL_VERSION } from '../../remote/protocol.ts';
import type { Workers } from '../../remote/workers.ts';
import type { JobState } from '../../state/job-state.ts';
import { UserError } from '../../system/errors.ts';
import { isInside, relativePath } from '../../system/files.ts';
import { digest } from '../../system/hash.ts';
import { unique } from '../../system/text.ts';
import type { Contents } from '../../workspace/workspace.ts';
import { jobOf, type Run } from '../run.ts';
import { messageText, type SharedState, type TaskRequest } from './messages.ts';

const MAX_PLACES = 5;

type Outgoing = Pick<TaskRequest, 'head' | 'tree' | 'work' | 'settings'> & { workspace?: string };

/** Pushes a request under this ref, with the part of the state and of the store that a worker needs for it. */
export async function sendRequest(checkout: Run, ref: string, outgoing: Outgoing): Promise<RemoteRequest> {
  const { id, store, tree, state, signal } = checkout;
  const workers = checkout.workers as Workers;
  const repo = tree.repo as Repo;
  const { workspace, ...wanted } = outgoing;
  const job = outgoing.work.kind === 'job' ? jobOf(checkout) : undefined;
  const { jobs, baseline, baseTests, redTests, leftovers, included, exposed, startedAt, design, steering } = state;
  const shared: SharedState = {
    ...{ baseline, baseTests, redTests, leftovers, included, exposed, startedAt, design, steering },
    // A check of merged work excuses the red tests of every job that has passed.
    jobs: job
      ? new Map([[job.id, job]])
      : new Map([...jobs].filter(([, one]) => one.gates.get('verify')?.result?.redTests)),
  };
  const { notify: _, temporal: __, ...config } = checkout.project.config;
  const request: TaskRequest = {
    ...wanted,
    version: PROTOCOL_VERSION,
    run: id,
    job: checkout.jobId,
    folders: { store: store.dir, checkout: tree.root, workspace },
    project: { ...checkout.project, config },
    agents: workers.agents,
    state: shared,
  };
  const text = messageText(request);
  const files = storeFiles(checkout, text, job);
  const trees = await treesNamedBy(repo, [outgoing.tree, ...treesOf(shared, job)]);
  await refuseInSettings(checkout, request, job);
  const folder = { root: store.dir, index: join(store.folder('scratch', id), `request-${digest(text)}`) };
  const commit = await writeMessageCommit(repo, folder, { text, files, trees, parent: outgoing.head });
  await pushRef({ ...workers.remote, signal }, ref, commit);
  return { ref, commit };
}

/** A commit of these files, once it is clear that neither they nor the commits below them add a credential. */
export async function clearedCommit(checkout: Run, { tree, head }: Contents): Promise<string> {
  const repo = checkout.tree.repo as Repo;
  const { cleared } = checkout.workers as Workers;
  const isCommitted = head !== null && (await treeOf(repo, head)) === tree;
  const tip = isCommitted ? head : await commitTree(repo, tree, head, 'The uncommitted work that this builds on\n');
  if (cleared.includes(tip)) return tip;
  const places: string[] = [];
  for (const { id, parents } of await commitsBeyond(repo, tip, cleared)) {
    checkout.signal.throwIfAborted();
    const where = id === tip && !isCommitted ? 'uncommitted' : `in commit ${id.slice(0, 7)}`;
    for (const found of unwaived(checkout, await credentialsAddedBy(repo, id, parents)))
      places.push(`${found.file}:${found.line}, ${where} (${found.id})`);
  }
  refuseCredentials(checkout, places);
  cleared.push(tip);
  return tip;
}

/** The settings travel in the request, and so does a plan or a config that git ignores. */
async function refuseInSettings(
  checkout: Run,
  { project, settings, agents }: TaskRequest,
  job?: JobState,
): Promise<void> {
  const { root } = checkout.tree;
  const copies = new Map(
    Object.entries(job?.guarded ?? {}).flatMap(([path, copy]) =>
      copy && isInside(job?.placement?.root ?? root, path)
        ? [[relativePath(job?.placement?.root ?? root, path), copy]]
        : [],
    ),
  );
  const ignored = await ignoredAmong(root, [...copies.keys()]);
  const files = [
    { path: 'the flags or the config', after: JSON.stringify([project.config, settings, agents]) },
    ...ignored.map((path) => ({ path, after: checkout.store.load(copies.get(path) as string).toString() })),
  ].map((file) => ({ ...file, before: null }));
  const found = unwaived(checkout, await secretFindings(files, new Ownership([], root, root)));
  refuseCredentials(
    checkout,
    found.map(({ file, id }) => `${file} (${id})`),
  );
}

function unwaived({ settings, state }: Run, findings: Finding[]): Finding[] {
  const waived = [...settings.waived, ...[...state.jobs.values()].flatMap((job) => job.waived)];
  return findings.filter(({ id }) => !waived.includes(id));
}

function refuseCredentials({ workers }: Run, places: string[]): void {
  if (places.length === 0) return;
  const more = places.length > MAX_PLACES ? [`and ${places.length - MAX_PLACES} more`] : [];
  throw new UserError('tree', {
    message: `This is not pushed to ${workers?.target.repo}, because it holds a credential: ${[...places.slice(0, MAX_PLACES), ...more].join('; ')}`,
    hint: 'Move it to an ignored file, or take it out of the commit. If it is no secret, add its id to `waive` in the config.',
  });
}

/** The files of the store that the state names: logs, test results, each call's answer, and the guarded copies. */
function storeFiles({ store }: Run, text: string, job?: JobState): string[] {
  const named = (JSON.parse(text) as unknown[]).flatMap((value) =>
    typeof value === 'string' && value.startsWith(`${store.dir}/`) ? [value, join(value, 'result.md')] : [],
  );
  const copies = Object.values(job?.guarded ?? {}).map((copy) => join(store.dir, 'copies', copy));
  return unique([...named, ...copies].filter(isFile)).map((path) => relativePath(store.dir, path));
}

/** Not every tree that the state names may travel: one of the checkout can hold an env file. */
function treesOf({ baseTests }: SharedState, job?: JobState): (string | undefined)[] {
  const tested = Object.values({ ...baseTests }).concat(Object.values(job?.baseTests ?? {}));
  const verdicts = [...(job?.gates.values() ?? [])].flatMap(({ last }) => last ?? []);
  return [job?.base.tree, job?.base.start, job?.base.buildFiles, ...[...tested, ...verdicts].map(({ tree }) => tree)];
}

/** Those of these ids that are trees of the repository. */
export async function treesNamedBy(repo: Repo, ids: (string | undefined)[]): Promise<string[]> {
  const names = unique(ids.flatMap((id) => id || []));
  const trees = await treeIds(repo, names);
  return names.filter((name, at) => trees[at] === name);
}
