import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { CommitRefusal } from '../../model/commits.ts';
import { errorMessage } from '../../system/errors.ts';
import { readIfExists } from '../../system/files.ts';
import { changedSinceFork } from '../files/queries.ts';
import { unmergedPaths } from '../files/unmerged.ts';
import { readHead } from '../history/head.ts';
import type { Repo } from '../repo.ts';
import { directGit } from '../run/direct.ts';
import { diskPath, existsOnDisk, nulList } from '../run/names.ts';
import { gitLine, gitList } from '../run/run.ts';
import { NO_MAINTENANCE } from '../run/supervised.ts';
import { readObjects } from '../snapshots/objects.ts';
import { type CommitContent, type CommitContext, makeCommit, refusePrivate } from './commit.ts';
import { lockedIndex } from './refusal.ts';

/** `refused` is when git would not merge at all, and `not-committed` when it merged and the commit was refused. */
export type MergeStart =
  | { kind: 'merged' }
  | { kind: 'conflict'; conflicts: string[] }
  | { kind: 'refused'; said: string }
  | { kind: 'not-committed'; refusal: CommitRefusal };

const MERGE_CONFIG = ['rerere.enabled=false', 'core.commentChar=#'].flatMap((setting) => ['-c', setting]);
/** A row of `=` is left out, since it also underlines a heading. */
const MARKER = /^(?:<{7,}|>{7,}|\|{7,})(?: .*)?$/gm;

const SAFE_MERGE_FLAGS = ['--no-autostash', '--no-overwrite-ignore', '--no-squash', '--no-stat'];

/** Merges a commit into the current branch, with the user's hooks. A conflict is left open; a refusal changes nothing. */
export async function beginMerge(
  repo: Repo,
  commit: string,
  messages: string[],
  context: CommitContext,
  mode: '--ff' | '--no-ff' = '--no-ff',
): Promise<MergeStart> {
  if (mergeHead(repo)) return { kind: 'refused', said: 'Another merge is under way.' };
  const locked = lockedIndex(repo);
  if (locked) return { kind: 'not-committed', refusal: locked };
  const [branch, staged] = await Promise.all([gitLine(repo.root, ['branch', '--show-current']), stagedPaths(repo)]);
  if (staged.length > 0) return { kind: 'refused', said: `Changes are staged: ${staged.join(', ')}` };
  // A branch's merge options may settle every conflict for one side. `-c` cannot name a key that holds `=`.
  const options = branch && !branch.includes('=') ? ['-c', `branch.${branch}.mergeOptions=`] : [];
  const flags = [...SAFE_MERGE_FLAGS, mode, '--commit', '--no-edit'];
  let conflicts: string[] = [];
  let began = false;
  const content: CommitContent = {
    stage: async () => [...MERGE_CONFIG, ...options, 'merge', ...flags, commit],
    async unstage(refusal) {
      if (!refusal) return;
      conflicts = mergeHead(repo) ? await unmergedPaths(repo) : [];
      began = mergeHead(repo) !== null || (await stagedPaths(repo)).length > 0;
      if (began && conflicts.length === 0) await abortMerge(repo);
    },
  };
  const refusal = await makeCommit(repo, messages, content, context);
  if (!refusal) return { kind: 'merged' };
  if (conflicts.length > 0) return { kind: 'conflict', conflicts };
  return began || refusal.cause !== 'git'
    ? { kind: 'not-committed', refusal }
    : { kind: 'refused', said: refusal.said };
}

/**
 * What a killed merge of `commit` into `head` left: its conflicts, or the tree that it staged.
 * Null if it left nothing, or if anyone has since committed, or staged a file that the merge does not bring.
 */
export async function interruptedMerge(
  repo: Repo,
  head: string,
  commit: string,
): Promise<{ conflicts: string[] } | { staged: string } | null> {
  const open = mergeHead(repo);
  if ((open && open !== commit) || (await readHead(repo)).head !== head) return null;
  const conflicts = await unmergedPaths(repo);
  if (conflicts.length > 0) return open ? { conflicts } : null;
  const [staged, brought] = await Promise.all([stagedPaths(repo), changedSinceFork(repo.root, commit)]);
  if ((!open && staged.length === 0) || staged.some((path) => !brought.includes(path))) return null;
  return { staged: await directGit(repo.root, ['write-tree']) };
}

/** Stages these paths as they are on disk, and commits the open merge with the user's hooks. A refusal leaves it open. */
export async function concludeMerge(
  repo: Repo,
  paths: string[],
  messages: string[],
  context: CommitContext,
): Promise<CommitRefusal | null> {
  if (!mergeHead(repo)) return { cause: 'git', said: 'No merge is under way.' };
  const isThere = (path: string): boolean =>
    existsOnDisk(repo.root, path) || existsSync(diskPath(repo.root, `${path}/.git`));
  const stage = (flags: string[], list: string[]): Promise<string> =>
    directGit(repo.root, ['update-index', ...flags, '-z', '--stdin'], { input: nulList(list) });
  const content: CommitContent = {
    async stage() {
      const refusal = await refusePrivate(repo, paths);
      if (refusal) return refusal;
      // A plain --remove refuses a file whose place a folder has taken.
      await stage(
        ['--force-remove'],
        paths.filter((path) => !isThere(path)),
      );
      await stage(['--add', '--replace'], paths.filter(isThere));
      return [...MERGE_CONFIG, 'commit', '-q', '--cleanup=whitespace'];
    },
  };
  return makeCommit(repo, messages, content, context);
}

/** Those of the paths that hold conflict markers which neither side had. The merge is open, or else is HEAD. */
export async function withMarkers(repo: Repo, paths: string[], against?: string[]): Promise<string[]> {
  const sides = against ?? (mergeHead(repo) ? ['HEAD', 'MERGE_HEAD'] : ['HEAD^1', 'HEAD^2']);
  const marked: string[] = [];
  for (const path of paths) {
    const file = diskPath(repo.root, path);
    const now = existsOnDisk(repo.root, path) && lstatSync(file).isFile() ? markersIn(readFileSync(file)) : [];
    if (now.length === 0) continue;
    const objects = await readObjects(
      repo,
      sides.map((side) => `${side}:${path}`),
    );
    const earlier = objects.map((object) => (object ? markersIn(object.content) : []));
    if (now.some((line) => earlier.every((side) => count(side, line) < count(now, line)))) marked.push(path);
  }
  return marked;
}

function markersIn(bytes: Buffer): string[] {
  return bytes.toString('latin1').match(MARKER) ?? [];
}

function count(lines: string[], line: string): number {
  return lines.filter((other) => other === line).length;
}

function stagedPaths(repo: Repo): Promise<string[]> {
  return gitList(repo.root, ['diff-index', '--cached', '-z', '--name-only', 'HEAD', '--']);
}

/** The commit that an open merge is bringing in. */
export function mergeHead(repo: Repo): string | null {
  return readIfExists(join(repo.gitDir, 'MERGE_HEAD'))?.toString().trim() ?? null;
}

/** If git was killed during a hook, it has merged the files but not written MERGE_HEAD, and `merge --abort` would refuse. */
export async function abortMerge(repo: Repo): Promise<void> {
  await directGit(repo.root, ['reset', '-q', '--merge']);
}

/**
 * Moves the current branch and its files forward, and returns git's message if it refuses. Other staged and unstaged
 * work stays as it is. A Ctrl-C cannot interrupt it.
 */
export async function fastForward(repo: Repo, commit: string): Promise<string | null> {
  return directGit(repo.root, [...NO_MAINTENANCE, 'merge', ...SAFE_MERGE_FLAGS, '--ff-only', commit]).then(
    () => null,
    (error: unknown) => errorMessage(error).replace(/^git merge failed: /, ''),
  );
}

/** The uncommitted and untracked paths that a move from one commit to another would touch. */
export async function pathsBlockingMerge(repo: Repo, from: string, to: string): Promise<string[]> {
  const [touched, status] = await Promise.all([
    gitList(repo.root, ['diff-tree', '-r', '-z', '--name-only', '--no-renames', from, to]),
    gitList(repo.root, ['status', '--porcelain=v1', '-z', '--no-renames', '--untracked-files=all']),
  ]);
  const dirty = new Set(status.map((entry) => entry.slice(3)));
  return touched.filter((path) => dirty.has(path));
}

/** Whether a merge is among the commits of `to` that `from` lacks. */
export async function hasMerges(repo: Repo, from: string, to: string): Promise<boolean> {
  return (await gitLine(repo.root, ['rev-list', '-1', '--merges', to, `^${from}`])) !== '';
}
