import type { CommitContext } from '../commits/commit.ts';
import type { Repo } from '../repo.ts';
import { git, gitLine } from '../run/run.ts';
import { type Answer, GIT, supervised } from '../run/supervised.ts';

export const USUAL_DEFAULTS = ['main', 'master'];

/** Where this branch is pushed: as git is configured to, else `origin`, else the only remote. */
export async function findRemote(repo: Repo, branch: string): Promise<string | null> {
  const keys = [`branch.${branch}.pushRemote`, 'remote.pushDefault', `branch.${branch}.remote`];
  const [remotes, configured] = await Promise.all([
    listRemotes(repo),
    Promise.all(keys.map((key) => setting(repo, key))),
  ]);
  const only = remotes.length === 1 ? remotes : [];
  return [...configured, 'origin', ...only].find((name) => remotes.includes(name)) ?? null;
}

export async function listRemotes(repo: Repo): Promise<string[]> {
  return lines(await git(repo.root, ['remote']));
}

/** A remote's address as it was written, and as `url.*.insteadOf` rewrites it. */
export function remoteUrls(repo: Repo, remote: string): Promise<string[]> {
  return Promise.all([
    setting(repo, `remote.${remote}.url`),
    gitLine(repo.root, ['ls-remote', '--get-url', '--', remote]),
  ]);
}

/** The default branch that the remote reports, else the one recorded in this clone, else `main` or `master` if there is one. */
export async function defaultBranch(repo: Repo, remote: string, context: CommitContext): Promise<string | null> {
  const usual = USUAL_DEFAULTS.map((name) => `refs/heads/${name}`);
  const asked = await supervised(repo, [...GIT, 'ls-remote', '--symref', '--', remote, 'HEAD', ...usual], context);
  context.signal.throwIfAborted();
  const listed = 'value' in asked ? asked.value : '';
  const named = /^ref: refs\/heads\/(\S+)\tHEAD$/m.exec(listed)?.[1];
  if (named) return named;
  const tracking = `refs/remotes/${remote}/`;
  const remembered = await gitLine(repo.root, ['symbolic-ref', '-q', `${tracking}HEAD`], { allow: [1, 128] });
  if (remembered.startsWith(tracking)) return remembered.slice(tracking.length);
  const known = await remoteBranches(repo, remote);
  return (
    USUAL_DEFAULTS.find((name) => lines(listed).some((line) => line.endsWith(`\trefs/heads/${name}`))) ??
    USUAL_DEFAULTS.find((name) => known.includes(name)) ??
    null
  );
}

/** Brings one remote-tracking ref up to date. Its value is the commit. */
export async function fetchBranch(
  repo: Repo,
  remote: string,
  branch: string,
  context: CommitContext,
): Promise<Answer<string>> {
  const tracking = `refs/remotes/${remote}/${branch}`;
  // As in any clone, the tracking ref follows a branch that was rewritten. No other ref is moved.
  const refspec = `+refs/heads/${branch}:${tracking}`;
  const flags = ['-q', '--no-tags', '--no-prune', '--refmap=', '--no-recurse-submodules'];
  const fetched = await supervised(repo, [...GIT, 'fetch', ...flags, '--', remote, refspec], context);
  context.signal.throwIfAborted();
  if ('refusal' in fetched) return fetched;
  return { value: await gitLine(repo.root, ['rev-parse', '--verify', `${tracking}^{commit}`]) };
}

/** Pushes this branch alone, under its own name, and makes that its upstream. Returns git's message if it is refused. */
export async function pushBranch(
  repo: Repo,
  remote: string,
  branch: string,
  context: CommitContext,
): Promise<string | null> {
  const refspec = `refs/heads/${branch}:refs/heads/${branch}`;
  const flags = ['-q', '--set-upstream', '--no-follow-tags'];
  const pushed = await supervised(repo, [...GIT, 'push', ...flags, '--', remote, refspec], context);
  if ('value' in pushed) return null;
  context.signal.throwIfAborted();
  return pushed.refusal;
}

/** The commits of a branch that the remote is not known to have, oldest first. */
export async function unpushedCommits(
  repo: Repo,
  remote: string,
  branch: string,
): Promise<{ id: string; parents: string[] }[]> {
  const range = [`refs/heads/${branch}`, '--not', `--remotes=${remote}`, '--'];
  const listed = await git(repo.root, ['rev-list', '--topo-order', '--reverse', '--parents', ...range]);
  return withParents(listed);
}

/** Reads the output of `git rev-list --parents`. */
export function withParents(listed: string): { id: string; parents: string[] }[] {
  return lines(listed).map((line) => {
    const [id = '', ...parents] = line.split(' ');
    return { id, parents };
  });
}

/** The branches that the remote had when it was last fetched or pushed to. */
export async function remoteBranches(repo: Repo, remote: string): Promise<string[]> {
  const tracking = `refs/remotes/${remote}/`;
  const refs = lines(await git(repo.root, ['for-each-ref', '--format=%(refname)', tracking]));
  return refs.map((ref) => ref.slice(tracking.length));
}

/** The ref of the remote's default branch, as far as this clone knows it, unless `branch` is that one. */
export async function knownDefault(repo: Repo, remote: string, branch: string | null): Promise<string | undefined> {
  const known = await remoteBranches(repo, remote);
  const name = ['HEAD', ...USUAL_DEFAULTS].find((one) => known.includes(one));
  return name && !USUAL_DEFAULTS.includes(branch ?? '') ? `refs/remotes/${remote}/${name}` : undefined;
}

function setting(repo: Repo, key: string): Promise<string> {
  return gitLine(repo.root, ['config', '--get', key], { allow: [1] });
}

function lines(text: string): string[] {
  return text.split('\n').filter(Boolean);
}
