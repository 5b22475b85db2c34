// The pull request of a phase or a task list.

import { join, parse } from 'node:path';
import { currentBranch, currentHead, type Run, requireCommittable } from '../engine/index.ts';
import { deleteBranch, freeBranchName, listBranches, switchAtHead } from '../git/history/branches.ts';
import { isAncestor } from '../git/history/head.ts';
import {
  createPullRequest,
  type Hosted,
  hasGh,
  hostedAt,
  readPullRequest,
  updatePullRequest,
} from '../git/remotes/github.ts';
import { defaultBranch, fetchBranch, findRemote, pushBranch, remoteBranches } from '../git/remotes/remote.ts';
import type { Repo } from '../git/repo.ts';
import type { Entry } from '../model/events.ts';
import type { PlanPullRequest } from '../model/pull-request.ts';
import { UserError } from '../system/errors.ts';
import { writeAtomic } from '../system/files.ts';
import { inert } from '../system/github-text.ts';
import { oneLine, shellQuote } from '../system/text.ts';
import { byHand } from './by-hand.ts';
import { contextOf, credentialInHistory, MAX_TITLE, type Upstream } from './publish.ts';

export interface Target extends Upstream {
  hosted: Hosted;
}

export interface Description {
  title: string;
  draft: boolean;
  /** The body, in at most this many characters. */
  body(limit: number): string;
}

/** GitHub refuses a longer body. */
export const MAX_BODY = 65_536;
const [START, END] = ['<!-- phase-run: start -->', '<!-- phase-run: end -->'];

/** Where the pull request will go. Throws for whatever would stop it, and changes no branch. */
export async function findTarget(run: Run): Promise<Target> {
  await requireCommittable(run.tree.repo);
  const repo = run.tree.repo as Repo;
  const branch = await currentBranch(run);
  const remote = await findRemote(repo, branch);
  if (!remote) refuse('there is no remote to push to.', 'Add one with `git remote add origin URL`.');
  if (!hasGh(run.env)) refuse('gh is not installed.', 'Get it from https://cli.github.com and run `gh auth login`.');
  const hosted = await hostedAt(repo, remote);
  const open = await readPullRequest(repo, hosted, branch, contextOf(run));
  if ('refusal' in open)
    refuse(
      `gh cannot list the pull requests: ${oneLine(open.refusal, 500)}`,
      'If you are not logged in, run `gh auth login`.',
    );
  const base = await defaultBranch(repo, remote, contextOf(run));
  const hint = `Check that \`git fetch ${shellQuote(remote)}\` works without a prompt.`;
  if (!base) refuse(`${remote} could not be reached, or has no default branch.`, hint);
  const fetched = await fetchBranch(repo, remote, base, contextOf(run));
  if ('refusal' in fetched) refuse(`the fetch failed: ${oneLine(fetched.refusal, 500)}`, hint);
  return { remote, base, ref: `${remote}/${base}`, commit: fetched.value, hosted };
}

/** On the default branch, switches to a new one. Returns what takes that back if nothing has been done on it. */
export async function leaveDefaultBranch(
  run: Run,
  target: Target,
  entries: Entry[],
  plans: string[],
): Promise<() => Promise<void>> {
  const repo = run.tree.repo as Repo;
  if ((await currentBranch(run)) !== target.base) return async () => {};
  if (run.state.jobs.size > 0)
    refuse(
      `there is unfinished work on ${target.base}, which is never pushed.`,
      'Finish it without --pr, or give it up with `phase-run abandon`. Then run `phase-run pr`.',
    );
  const local = await listBranches(repo);
  const earlier = entries.findLast((entry) => entry.type === 'pr.published' && entry.plans.includes(plans[0] ?? ''));
  if (earlier?.type === 'pr.published' && local.has(earlier.branch)) {
    const open = await readPullRequest(repo, target.hosted, earlier.branch, contextOf(run));
    if ('value' in open && open.value)
      refuse(
        `this plan has an open one, ${open.value.url}`,
        `To go on with it, run \`git switch ${shellQuote(earlier.branch)}\` first.`,
      );
  }
  const taken = [...local.keys(), ...(await remoteBranches(repo, target.remote))];
  const branch = freeBranchName('feature', parse(plans[0] ?? '').name.toLowerCase(), taken);
  const head = (await currentHead(run)) as string;
  await switchAtHead(repo, branch, head);
  run.emit({ type: 'pr.branched', branch, plans });
  return async () => {
    if (run.state.jobs.size > 0 || (await currentBranch(run)) !== branch || (await currentHead(run)) !== head) return;
    if ((await listBranches(repo)).get(target.base) !== head) return;
    await switchAtHead(repo, target.base);
    await deleteBranch(repo, branch, head);
  };
}

/** Pushes the current branch, and opens or updates its pull request. */
export async function publishPlan(
  run: Run,
  target: Target,
  { draft, ...wanted }: Description,
): Promise<PlanPullRequest> {
  const repo = run.tree.repo as Repo;
  const { remote, base, hosted } = target;
  const branch = await currentBranch(run);
  if (!branch || branch === base)
    refuse('the checkout has left the branch of this work.', 'Switch back to it, and run `phase-run pr`.');
  if (await isAncestor(repo, 'HEAD', target.commit)) return { status: 'empty', base: target.ref };
  const context = contextOf(run);
  const title = oneLine(inert(oneLine(wanted.title, Infinity)), MAX_TITLE);
  const bodyFile = join(context.dir, 'body.md');
  writeAtomic(bodyFile, withDescription('', wanted.body));
  const left = { title, records: [], branch, remote, base, select: hosted.select, bodyFile, draft };

  const leak = await credentialInHistory(run, remote, branch);
  if (leak) return byHand('secret', leak.detail, { ...left, first: leak.rewrite });
  const unpushed = await pushBranch(repo, remote, branch, context);
  if (unpushed !== null) return byHand('push', unpushed, left);

  // If this look-up fails, gh itself refuses to make a second pull request.
  const open = await readPullRequest(repo, hosted, branch, context);
  if ('value' in open && open.value) {
    const { url, body } = open.value;
    writeAtomic(bodyFile, withDescription(body, wanted.body));
    const detail = await updatePullRequest(repo, open.value, { bodyFile, draft }, context);
    return detail === null ? { status: 'updated', url, draft } : { status: 'not-updated', url, detail };
  }
  const created = await createPullRequest(
    repo,
    hosted,
    { head: branch, base, title, body: { file: bodyFile }, draft },
    context,
  );
  return 'value' in created
    ? { status: 'created', url: created.value, draft }
    : byHand('create', created.refusal, left);
}

/** Replaces phase-run's part of a body, and keeps what people wrote around it. */
export function withDescription(old: string, describe: Description['body']): string {
  const [start, end] = [old.indexOf(START), old.lastIndexOf(END)];
  const [before, after] =
    start >= 0 && end > start ? [old.slice(0, start), old.slice(end + END.length)] : [old && `${old}\n\n`, ''];
  const around = (body: string): string => `${before}${START}\n\n${body}\n${END}${after}`;
  return around(describe(MAX_BODY - around('').length));
}

function refuse(cause: string, hint: string): never {
  throw new UserError('config', { message: `No pull request can be opened: ${cause}`, hint });
}
