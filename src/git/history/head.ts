import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readIfExists } from '../../system/files.ts';
import { isObjectId } from '../answers.ts';
import type { Repo } from '../repo.ts';
import { git, gitLine } from '../run/run.ts';

export interface HeadState {
  /** Null before the first commit. */
  head: string | null;
  /** Null when HEAD is detached. */
  branch: string | null;
  /** A merge, rebase or the like that is under way. */
  operation: string | null;
}

export interface RefsState extends HeadState {
  /** Each remote-tracking ref and its commit. */
  remotes: Map<string, string>;
}

const OPERATIONS = {
  MERGE_HEAD: 'merge',
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
};

/** A job asks this a dozen times, so git is started only when neither HEAD nor its branch's file names a commit. */
export async function readHead(repo: Repo): Promise<HeadState> {
  return headFromFiles(repo) ?? readRefs(repo);
}

function headFromFiles(repo: Repo): HeadState | null {
  const read = (...path: string[]): string =>
    readIfExists(join(...path))
      ?.toString()
      .trim() ?? '';
  const pointer = read(repo.gitDir, 'HEAD');
  const branch = /^ref: refs\/heads\/(.+)$/.exec(pointer)?.[1] ?? null;
  const head = branch ? read(repo.commonDir, 'refs', 'heads', branch) : pointer;
  return isObjectId(head) ? { head, branch, operation: openOperation(repo) } : null;
}

export async function readRefs(repo: Repo): Promise<RefsState> {
  const format = '--format=%(HEAD)%(objectname) %(refname)';
  const state: RefsState = { head: null, branch: null, remotes: new Map(), operation: openOperation(repo) };
  for (const line of (await git(repo.root, ['for-each-ref', format, 'refs/heads', 'refs/remotes'])).split('\n')) {
    const [commit = '', ref = ''] = line.slice(1).split(' ');
    if (line.startsWith('*')) Object.assign(state, { head: commit, branch: ref.slice('refs/heads/'.length) });
    else if (ref.startsWith('refs/remotes/')) state.remotes.set(ref, commit);
  }
  const known = state.head ? state : headFromFiles(repo);
  if (known) return { ...state, ...known };
  const [head, ref] = await Promise.all([
    gitLine(repo.root, ['rev-parse', '-q', '--verify', 'HEAD'], { allow: [1] }),
    gitLine(repo.root, ['symbolic-ref', '-q', 'HEAD'], { allow: [1] }),
  ]);
  return { ...state, head: head || null, branch: ref.slice('refs/heads/'.length) || null };
}

/** The remote-tracking ref, if any, that a push of this checkout's commits moved between two readings. */
export async function pushedRef(repo: Repo, before: RefsState, after: RefsState): Promise<string | null> {
  for (const [ref, commit] of after.remotes) {
    if (before.remotes.get(ref) === commit || !after.head) continue;
    // A background fetch moves these refs too, and so does a push from another worktree.
    const why = await gitLine(repo.root, ['reflog', 'show', '-1', '--format=%gs', ref], { allow: [128] });
    if (why === 'update by push' && (await isAncestor(repo, commit, after.head))) return ref;
  }
  return null;
}

/** With this in their environment, commits by agents and by phase-run can be told from the user's in the reflog. */
export const OUR_REFLOG = { GIT_REFLOG_ACTION: 'phase-run' };

/** One entry of a branch's reflog. */
export interface BranchMove {
  from: string | null;
  to: string;
  /** The git command, such as `commit` or `pull`. */
  action: string;
  byUser: boolean;
}

/** Plumbing such as `update-ref` ignores `OUR_REFLOG`, so only a move by one of these commands is the user's. */
const USER_ACTIONS = ['commit', 'merge', 'pull', 'cherry-pick', 'revert', 'rebase', 'am', 'reset', 'initial'];

/** Each move of a branch (with null, of a detached HEAD) since it was at `since`, oldest first. None if the reflog does not reach back to that. */
export async function movesSince(repo: Repo, branch: string | null, since: string | null): Promise<BranchMove[]> {
  const entries = await reflog(repo, refOf(branch));
  const end = since === null ? entries.length : entries.findIndex(({ commit }) => commit === since);
  return entries
    .slice(0, Math.max(end, 0))
    .map(({ commit, action }, at) => ({
      from: entries[at + 1]?.commit ?? null,
      to: commit,
      action,
      byUser: USER_ACTIONS.includes(action),
    }))
    .reverse();
}

/** How many entries a branch's reflog has, as a position to give `droppedUserCommit`. */
export async function reflogLength(repo: Repo, branch: string | null): Promise<number> {
  // Unless the repository keeps its refs in a reftable, a reflog is a file with one line for each entry.
  const log = readIfExists(join(branch === null ? repo.gitDir : repo.commonDir, 'logs', refOf(branch)));
  if (log) return log.toString('latin1').split('\n').length - 1;
  return Number(
    await gitLine(repo.root, ['rev-list', '--walk-reflogs', '--count', refOf(branch), '--'], { allow: [128] }),
  );
}

/** The last commit that the user put on the branch since its reflog had `length` entries, if someone else has taken it off. */
export async function droppedUserCommit(repo: Repo, branch: string | null, length: number): Promise<string | null> {
  const added = (await reflogLength(repo, branch)) - length;
  if (added < 2) return null;
  const entries = (await reflog(repo, refOf(branch))).slice(0, added);
  const commit = entries.find(({ action }) => USER_ACTIONS.includes(action))?.commit;
  return commit && !(await isAncestor(repo, commit, refOf(branch))) ? commit : null;
}

/** Whether the user has moved the current branch since it was at `since`. */
export async function hasUserMoved(repo: Repo, since: string | null): Promise<boolean> {
  return (await movesSince(repo, (await readHead(repo)).branch, since)).some(({ byUser }) => byUser);
}

/** Each move of HEAD since it was at `since` that an agent or phase-run made, newest first. */
export async function ourMoves(repo: Repo, since: string): Promise<{ from: string; to: string }[]> {
  const entries = await reflog(repo, 'HEAD');
  const end = entries.findIndex(({ commit }) => commit === since);
  return entries
    .slice(0, Math.max(end, 0))
    .flatMap(({ commit, action }, at) =>
      action.startsWith(OUR_REFLOG.GIT_REFLOG_ACTION) ? { from: entries[at + 1]?.commit ?? since, to: commit } : [],
    );
}

export async function isAncestor(repo: Repo, commit: string, of: string): Promise<boolean> {
  return (await gitLine(repo.root, ['rev-list', '-1', commit, `^${of}`])) === '';
}

function refOf(branch: string | null): string {
  return branch === null ? 'HEAD' : `refs/heads/${branch}`;
}

async function reflog(repo: Repo, ref: string): Promise<{ commit: string; action: string }[]> {
  const log = await git(
    repo.root,
    ['reflog', 'show', '--no-show-signature', '-n', '200', '--format=%H %gs', ref, '--'],
    { allow: [128] },
  );
  return log
    .split('\n')
    .filter(Boolean)
    .map((line) => {
      const [commit = '', action = ''] = line.split(/:? /);
      return { commit, action };
    });
}

function openOperation(repo: Repo): string | null {
  return Object.entries(OPERATIONS).find(([file]) => existsSync(join(repo.gitDir, file)))?.[1] ?? null;
}
