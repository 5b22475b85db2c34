import { join } from 'node:path';
import { commitContext, type Run } from '../engine/index.ts';
import { credentialsAddedBy } from '../gates/secrets.ts';
import type { CommitContext } from '../git/commits/commit.ts';
import { freeBranchName, listBranches } from '../git/history/branches.ts';
import { createPullRequest, findIssues, findPullRequest, type Hosted, hasGh, hostedAt } from '../git/remotes/github.ts';
import {
  defaultBranch,
  fetchBranch,
  findRemote,
  listRemotes,
  pushBranch,
  USUAL_DEFAULTS,
  unpushedCommits,
} from '../git/remotes/remote.ts';
import type { Repo } from '../git/repo.ts';
import type { PullRequest } from '../model/feature.ts';
import { writeAtomic } from '../system/files.ts';
import { mask } from '../system/mask.ts';
import { oneLine } from '../system/text.ts';
import { type ByHand, byHand, type Remaining } from './by-hand.ts';

export interface Upstream {
  remote: string;
  /** Its default branch. */
  base: string;
  /** Such as `origin/main`. */
  ref: string;
  commit: string;
}

export interface Changes {
  /** Such as `feat(F03): Video Upload`. */
  title: string;
  /** The paths that `commitRecords` commits, for the command to run if it is refused. */
  records: string[];
}

export interface Wanted extends Changes {
  id: string;
  /** `linkBase` is the web address, ending in a slash, under which a path of the repository is on this branch. */
  body(closes: number | undefined, linkBase: string | null): string;
  /** Returns git's error output if the commit is refused. */
  commitRecords(): Promise<string | null>;
}

/** GitHub refuses a longer title. */
export const MAX_TITLE = 256;

/** Fetches the default branch of the remote that `branch` goes to. */
export async function findUpstream(run: Run, branch: string, wanted: Changes): Promise<Upstream | ByHand> {
  const repo = run.tree.repo as Repo;
  const left: Remaining = { title: oneLine(wanted.title, MAX_TITLE), records: wanted.records, branch };
  const remote = await findRemote(repo, branch);
  if (!remote) {
    if (USUAL_DEFAULTS.includes(branch)) return fromNewBranch(repo, left);
    const remotes = await listRemotes(repo);
    const detail =
      remotes.length > 0
        ? `None of the remotes (${remotes.join(', ')}) is origin or this branch's. Put the right one in place of origin.`
        : 'Add one first, with `git remote add origin URL`.';
    return byHand('no-remote', detail, left);
  }

  const base = await defaultBranch(repo, remote, contextOf(run));
  Object.assign(left, { remote, base: base ?? undefined, select: (await hostedAt(repo, remote)).select });
  if (base ? base === branch : USUAL_DEFAULTS.includes(branch)) return fromNewBranch(repo, left);
  if (!base) return byHand('fetch', `${remote} could not be reached, or has no default branch.`, left);
  const fetched = await fetchBranch(repo, remote, base, contextOf(run));
  if ('refusal' in fetched) return byHand('fetch', fetched.refusal, left);
  return { remote, base, ref: `${remote}/${base}`, commit: fetched.value };
}

/** Commits the records, pushes, and finds or creates the pull request. What fails is left as commands to run by hand. */
export async function publish(run: Run, upstream: Upstream, branch: string, wanted: Wanted): Promise<PullRequest> {
  const repo = run.tree.repo as Repo;
  const { remote, base } = upstream;
  const hosted = await hostedAt(repo, remote);
  const title = oneLine(wanted.title, MAX_TITLE);
  const bodyFile = join(contextOf(run).dir, 'body.md');
  const saveBody = async (): Promise<number | undefined> => {
    const closes = hasGh(run.env) ? await issueToClose(run, hosted, wanted.id) : undefined;
    writeAtomic(bodyFile, mask(wanted.body(closes, hosted.web && `${hosted.web}/blob/${inUrl(branch)}/`)));
    return closes;
  };
  const left: Remaining = { title, records: [], branch, remote, base, select: hosted.select, bodyFile };
  const giveUp = async (cause: ByHand['cause'], detail: string, more: Partial<Remaining> = {}): Promise<ByHand> => {
    await saveBody();
    return byHand(cause, detail, { ...left, ...more });
  };

  const uncommitted = await wanted.commitRecords();
  const leak = await credentialInHistory(run, remote, branch);
  const records = uncommitted === null ? [] : wanted.records;
  if (leak) return giveUp('secret', leak.detail, { records, first: leak.rewrite });
  if (uncommitted !== null) return giveUp('commit', uncommitted, { records });
  const unpushed = await pushBranch(repo, remote, branch, contextOf(run));
  if (unpushed !== null) return giveUp('push', unpushed);
  if (!hasGh(run.env)) return giveUp('no-gh', `${branch} is pushed. Get gh from https://cli.github.com`);

  // If this look-up fails, gh itself refuses to make a second pull request.
  const existing = await findPullRequest(repo, hosted, branch, contextOf(run));
  if ('value' in existing && existing.value) return { status: 'existing', url: existing.value };
  const closes = await saveBody();
  const request = { head: branch, base, title, body: { file: bodyFile } };
  const created = await createPullRequest(repo, hosted, request, contextOf(run));
  if ('refusal' in created) return byHand('create', created.refusal, left);
  return { status: 'created', url: created.value, ...(closes === undefined ? {} : { closes }) };
}

/** All of `publish` as commands to run by hand. */
export async function publishByHand(run: Run, branch: string, wanted: Changes): Promise<ByHand> {
  const upstream = await findUpstream(run, branch, wanted);
  if ('status' in upstream) return upstream;
  const { remote, base } = upstream;
  const { select } = await hostedAt(run.tree.repo as Repo, remote);
  return byHand('commit', '', { ...wanted, title: oneLine(wanted.title, MAX_TITLE), branch, remote, base, select });
}

/** Pushes what was committed since `publish`. Returns why not, if it could not. */
export async function pushAgain(run: Run, upstream: Upstream, branch: string): Promise<string | null> {
  const leak = await credentialInHistory(run, upstream.remote, branch);
  return leak?.detail ?? pushBranch(run.tree.repo as Repo, upstream.remote, branch, contextOf(run));
}

async function fromNewBranch(repo: Repo, left: Remaining): Promise<ByHand> {
  const name = left.title.replace(/^\w+\((.+?)\):/, '$1').toLowerCase();
  const branch = freeBranchName('feature', name, (await listBranches(repo)).keys());
  const detail = `The work is committed on ${left.branch}.${left.remote ? '' : ' There is no remote named origin yet.'}`;
  return byHand('default-branch', detail, { ...left, branch, first: ['git', 'switch', '-c', branch] });
}

async function issueToClose(run: Run, hosted: Hosted, id: string): Promise<number | undefined> {
  const issues = await findIssues(run.tree.repo as Repo, hosted, id, contextOf(run));
  const numbers = 'value' in issues ? issues.value : [];
  if (numbers.length > 1) run.emit({ type: 'notice', notice: { kind: 'several-issues', feature: id, numbers } });
  return numbers[0];
}

/** Brackets are escaped too, since one would end a markdown link. */
function inUrl(branch: string): string {
  return encodeURIComponent(branch).replaceAll('%2F', '/').replaceAll('(', '%28').replaceAll(')', '%29');
}

export function contextOf(run: Run): CommitContext {
  return commitContext(run, 'pull-requests', run.id);
}

/** A push publishes every commit, so a credential counts even if a later commit removed it. */
export async function credentialInHistory(
  run: Run,
  remote: string,
  branch: string,
): Promise<{ detail: string; rewrite: string[] } | null> {
  const repo = run.tree.repo as Repo;
  const places: string[] = [];
  let from: string | undefined;
  for (const { id, parents } of await unpushedCommits(repo, remote, branch)) {
    run.signal.throwIfAborted();
    for (const found of await credentialsAddedBy(repo, id, parents)) {
      if (run.settings.waived.includes(found.id)) continue;
      from ??= parents[0]?.slice(0, 12) ?? '--root';
      places.push(`Commit ${id.slice(0, 7)} adds a credential at ${found.file}:${found.line} (${found.id}).`);
    }
  }
  if (!from) return null;
  const more = places.length > 5 ? [`There are ${places.length - 5} more.`] : [];
  const advice = 'Take it out of the history first. If it is not a secret, add its id to `waive` in the config.';
  return {
    detail: [...places.slice(0, 5), ...more, advice].join('\n'),
    rewrite: ['git', 'rebase', '--interactive', '--rebase-merges', from],
  };
}
