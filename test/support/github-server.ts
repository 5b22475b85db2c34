import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** The one host that gh reaches over plain HTTP, and so through a proxy with no certificate. */
export const HOST = 'github.localhost';
export const TOKEN = 'dummy-token-for-the-tests';

export interface Pull {
  url: string;
  headRefName: string;
  baseRefName?: string;
  title?: string;
  body?: string;
  draft?: boolean;
  /** `owner/name` */
  repositoryId?: string;
  isCrossRepository?: boolean;
}

/** As much of GitHub's GraphQL API as `gh pr list`, `issue list`, `pr create` and an update use. It is gh's proxy, and passes nothing on. */
export class GitHubServer {
  /** The open ones. A test may add to both. */
  readonly pulls: Pull[] = [];
  readonly issues: { number: number; title: string }[] = [];
  /** The operations, such as `IssueSearch`, that answer with an error. */
  readonly failing = new Set<string>();
  readonly operations: string[] = [];
  url = '';

  static async start() {
    const github = new GitHubServer();
    const server = createServer(async (request, response) => {
      const body = await text(request);
      const known = request.url === `http://api.${HOST}/graphql` && request.headers.authorization?.endsWith(TOKEN);
      response.writeHead(known ? 200 : 401, { 'content-type': 'application/json' });
      response.end(JSON.stringify(known ? github.#answer(JSON.parse(body)) : { message: 'Bad credentials' }));
    });
    await new Promise<void>((done) => server.listen(0, '127.0.0.1', done));
    onTestFinished(() => void server.close().closeAllConnections());
    github.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    return github;
  }

  #answer({ query, variables = {} }) {
    const operation = /(?:query|mutation) (\w+)/.exec(query)?.[1] ?? '';
    this.operations.push(operation);
    const data = this.failing.has(operation) ? undefined : this.#data(operation, variables);
    return data ? { data } : { errors: [{ message: `${operation} is not available` }] };
  }

  #data(operation: string, variables) {
    const page = (nodes: object[]) => ({ nodes, pageInfo: { hasNextPage: false } });
    const pullsFrom = (head: string) => ({
      repository: {
        pullRequests: page(
          this.pulls
            .filter((pull) => pull.headRefName === head)
            .map((pull) => ({ state: 'OPEN', isCrossRepository: false, id: pull.url, isDraft: pull.draft, ...pull })),
        ),
      },
    });
    switch (operation) {
      case 'RepositoryInfo':
        return {
          repository: {
            id: `${variables.owner}/${variables.name}`,
            name: variables.name,
            owner: { login: variables.owner },
            hasIssuesEnabled: true,
            viewerPermission: 'WRITE',
            defaultBranchRef: { name: 'main' },
          },
        };
      case 'PullRequestList':
        return pullsFrom(variables.headBranch);
      case 'PullRequestForBranch':
        return pullsFrom(variables.headRefName);
      case 'IssueSearch': {
        const word = /(\w+) in:title/.exec(variables.query)?.[1] ?? '';
        const found = this.issues.filter(({ title }) => title.includes(word));
        return { repository: { hasIssuesEnabled: true }, search: { issueCount: found.length, ...page(found) } };
      }
      case 'SetBody':
      case 'SetDraft':
      case 'SetReady': {
        const pull = this.pulls.find(({ url }) => url === variables.id);
        if (!pull || variables.body?.length > 65_536) return undefined;
        Object.assign(pull, operation === 'SetBody' ? { body: variables.body } : { draft: operation === 'SetDraft' });
        return {};
      }
      case 'PullRequestCreate': {
        const url = `http://${HOST}/${variables.input.repositoryId}/pull/${this.pulls.length + 100}`;
        this.pulls.push({ ...variables.input, url });
        return { createPullRequest: { pullRequest: { id: url, url } } };
      }
    }
  }
}
