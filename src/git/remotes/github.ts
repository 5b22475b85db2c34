import * as z from 'zod';
import { parseJson } from '../../system/json.ts';
import type { Env } from '../../system/process/spec.ts';
import { findProgram } from '../../system/programs.ts';
import { oneLine } from '../../system/text.ts';
import type { CommitContext } from '../commits/commit.ts';
import type { Repo } from '../repo.ts';
import { type Answer, supervised } from '../run/supervised.ts';
import { listRemotes, remoteUrls } from './remote.ts';

/** The repository behind a remote. */
export interface Hosted {
  /** Its web address, if the remote's address tells it. */
  web: string | null;
  /** The arguments that point gh at it. */
  select: string[];
}

export interface NewPullRequest {
  head: string;
  /** Without it, gh takes the repository's default branch. */
  base?: string;
  title: string;
  body: { file: string } | { line: string };
  draft?: boolean;
}

const PULL = z.object({
  id: z.string(),
  url: z.string(),
  body: z.string(),
  isDraft: z.boolean(),
  isCrossRepository: z.boolean(),
});
export type OpenPullRequest = z.infer<typeof PULL>;

const ISSUES = z.array(z.object({ number: z.number(), title: z.string() }));

export function hasGh(env?: Env): boolean {
  return findProgram('gh', env) !== null;
}

export async function hostedAt(repo: Repo, remote: string): Promise<Hosted> {
  const [urls, remotes] = await Promise.all([remoteUrls(repo, remote), listRemotes(repo)]);
  const web = urls.map(webAddress).find(Boolean) ?? null;
  // Among several remotes gh prefers `upstream`, where the branch is not. With one remote gh chooses, since it can resolve SSH aliases.
  return { web, select: web && remotes.length > 1 ? ['--repo', web.replace(/^\w+:\/\//, '')] : [] };
}

/** The page of the repository at a git address, without any user name or token. Null for a folder or an SSH alias. */
export function webAddress(url: string): string | null {
  const full = url.includes('://') ? url : url.replace(/^([^/:]+):\/?/, 'ssh://$1/');
  const [, scheme = '', host = '', port = '', path = ''] =
    /^(https?|ssh|git):\/\/(?:[^/]*@)?([\w.-]+)(:\d+)?\/(.+)$/.exec(full) ?? [];
  const name = /^([\w.-]+\/[\w.-]+?)(?:\.git)?\/?$/.exec(path)?.[1];
  if (!name || !host.includes('.')) return null;
  if (scheme.startsWith('http')) return `${scheme}://${host}${port}/${name}`;
  return `https://${host.replace(/^(?:ssh\.)?github\.com(?:[-_].*)?$/, 'github.com')}/${name}`;
}

/** The address of the branch's open pull request, or null. */
export async function findPullRequest(
  repo: Repo,
  hosted: Hosted,
  head: string,
  context: CommitContext,
): Promise<Answer<string | null>> {
  const open = await readPullRequest(repo, hosted, head, context);
  return 'value' in open ? { value: open.value?.url ?? null } : open;
}

export async function readPullRequest(
  repo: Repo,
  hosted: Hosted,
  head: string,
  context: CommitContext,
): Promise<Answer<OpenPullRequest | null>> {
  const args = ['pr', 'list', ...hosted.select, ...option('head', head), '--state', 'open'];
  const pulls = await list(repo, [...args, '--json', Object.keys(PULL.shape).join(',')], z.array(PULL), context);
  // Anyone's fork may have a branch of the same name.
  return 'value' in pulls ? { value: pulls.value.find((pull) => !pull.isCrossRepository) ?? null } : pulls;
}

/** Returns gh's message if it is refused. It uses the API, since `pr edit` also reads projects, which a token may not be allowed to. */
export async function updatePullRequest(
  repo: Repo,
  { id, url, isDraft }: OpenPullRequest,
  { bodyFile, draft }: { bodyFile: string; draft: boolean },
  context: CommitContext,
): Promise<string | null> {
  const mutate = async (query: string, ...fields: string[]): Promise<string | null> => {
    const api = ['gh', 'api', 'graphql', '--hostname', new URL(url).hostname];
    const answer = await supervised(
      repo,
      [...api, '-f', `query=mutation ${query}`, '-f', `id=${id}`, ...fields],
      context,
    );
    context.signal.throwIfAborted();
    return 'refusal' in answer ? answer.refusal : null;
  };
  const refusal = await mutate(
    'SetBody($id: ID!, $body: String!) { updatePullRequest(input: {pullRequestId: $id, body: $body}) { clientMutationId } }',
    ...['-F', `body=@${bodyFile}`],
  );
  if (refusal !== null || draft === isDraft) return refusal;
  const [name, field] = draft
    ? ['SetDraft', 'convertPullRequestToDraft']
    : ['SetReady', 'markPullRequestReadyForReview'];
  return mutate(`${name}($id: ID!) { ${field}(input: {pullRequestId: $id}) { clientMutationId } }`);
}

/** The numbers of the open issues with `[id]` in their titles, in the order that gh lists them. */
export async function findIssues(
  repo: Repo,
  hosted: Hosted,
  id: string,
  context: CommitContext,
): Promise<Answer<number[]>> {
  const args = ['issue', 'list', ...hosted.select, '--state', 'open', ...option('search', `${id} in:title`)];
  const issues = await list(repo, [...args, '--limit', '100', '--json', 'number,title'], ISSUES, context);
  if ('refusal' in issues) return issues;
  // GitHub's search ignores brackets.
  const tagged = issues.value.filter(({ title }) => title.toLowerCase().includes(`[${id.toLowerCase()}]`));
  return { value: tagged.map(({ number }) => number) };
}

/** Its value is the new pull request's address. The branch must have been pushed. */
export async function createPullRequest(
  repo: Repo,
  hosted: Hosted,
  wanted: NewPullRequest,
  context: CommitContext,
): Promise<Answer<string>> {
  const created = await supervised(repo, createCommand(hosted.select, wanted), context);
  if ('refusal' in created) {
    context.signal.throwIfAborted();
    return created;
  }
  const url = created.value.match(/^https?:\/\/\S+$/gm)?.at(-1);
  return url ? { value: url } : { refusal: `gh printed no address: ${oneLine(created.value)}` };
}

export function createCommand(select: string[], { head, base, title, body, draft }: NewPullRequest): string[] {
  return [
    ...['gh', 'pr', 'create', ...select],
    ...(base ? option('base', base) : []),
    ...option('head', head),
    ...option('title', title),
    ...('file' in body ? option('body-file', body.file) : option('body', body.line)),
    ...(draft ? ['--draft'] : []),
  ];
}

function option(name: string, value: string): string[] {
  return value.startsWith('-') ? [`--${name}=${value}`] : [`--${name}`, value];
}

async function list<T>(repo: Repo, args: string[], shape: z.ZodType<T>, context: CommitContext): Promise<Answer<T>> {
  const answer = await supervised(repo, ['gh', ...args], context);
  context.signal.throwIfAborted();
  if ('refusal' in answer) return answer;
  const parsed = shape.safeParse(parseJson(answer.value));
  if (parsed.success) return { value: parsed.data };
  return { refusal: `gh printed something other than the list: ${oneLine(answer.value)}` };
}
