import { lstatSync, rmSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { CommitRefusal } from '../../model/commits.ts';
import { orElse } from '../../system/errors.ts';
import { readIfExists } from '../../system/files.ts';
import type { Env } from '../../system/process/spec.ts';
import { privateFiles } from '../files/private-files.ts';
import { readHead } from '../history/head.ts';
import type { Repo } from '../repo.ts';
import { directGit } from '../run/direct.ts';
import { diskPath, encodeNames, nulList } from '../run/names.ts';
import { gitList } from '../run/run.ts';
import { GIT, supervised } from '../run/supervised.ts';
import { explainRefusal, lockedIndex } from './refusal.ts';

const STAGE = ['update-index', '--add', '--remove', '--replace', '-z', '--stdin'];

export interface CommitContext {
  /** A folder for the message and the hooks' output. */
  dir: string;
  env: Env;
  timeoutMs: number;
  signal: AbortSignal;
}

/** What goes into a commit: some paths (`onlyPaths`), or a merge. */
export interface CommitContent {
  /** Prepares one try, and gives git's arguments but for the message. Null when there is nothing to commit. */
  stage(): Promise<string[] | CommitRefusal | null>;
  /** Tidies up after a try. */
  unstage?(refusal: CommitRefusal | null): Promise<void>;
  /** Whether to try a second time, for a hook that rewrote files. Called after each try, the second included. */
  retry?(refusal: CommitRefusal | null): Promise<boolean>;
}

/**
 * Makes a commit with the user's hooks and signer, and returns why not if it is refused. When a hook refuses one of
 * the messages, the next is tried. A hook that rewrites files, and refuses or leaves its changes behind, gets a second try.
 */
export async function makeCommit(
  repo: Repo,
  messages: string[],
  content: CommitContent,
  context: CommitContext,
): Promise<CommitRefusal | null> {
  let [at, isRetry] = [0, false];
  for (;;) {
    const args = await content.stage().catch((error) => lockedIndex(repo) ?? Promise.reject(error));
    if (!Array.isArray(args)) return args;
    const refusal = await runGit(repo, args, messages[at] as string, context);
    if (!lockedIndex(repo)) await content.unstage?.(refusal);
    if (refusal) context.signal.throwIfAborted();
    if (refusal?.cause === 'message' && ++at < messages.length) continue;
    if (refusal?.cause === 'message')
      return { ...refusal, subjects: messages.map((text) => text.split('\n')[0] ?? '') };
    if (refusal && refusal.cause !== 'files') return refusal;
    if (!(await content.retry?.(refusal)) || isRetry) return refusal;
    isRetry = true;
  }
}

/** These paths as they are on disk, and nothing else that is staged. `pending` gives the paths before each try. */
export function onlyPaths(
  repo: Repo,
  pending: () => Promise<string[]>,
  context: CommitContext,
  retry: (refusal: CommitRefusal | null, paths: string[]) => Promise<boolean> = async () => true,
): CommitContent {
  const pathFile = join(context.dir, 'commit-paths');
  const pathspec = (list: string[]): string[] => {
    writeFileSync(pathFile, encodeNames(nulList(list.map((path) => `:(literal)${path}`))));
    return [`--pathspec-from-file=${pathFile}`, '--pathspec-file-nul'];
  };
  let paths: string[] = [];
  return {
    async stage() {
      paths = await pending();
      if (paths.length === 0) return null;
      const refusal = await refusePrivate(repo, paths);
      if (refusal) return refusal;
      const files = withoutReplaced(repo, paths);
      await directGit(repo.root, STAGE, { input: nulList(files) });
      return ['commit', '-q', '--cleanup=whitespace', '--only', ...pathspec(files)];
    },
    // After a refusal the paths are still staged, and after a hook's `git add` they are staged as they were before it.
    async unstage() {
      await directGit(repo.root, ['reset', '-q', ...pathspec(paths)]);
    },
    retry: (refusal) => retry(refusal, paths),
  };
}

/** A file whose edits the user hides from git may hold private lines, so it is never committed. */
export async function refusePrivate(repo: Repo, paths: string[]): Promise<CommitRefusal | null> {
  const hidden = new Set(await privateFiles(repo));
  const found = paths.filter((path) => hidden.has(path));
  return found.length > 0 ? { cause: 'private', said: '', paths: found } : null;
}

async function runGit(
  repo: Repo,
  args: string[],
  message: string,
  context: CommitContext,
): Promise<CommitRefusal | null> {
  const [messageFile, traceFile] = [join(context.dir, 'commit-message'), join(context.dir, 'commit-trace')];
  writeFileSync(messageFile, message);
  writeFileSync(traceFile, '');
  const { head } = await readHead(repo);
  const command = [...GIT, ...args, '-F', messageFile];
  const answer = await supervised(repo, command, context, '', { GIT_TRACE2_EVENT: traceFile });
  const trace = readIfExists(traceFile)?.toString() ?? '';
  rmSync(traceFile, { force: true });
  if ('value' in answer) return null;
  const refusal = await explainRefusal(repo, trace, answer.refusal);
  // A post-commit or post-merge hook that hangs does so after the commit.
  return refusal.cause === 'git' && (await readHead(repo)).head !== head ? null : refusal;
}

/** The tree that `onlyPaths` would commit if no hook changed it. `index` is a scratch file. */
export async function treeToCommit(repo: Repo, paths: string[], index: string): Promise<string> {
  rmSync(`${index}.lock`, { force: true });
  await directGit(repo.root, ['read-tree', 'HEAD'], { index });
  await directGit(repo.root, STAGE, { index, input: nulList(withoutReplaced(repo, paths)) });
  return directGit(repo.root, ['write-tree'], { index });
}

/** Makes the index hold HEAD again. The working files are not touched. */
export async function unstageAll(repo: Repo): Promise<void> {
  await directGit(repo.root, ['reset', '-q']);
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

/** Drops the files that a folder has replaced. Git refuses such a path, and adding the folder's files removes it anyway. */
function withoutReplaced(repo: Repo, paths: string[]): string[] {
  const folders = new Set<string>();
  for (const path of paths)
    for (let up = posix.dirname(path); up !== '.' && !folders.has(up); up = posix.dirname(up)) folders.add(up);
  const isFolder = (path: string): boolean => {
    return orElse(() => lstatSync(diskPath(repo.root, path)).isDirectory(), false);
  };
  return paths.filter((path) => !(folders.has(path) && isFolder(path)));
}
