// What may leave the user's machine, and how it is sent.

import { join } from 'node:path';
import { finding } from '../../gates/findings.ts';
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
import { isEnvFile, madeByUser } from './withheld.ts';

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
  const trees = await treesToSend(checkout, request, job);
  await refuseInSettings(checkout, request, job);
  const folder = { root: store.dir, index: join(store.folder('scratch', id), `request-${digest(text)}`) };
  const commit = await writeMessageCommit(repo, folder, { text, files, trees, parent: outgoing.head });
  await pushRef({ ...workers.remote, signal }, ref, commit);
  return { ref, commit };
}

/** A commit of these files, once it is clear that neither they nor the commits below them add a credential or an env file. */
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
    const found = [...(await credentialsAddedBy(repo, id, parents)), ...(await envFilesIn(checkout, id, parents))];
    places.push(...placesOf(checkout, found, where));
  }
  refuseCredentials(checkout, places);
  cleared.push(tip);
  return tip;
}

/** The env files that the user adds or changes in a commit. A merge changes only what differs from all of its parents. */
async function envFilesIn(checkout: Run, commit: string, parents: string[]): Promise<Finding[]> {
  const { tree } = checkout;
  const sides = parents.length > 0 ? parents : [await treeOf(tree.repo as Repo, null)];
  const [changes = [], ...others] = await Promise.all(sides.map((side) => tree.changes(side, commit)));
  const written = changes.filter(
    ({ path, after }) => after && isEnvFile(path) && others.every((side) => side.some((one) => one.path === path)),
  );
  return (await madeByUser(checkout, written)).map((file) =>
    finding('', { check: 'secret', kind: 'env-file', blocking: true, units: [], file, message: 'An env file' }),
  );
}

function placesOf(checkout: Run, findings: Finding[], where: string): string[] {
  return unwaived(checkout, findings).map(({ file, line, id }) => `${file}${line ? `:${line}` : ''}, ${where} (${id})`);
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
    message: `This is not pushed to ${workers?.target.repo}, because it holds a credential or an env file: ${[...places.slice(0, MAX_PLACES), ...more].join('; ')}`,
    hint: 'Move it to an ignored file, or take it out of the commit. If it is not a secret, add its id to `waive` in the config.',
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

/** The request's files, and the other trees that its state names. Throws if a job's work adds a credential. */
async function treesToSend(checkout: Run, { tree, state }: TaskRequest, job?: JobState): Promise<string[]> {
  const repo = checkout.tree.repo as Repo;
  const own = job ? [job.base.tree, job.base.start, job.base.buildFiles] : [];
  if (job) {
    // What a worker has written is in the remote already, and the secrets gate judges it.
    const published = await treesNamedBy(repo, [job.base.start, job.reported]);
    const where = `in the workspace of ${[...job.units.keys()].join(', ')}`;
    refuseCredentials(checkout, placesOf(checkout, await credentialsAddedBy(repo, tree, published), where));
  }
  // A tree that was tested by a run on this machine can hold an env file. A worker can do without it.
  const tested = [...Object.values(state.baseTests), ...Object.values(job?.baseTests ?? {})];
  const verdicts = [...(job?.gates.values() ?? [])].flatMap(({ last }) => last ?? []);
  const earlier: string[] = [];
  for (const one of await treesNamedBy(
    repo,
    tested.map(({ tree }) => tree),
  )) {
    const found = [...(await credentialsAddedBy(repo, one, [tree])), ...(await envFilesIn(checkout, one, [tree]))];
    if (unwaived(checkout, found).length === 0) earlier.push(one);
  }
  return treesNamedBy(repo, [tree, ...own, ...earlier, ...verdicts.map(({ tree }) => tree)]);
}

/** Those of these ids that are trees of the repository. */
export async function treesNamedBy(repo: Repo, ids: (string | undefined)[]): Promise<string[]> {
  const names = unique(ids.flatMap((id) => id || []));
  const trees = await treeIds(repo, names);
  return names.filter((name, at) => trees[at] === name);
}
