// The refs through which a run and its workers pass commits. The remote is given by its URL.

import { devNull } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { UserError } from '../../system/errors.ts';
import type { Repo } from '../repo.ts';
import { directGit } from '../run/direct.ts';
import { GIT, supervised } from '../run/supervised.ts';
import { listRemotes, remoteUrls, withParents } from './remote.ts';
import { repositoryName, withoutPassword } from './url.ts';

const TIMEOUT_MS = 10 * 60_000;
/** For finding out whether the remote answers at all. */
export const FIRST_CONTACT_MS = 20_000;
const FETCH_TRIES = 3;

export interface SharedRemote {
  /** The repository that git runs in. */
  repo: Pick<Repo, 'root'>;
  url: string;
  signal?: AbortSignal;
  timeoutMs?: number;
}

/** The commit of each ref that matches, or of every ref. */
export async function listRefs(remote: SharedRemote, ...patterns: string[]): Promise<Map<string, string>> {
  const listed = await overNetwork(remote, 'read', ['ls-remote', '--', remote.url, ...patterns]);
  return new Map([...listed.matchAll(/^(\w+)\t(.+)$/gm)].map(([, commit, ref]) => [ref as string, commit as string]));
}

/** Moves a ref to this commit. With `from`, only if it is still there. */
export async function pushRef(remote: SharedRemote, ref: string, commit: string, from?: string): Promise<void> {
  await push(remote, from ? `--force-with-lease=${ref}:${from}` : '--force', [`${commit}:${ref}`]);
}

/** Throws unless the remote lets this user push. It changes nothing, so the remote's hooks are not asked. */
export async function checkPush(remote: SharedRemote, ref: string): Promise<void> {
  await push(remote, '--dry-run', [`:${ref}`]);
}

/** Deletes refs in the remote, and the copies that were fetched. */
export async function deleteRefs(remote: SharedRemote, refs: string[]): Promise<void> {
  if (refs.length === 0) return;
  await push(
    remote,
    '--force',
    refs.map((ref) => `:${ref}`),
  );
  await forgetRefs(remote.repo, refs);
}

/** The commit of each fetched copy that matches. */
export async function fetchedRefs({ root }: Repo, pattern: string): Promise<Map<string, string>> {
  const listed = await directGit(root, ['for-each-ref', '--format=%(refname) %(objectname)', pattern]);
  return new Map([...listed.matchAll(/^(\S+) (\w+)$/gm)].map(([, ref, commit]) => [ref as string, commit as string]));
}

export async function forgetRefs({ root }: Pick<Repo, 'root'>, refs: string[]): Promise<void> {
  await directGit(root, ['update-ref', '--stdin'], { input: refs.map((ref) => `delete ${ref}\n`).join('') });
}

/** Fetches a ref under its own name, and returns its commit. Null if the remote has no such ref. */
export async function fetchSharedRef(remote: SharedRemote, ref: string): Promise<string | null> {
  const flags = ['-q', '--no-tags', '--no-prune', '--no-recurse-submodules'];
  for (let tries = 1; ; tries++) {
    try {
      await overNetwork(remote, 'fetch from', ['fetch', ...flags, '--', remote.url, `+${ref}:${ref}`]);
      return await directGit(remote.repo.root, ['rev-parse', '--verify', ref]);
    } catch (error) {
      if (!(await listRefs(remote, ref)).has(ref)) return null;
      // A fetch reads the HEAD of every worktree, and fails on one that is just being added.
      if (tries === FETCH_TRIES) throw error;
      await sleep(500);
    }
  }
}

/** Clones the remote into `folder`, with its submodules. This user's global ignore rules would hide a job's files, so it has none. */
export async function cloneRemote(remote: SharedRemote, folder: string): Promise<void> {
  const flags = ['-q', '--recurse-submodules', `--config=core.excludesFile=${devNull}`];
  await overNetwork(remote, 'clone', ['clone', ...flags, '--', remote.url, folder]);
}

/** What the remote has: the commits of these refs of its, and those that it had when it was last fetched from. */
export async function publishedCommits(repo: Repo, url: string, refs: Map<string, string>): Promise<string[]> {
  const commits = [...refs].flatMap(([ref, commit]) => (/^refs\/(heads|tags)\//.test(ref) ? commit : []));
  for (const name of await listRemotes(repo)) {
    if (!(await remoteUrls(repo, name)).some((one) => repositoryName(one) === repositoryName(url))) continue;
    const tracked = await directGit(repo.root, ['for-each-ref', '--format=%(objectname)', `refs/remotes/${name}/`]);
    commits.push(...tracked.split('\n').filter(Boolean));
  }
  return commits;
}

/** The commits that lead to `tip` and to none of `known`, oldest first. */
export async function commitsBeyond(
  repo: Repo,
  tip: string,
  known: string[],
): Promise<{ id: string; parents: string[] }[]> {
  const input = [tip, ...known.map((commit) => `^${commit}`)].map((line) => `${line}\n`).join('');
  const args = ['rev-list', '--ignore-missing', '--topo-order', '--reverse', '--parents', '--stdin'];
  return withParents(await directGit(repo.root, args, { input }));
}

/** The user's pre-push hook is for their branches, and may run the whole suite. */
async function push(remote: SharedRemote, mode: string, refspecs: string[]): Promise<void> {
  const flags = ['-q', '--no-verify', '--no-follow-tags', '--no-signed', '--recurse-submodules=no', mode];
  await overNetwork(remote, 'push to', ['push', ...flags, '--', remote.url, ...refspecs]);
}

async function overNetwork(
  { repo, url, signal, timeoutMs = TIMEOUT_MS }: SharedRemote,
  verb: string,
  args: string[],
): Promise<string> {
  const context = { env: {}, timeoutMs, signal: signal ?? new AbortController().signal };
  const answer = await supervised(repo, [...GIT, ...args], context);
  if ('value' in answer) return answer.value;
  context.signal.throwIfAborted();
  throw new UserError('git', {
    message: `Cannot ${verb} ${withoutPassword(url)}: ${answer.refusal}`,
    hint: 'Check --repo, and that git can read it and push to it with no prompt.',
  });
}
