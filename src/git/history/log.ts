import type { Repo } from '../repo.ts';
import { directGit } from '../run/direct.ts';
import { gitList } from '../run/run.ts';

export interface Commit {
  id: string;
  parents: string[];
  subject: string;
  body: string;
}

/** The commits of HEAD whose message holds this text, oldest first. */
export function commitsWith(repo: Repo, text: string): Promise<Commit[]> {
  return log(repo, ['--fixed-strings', `--grep=${text}`, 'HEAD']);
}

/** The subjects of the latest commits that are not merges. None before the first commit. */
export function recentSubjects(root: string, count: number): Promise<string[]> {
  return gitList(root, ['log', '-z', `-${count}`, '--no-merges', '--no-show-signature', '--format=%s'], {
    allow: [128],
  });
}

/** The merges made on this branch after a commit, oldest first. */
export function mergesSince(repo: Repo, from: string): Promise<Commit[]> {
  return log(repo, ['--first-parent', '--merges', 'HEAD', `^${from}`]);
}

/** The commits after `from` up to `to`, oldest first. */
export function commitsBetween(repo: Repo, from: string, to: string): Promise<Commit[]> {
  return log(repo, [to, `^${from}`]);
}

/** The newest commit that all of these descend from. */
export async function commonAncestor(repo: Repo, commits: string[]): Promise<string | null> {
  return (await directGit(repo.root, ['merge-base', '--octopus', ...commits], { allow: [1] })) || null;
}

/** False too for a commit that no longer exists. */
export async function isOnBranch(repo: Repo, commit: string): Promise<boolean> {
  return (await directGit(repo.root, ['merge-base', commit, 'HEAD'], { allow: [1, 128] })) === commit;
}

async function log(repo: Repo, args: string[], pathspecs: string[] = []): Promise<Commit[]> {
  const fixed = [
    'log',
    '-z',
    '--reverse',
    '--topo-order',
    '--no-show-signature',
    '--encoding=UTF-8',
    '--format=%H%n%P%n%s%n%b',
  ];
  return (await gitList(repo.root, [...fixed, ...args, '--', ...pathspecs])).map((entry) => {
    const [id = '', parents = '', subject = '', ...body] = entry.split('\n');
    return { id, parents: parents.split(' ').filter(Boolean), subject, body: body.join('\n') };
  });
}

/** The commits of HEAD since a time that changed one of these paths, oldest first. A few of the paths are enough to tell. */
export function commitsTouching(repo: Repo, paths: string[], since: string): Promise<Commit[]> {
  const pathspecs = paths.slice(0, 100).map((path) => `:(literal)${path}`);
  return log(repo, [`--max-age=${Math.floor(Date.parse(since) / 1000)}`, 'HEAD'], pathspecs);
}

/** Null for a commit that no longer exists. */
export async function subjectOfCommit(repo: Repo, commit: string): Promise<string | null> {
  return (await log(repo, ['--ignore-missing', '--no-walk', commit]))[0]?.subject ?? null;
}
