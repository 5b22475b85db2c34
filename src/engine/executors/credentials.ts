// Keeps credentials and env files from being pushed to the workers' remote.

import { finding } from '../../gates/findings.ts';
import { Ownership } from '../../gates/ownership.ts';
import { isEnvFile } from '../../gates/scope/kinds.ts';
import { credentialsAddedBy, secretFindings } from '../../gates/secrets.ts';
import { ignoredAmong } from '../../git/files/queries.ts';
import { commitTree } from '../../git/history/branches.ts';
import { commitsBeyond } from '../../git/remotes/shared-refs.ts';
import { type Repo, treeOf } from '../../git/repo.ts';
import type { Finding } from '../../model/records.ts';
import type { Workers } from '../../remote/workers.ts';
import type { JobState } from '../../state/job-state.ts';
import { UserError } from '../../system/errors.ts';
import { isInside, relativePath } from '../../system/files.ts';
import type { Contents } from '../../workspace/workspace.ts';
import type { Run } from '../run.ts';
import type { TaskRequest } from './messages.ts';
import { madeByUser } from './withheld.ts';

const MAX_PLACES = 5;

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
    places.push(...placesOf(checkout, await secretsAddedBy(checkout, id, parents), where));
  }
  refuseCredentials(checkout, places);
  cleared.push(tip);
  return tip;
}

/** Throws if a job's files hold a credential that none of the `published` trees has. */
export async function refuseInWorkspace(
  checkout: Run,
  job: JobState,
  tree: string,
  published: string[],
): Promise<void> {
  const found = await credentialsAddedBy(checkout.tree.repo as Repo, tree, published);
  const where = `in the workspace of ${[...job.units.keys()].join(', ')}`;
  refuseCredentials(checkout, placesOf(checkout, found, where));
}

/** Whether this tree may be sent along with `sent`: it adds no credential and no env file, or they are waived. */
export async function canSendWith(checkout: Run, tree: string, sent: string): Promise<boolean> {
  return unwaived(checkout, await secretsAddedBy(checkout, tree, [sent])).length === 0;
}

async function secretsAddedBy(checkout: Run, id: string, parents: string[]): Promise<Finding[]> {
  const credentials = await credentialsAddedBy(checkout.tree.repo as Repo, id, parents);
  return [...credentials, ...(await envFilesIn(checkout, id, parents))];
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

/** Throws if the settings hold a credential, or a plan or config that git ignores does. These travel in the request, outside any tree. */
export async function refuseInSettings(
  checkout: Run,
  { project, settings, agents }: TaskRequest,
  job?: JobState,
): Promise<void> {
  const { root } = checkout.tree;
  const jobRoot = job?.placement?.root ?? root;
  const copies = new Map<string, string>();
  for (const [path, copy] of Object.entries(job?.guarded ?? {}))
    if (copy && isInside(jobRoot, path)) copies.set(relativePath(jobRoot, path), copy);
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
