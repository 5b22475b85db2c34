import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { type CheckHost, releaseSaved, reportKilledChecks, savingUserWork } from '../../engine/index.ts';
import { runChecks } from '../../gates/checks/run.ts';
import { rewriteWatch } from '../../gates/work.ts';
import { type CommitContext, makeCommit, onlyPaths, treeToCommit, unstageAll } from '../../git/commits/commit.ts';
import { dirtyPaths, ignoredAmong, notInHead, untrackedFiles } from '../../git/files/queries.ts';
import type { Repo } from '../../git/repo.ts';
import { existsOnDisk } from '../../git/run/names.ts';
import { listChanges } from '../../git/snapshots/diff.ts';
import { GitTree } from '../../git/snapshots/git-tree.ts';
import { DEPENDENCY_FOLDERS, hasBuildName } from '../../git/snapshots/ignore.ts';
import { listFiles, treeIds } from '../../git/snapshots/objects.ts';
import type { CommitRefusal, Subject } from '../../model/commits.ts';
import type { Emit } from '../../model/events.ts';
import type { Check, Plan } from '../../model/unit.ts';
import { projectChecks } from '../../project/checks.ts';
import { commitMessages } from '../../project/commit-messages.ts';
import { loadConfig } from '../../project/config.ts';
import type { Project } from '../../project/project.ts';
import type { State } from '../../state/state.ts';
import { unique } from '../../system/text.ts';
import { isOpen } from '../../workflows/phase/schedule.ts';
import { worktreeEnv } from '../../workspace/environment.ts';
import { openProject } from '../../workspace/open-project.ts';
import { SharedStore, worktreeName } from '../../workspace/shared-store.ts';
import { headingOf, idOf, workspaceIn } from '../../workspace/worktree-record.ts';
import { planSourceOf } from '../worktree/plan.ts';
import { type Failure, type Finish, readMemo, remember } from './state.ts';

/** A finish whose worktree is there, and locked. */
export interface Finishing extends Finish {
  tree: Repo;
  /** The fold of the worktree's journal. */
  state: State;
}

/** Commits the worktree's uncommitted work. A hook that rewrites a file gets a second try, and the checks must then run. */
export async function commitWorktree(finish: Finishing): Promise<Failure | null> {
  const { work, leftOut } = await sortDirty(finish);
  // Once the phase's .gitignore is merged, the main checkout may no longer tell which env files are copies.
  leaveOut(finish, leftOut.filter(isEnvFile));
  const refused = work.length > 0 ? await commitNotingRewrites(finish, work) : null;
  if (refused) return refusalFailure(refused);
  // Anything still staged would stop the merge.
  if (leftOut.length > 0) await unstageAll(finish.tree);
  return null;
}

export function refusalFailure(refusal: CommitRefusal): Failure {
  return refusal.cause === 'files'
    ? { status: 'CHECK_FAILED', reason: 'hook', said: refusal.said }
    : { status: 'BLOCKED', reason: 'commit', refusal };
}

export function mergeSubject({ record }: Finish): Omit<Subject, 'id'> {
  const what = `${record.startedFrom} into ${record.branch}`;
  return { type: 'chore', title: `merge ${what}`, standard: `Merge ${what}` };
}

export async function messagesOf(finish: Finish, subject: Omit<Subject, 'id'>): Promise<string[]> {
  return commitMessages(await projectOf(finish), { ...subject, id: worktreeName(idOf(finish.record)) });
}

/** What is uncommitted: the work, and new files that never go into a commit. */
export async function sortDirty(finish: Finishing): Promise<{ work: string[]; leftOut: string[] }> {
  const { tree, main, record } = finish;
  const dirty = unique([...(await dirtyPaths(tree)), ...(await verifiedInBuildFolders(finish))]);
  const fresh = await notInHead(tree.root, dirty);
  // The phase may have changed .gitignore, so the main checkout says which env files are copies.
  const envFiles = fresh.filter((path) => isEnvFile(path) && existsSync(join(main.root, path)));
  const copies = [...(await ignoredAmong(main.root, envFiles)), ...(await namedCopies(finish, main.root))];
  const never = new Set([
    ...copies,
    ...finish.state.leftovers,
    ...(readMemo(main.commonDir, idOf(record)).leftovers ?? []),
  ]);
  const leftOut = new Set(
    fresh.filter((path) => never.has(path) || path.split('/').some((name) => DEPENDENCY_FOLDERS.includes(name))),
  );
  return { work: dirty.filter((path) => !leftOut.has(path)), leftOut: [...leftOut] };
}

/** Uncommitted source that passed its gates in a folder with a build's name, which `dirtyPaths` takes for output. */
async function verifiedInBuildFolders({ tree, state: { past } }: Finishing): Promise<string[]> {
  const verified = past.filter(({ outcome }) => outcome === 'passed').map((wave) => wave.tree);
  const kept = verified.length > 0 ? (await treeIds(tree, verified)).flatMap((id) => id ?? []) : [];
  const paths = new Set<string>();
  for (const id of kept) for (const path of (await listFiles(tree, id)).filter(hasBuildName)) paths.add(path);
  const fresh = await notInHead(
    tree.root,
    [...paths].filter((path) => existsOnDisk(tree.root, path)),
  );
  const ignored = new Set(await ignoredAmong(tree.root, fresh));
  return fresh.filter((path) => !ignored.has(path));
}

/** Whether `tip` holds anything but the work that last passed its gates, and the plan. False if no wave ever ran. */
export async function isEditedSinceVerified(
  { tree, record, state: { past } }: Finishing,
  tip: string,
): Promise<boolean> {
  if (past.length === 0) return false;
  const verified = past.findLast(({ outcome }) => outcome === 'passed')?.tree;
  const [kept] = verified ? await treeIds(tree, [verified]) : [];
  if (!verified || !kept) return true;
  // What is never committed, such as a check's leftovers, is in a snapshot and still on disk.
  return (await listChanges(tree, verified, tip)).some(
    ({ path, after }) => path !== record.plan && (after || !existsOnDisk(tree.root, path)),
  );
}

/** The project's checks, and those of the sprints that were built. */
export function checksOf(ofProject: string[], plan: Plan): Check[] {
  const built = plan.units.filter((unit) => !isOpen(unit) && unit.tasks.some((task) => task.status === 'done'));
  return [...ofProject.map((command) => ({ command, optional: false })), ...built.flatMap((unit) => unit.checks)];
}

/** Runs the checks, and reports the uncommitted files that they overwrite. */
export async function checkWork(finish: Finishing): Promise<Failure | null> {
  const { record, tree } = finish;
  const project = await projectOf(finish);
  const ofProject = projectChecks(project, finish.check).map(({ command }) => command);
  const checks = checksOf(ofProject, planSourceOf(record).read());
  finish.env = await worktreeEnv(project.appRoot);
  remember(finish, { checking: true });
  const results = await withCheckHost(finish, async (host) => {
    const { base, snapshot } = await host.tree.openBase();
    const context = {
      ...contextOf(finish),
      root: tree.root,
      cwd: project.appRoot,
      emit: host.emit,
      config: project.config,
      baseTests: finish.state.past.findLast(({ outcome }) => outcome === 'passed')?.tests,
      isRewrittenSince: rewriteWatch(host.tree, base, snapshot.tree, host.state.leftovers),
    };
    return savingUserWork(host, base, snapshot, () => runChecks(checks, context));
  }).finally(() => noteLeftovers(finish));
  const failed = results.filter(({ ok, optional }) => !ok && !optional);
  return failed.length > 0 ? { status: 'CHECK_FAILED', reason: 'checks', checks: failed } : null;
}

/** After a kill in the middle of the checks. */
export async function recoverChecks(finish: Finishing): Promise<void> {
  await withCheckHost(finish, async (host) => {
    await reportKilledChecks(host);
    await releaseSaved(host, finish.tree);
  });
  await noteLeftovers(finish);
}

/** The memo takes the journal's place. */
function withCheckHost<T>(finish: Finishing, task: (host: CheckHost) => Promise<T>): Promise<T> {
  const { main, record } = finish;
  const { savedBeforeChecks, leftovers = [] } = readMemo(main.commonDir, idOf(record));
  const emit: Emit = (event) => {
    if (event.type === 'check.started') finish.tell({ kind: 'check', command: event.command });
    else if (event.type === 'checks.released') remember(finish, { savedBeforeChecks: undefined });
    else if (event.type === 'checks.saved')
      remember(finish, { savedBeforeChecks: { tree: event.tree, buildFiles: event.buildFiles, paths: event.paths } });
    else noticesOf(finish)(event);
  };
  const madeByChecks = new Set([...finish.state.leftovers, ...leftovers.filter((path) => !isEnvFile(path))]);
  const state = { ...finish.state, savedBeforeChecks, leftovers: madeByChecks };
  const store = new SharedStore(main.commonDir).finishOf(idOf(record));
  return withWorkTree(finish, (tree) =>
    task({ id: `finish-${idOf(record)}`, tree, store, state, records: new Set(), emit }),
  );
}

/** Runs a task that takes snapshots of the worktree. */
export async function withWorkTree<T>(finish: Finishing, task: (tree: GitTree) => Promise<T>): Promise<T> {
  const tree = new GitTree(finish.tree, join(contextOf(finish).dir, 'snapshots'));
  try {
    return await task(tree);
  } finally {
    tree.close();
  }
}

export function noticesOf(finish: Finish): Emit {
  return (event) => {
    if (event.type === 'notice') finish.tell({ kind: 'notice', notice: event.notice });
  };
}

/** All work was committed before the checks began, so any new file was made by a check. */
async function noteLeftovers(finish: Finishing): Promise<void> {
  const files = await notInHead(finish.tree.root, (await sortDirty(finish)).work);
  leaveOut(finish, files);
  remember(finish, { checking: false });
  if (files.length > 0) finish.tell({ kind: 'left-out', files });
}

/** The untracked files under `root` that `worktree.copy` names. */
async function namedCopies({ main, record }: Finish, root: string): Promise<string[]> {
  const { worktree } = await loadConfig(workspaceIn(main.root, record));
  return untrackedFiles(root, worktree?.copy ?? []);
}

/** For the checks, and for git commands that run hooks. */
export function contextOf({ tree, record, env, timeoutMs, signal }: Finishing): CommitContext {
  return { dir: new SharedStore(tree.commonDir).finishOf(idOf(record)).folder(), env, timeoutMs, signal };
}

async function commitNotingRewrites(finish: Finishing, work: string[]): Promise<CommitRefusal | null> {
  const { tree, record } = finish;
  const context = contextOf(finish);
  const index = join(context.dir, 'index');
  const { title } = record;
  const messages = await messagesOf(finish, { type: 'feat', title, standard: `${headingOf(idOf(record))}: ${title}` });
  const pending = async (): Promise<string[]> => (await sortDirty(finish)).work;
  const intended = await treeToCommit(tree, work, index);
  const isRewritten = async (): Promise<boolean> => (await treeToCommit(tree, await pending(), index)) !== intended;
  const content = onlyPaths(tree, pending, context, async (refusal, files) => {
    if (!refusal) finish.tell({ kind: 'committed', files });
    return !refusal || isRewritten();
  });

  // Noted beforehand, since a kill may come between a hook and the comparison.
  const { unchecked } = readMemo(tree.commonDir, idOf(record));
  remember(finish, { unchecked: true });
  const refused = await makeCommit(tree, messages, content, context);
  if (!(await isRewritten())) remember(finish, { unchecked });
  else if (!refused) finish.tell({ kind: 'rewritten' });
  return refused;
}

function leaveOut(finish: Finish, paths: string[]): void {
  const known = readMemo(finish.main.commonDir, idOf(finish.record)).leftovers ?? [];
  if (paths.length > 0) remember(finish, { leftovers: unique([...known, ...paths]) });
}

function isEnvFile(path: string): boolean {
  return /^\.env(\.|$)/.test(posix.basename(path));
}

export function projectOf({ record, chooseAppRoot }: Pick<Finish, 'record' | 'chooseAppRoot'>): Promise<Project> {
  return openProject({ cwd: workspaceIn(record.path, record), phases: record.list === undefined, chooseAppRoot });
}
