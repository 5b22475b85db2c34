import { lstatSync, rmSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { diskPath, encodeNames, nulList } from './names.ts';
import type { Repo } from './repo.ts';
import { git, gitLine, gitList } from './run.ts';
import { GIT, supervised } from './supervised.ts';

const STAGE = ['update-index', '--add', '--remove', '--replace', '-z', '--stdin'];

export interface CommitContext {
  /** A folder for the message and the hooks' output. */
  dir: string;
  timeoutMs: number;
  signal: AbortSignal;
}

/** Commits these paths as they are on disk, and nothing else that is staged. The user's hooks run. Returns their words if they refuse. */
export async function commitOnly(
  repo: Repo,
  paths: string[],
  message: string,
  context: CommitContext,
): Promise<{ refusal: string } | null> {
  const [messageFile, pathFile] = [join(context.dir, 'commit-message'), join(context.dir, 'commit-paths')];
  writeFileSync(messageFile, message);
  const name = (list: string[]): void =>
    writeFileSync(pathFile, encodeNames(nulList(list.map((path) => `:(literal)${path}`))));
  const files = withoutReplaced(repo, paths);
  name(files);
  const only = [`--pathspec-from-file=${pathFile}`, '--pathspec-file-nul'];
  await git(repo.root, STAGE, { input: nulList(files) });
  const answer = await supervised(
    repo,
    [...GIT, 'commit', '-q', '--cleanup=whitespace', '-F', messageFile, '--only', ...only],
    context,
    '',
  );
  name(paths);
  // After a refusal the paths are still staged, and after a hook's `git add` they are staged as they were before it.
  await git(repo.root, ['reset', '-q', ...only]);
  if ('value' in answer) return null;
  context.signal.throwIfAborted();
  return answer;
}

export interface Committing {
  /** The paths that are still to be committed. It is asked before each try. */
  pending(): Promise<string[]>;
  /** Whether a refusal is worth a second try. By default it is. */
  mayRetry?(): Promise<boolean>;
  committed?(paths: string[]): void;
}

/** `commitOnly`, with a second try for a hook that rewrites files: it refuses the first commit, or leaves its changes behind. */
export async function commitThroughHooks(
  repo: Repo,
  { pending, mayRetry, committed }: Committing,
  message: string,
  context: CommitContext,
): Promise<{ refusal: string } | null> {
  for (let last = false; ; last = true) {
    const paths = await pending();
    if (paths.length === 0) return null;
    const refused = await commitOnly(repo, paths, message, context);
    if (!refused) committed?.(paths);
    if (last || (refused && mayRetry && !(await mayRetry()))) return refused;
  }
}

/** The tree that `commitOnly` would commit if no hook changed it. `index` is a scratch file. */
export async function treeToCommit(repo: Repo, paths: string[], index: string): Promise<string> {
  rmSync(`${index}.lock`, { force: true });
  await git(repo.root, ['read-tree', 'HEAD'], { index });
  await git(repo.root, STAGE, { index, input: nulList(withoutReplaced(repo, paths)) });
  return gitLine(repo.root, ['write-tree'], { index });
}

/** Makes the index hold HEAD again. The working files are not touched. */
export async function unstageAll(repo: Repo): Promise<void> {
  await git(repo.root, ['reset', '-q']);
}

/** The commits after `from` up to `to`, oldest first. */
export async function commitsSince(
  repo: Repo,
  from: string | null,
  to = 'HEAD',
): Promise<{ id: string; message: string }[]> {
  const args = [
    'log',
    '-z',
    '--reverse',
    '--no-show-signature',
    '--format=%H %B',
    to,
    ...(from ? [`^${from}`] : []),
    '--',
  ];
  return (await gitList(repo.root, args)).map((entry) => ({
    id: entry.slice(0, entry.indexOf(' ')),
    message: entry.slice(entry.indexOf(' ') + 1),
  }));
}

export async function hasIdentity(repo: Repo): Promise<boolean> {
  const known = (name: string): Promise<string> => gitLine(repo.root, ['var', name], { allow: [128] });
  return (await Promise.all([known('GIT_AUTHOR_IDENT'), known('GIT_COMMITTER_IDENT')])).every(Boolean);
}

/** A subject from a plan's text, on one line, and the trailer. */
export function commitMessage(subject: string, trailer: string | null): string {
  return `${subject.replace(/[\s\p{Cc}]+/gu, ' ').trim()}\n${trailer ? `\n${trailer}\n` : ''}`;
}

/** Git refuses to be told of a file whose place a folder has taken. Adding the folder's files removes it. */
function withoutReplaced(repo: Repo, paths: string[]): string[] {
  const folders = new Set<string>();
  for (const path of paths)
    for (let up = posix.dirname(path); up !== '.' && !folders.has(up); up = posix.dirname(up)) folders.add(up);
  const isFolder = (path: string): boolean => {
    try {
      return lstatSync(diskPath(repo.root, path)).isDirectory();
    } catch {
      return false;
    }
  };
  return paths.filter((path) => !(folders.has(path) && isFolder(path)));
}
