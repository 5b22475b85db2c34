import { existsSync, mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fastForward } from '../../git/commits/open-merge.ts';
import { excludeLocally } from '../../git/files/private-files.ts';
import { changedSinceFork, dirtyPaths } from '../../git/files/queries.ts';
import { listBranches } from '../../git/history/branches.ts';
import { isAncestor } from '../../git/history/head.ts';
import { openRepo, type Repo } from '../../git/repo.ts';
import { addWorktree, completeCheckout, listWorktrees } from '../../git/worktrees/worktrees.ts';
import { readJournal } from '../../journal/journal.ts';
import { acquireLock, type Waiting, waitForLock } from '../../journal/locks/lock.ts';
import { type Store, storeFor } from '../../journal/store/store.ts';
import { isManifest } from '../../plans/modules.ts';
import { namesIn, realOrSame } from '../../project/folders.ts';
import type { Project } from '../../project/project.ts';
import { foldState } from '../../state/state.ts';
import { UserError } from '../../system/errors.ts';
import { isInside, relativePath } from '../../system/files.ts';
import { endSurvivors, recordProcessesIn } from '../../system/process/survivors.ts';
import { runInstalls } from '../../workspace/install.ts';
import { installsFor } from '../../workspace/install-commands.ts';
import { copyLocalFiles } from '../../workspace/local-files.ts';
import { SharedStore } from '../../workspace/shared-store.ts';
import { updateSubmodules } from '../../workspace/submodules.ts';
import { idOf, type WorktreeRecord, writeWorktreeRecord } from '../../workspace/worktree-record.ts';
import { pathInWorktree, type WorktreeLocation } from './location.ts';
import { planFilesOf } from './plan.ts';

const SUBMODULE_TIMEOUT_MS = 30 * 60_000;

export type SetupStep =
  | { kind: 'waiting'; pid: number }
  | { kind: 'made' | 'found' | 'would-make' | 'would-find' | 'interrupted' | 'caught-up' | 'list-changed' }
  | { kind: 'copied'; files: string[] }
  | { kind: 'withheld'; files: string[] }
  | { kind: 'submodules'; paths: string[] }
  | { kind: 'submodule-failed'; path: string; said: string }
  | { kind: 'install'; command: string };

export interface SetupContext {
  /** What the locks name as their holder. */
  command: string;
  signal: AbortSignal;
  tell(step: SetupStep): void;
}

const TURN_WAIT_MS = 10 * 60_000;

/** Makes a worktree ready for a run: checked out, with its submodules and local files, and installed. `main` is the main checkout's. */
export async function prepareWorktree(
  location: WorktreeLocation,
  main: Project,
  context: SetupContext,
): Promise<WorktreeRecord> {
  const { command, signal, tell } = context;
  const store = new SharedStore(location.repo.commonDir).setupOf(idOf(location.record));
  const lock = acquireLock(store.dir, { command });
  try {
    const { record: ensured, made } = await ensureWorktree(location, command, {
      signal,
      onWait: ({ pid }) => tell({ kind: 'waiting', pid }),
    });
    tell({ kind: made ? 'made' : 'found' });
    const record = ensured.list === undefined ? ensured : await catchUp(location.repo, ensured, context);
    signal.throwIfAborted();
    await endSurvivors(store.folder('processes'));
    recordProcessesIn(store.folder('processes'));
    await checkOutSubmodules(record, store, context);
    const { copied, withheld } = await copyLocalFiles(record.mainRoot, record.path, main.config.worktree?.copy ?? []);
    if (copied.length > 0) tell({ kind: 'copied', files: copied });
    if (withheld.length > 0) tell({ kind: 'withheld', files: withheld });

    requireRootsInside(main, record);
    // Only the run may read the worktree's own config, which a killed agent may have left broken.
    const project = { ...main, repoRoot: record.path, appRoot: pathInWorktree(record, main.appRoot) };
    if (!record.installed) await install(project, store, context);
    const ready = { ...record, installed: true };
    writeWorktreeRecord(location.repo.commonDir, ready);
    signal.throwIfAborted();
    return ready;
  } finally {
    lock.release();
  }
}

/**
 * A list's worktree is used for one run after another. Once all of its work is merged, it moves on to the branch that it started
 * from, where tasks may have been added.
 */
async function catchUp(main: Repo, record: WorktreeRecord, { command, tell }: SetupContext): Promise<WorktreeRecord> {
  const branches = await listBranches(main);
  const [base, tip] = [branches.get(record.startedFrom), branches.get(record.branch)];
  if (!base || !tip || (await isAncestor(main, base, tip))) return record;
  const tree = await openRepo(record.path);
  const store = storeFor(tree.gitDir, tree.root);
  const lock = acquireLock(store.folder(), { command });
  try {
    const changed = await changedSinceFork(tree.root, base);
    const isIdle = foldState(readJournal(store.journal)).jobs.size === 0 && (await dirtyPaths(tree)).length === 0;
    if (isIdle && (await isAncestor(main, tip, base))) {
      const moved = { ...record, installed: record.installed && !changed.some(isManifest) };
      writeWorktreeRecord(main.commonDir, moved);
      await fastForward(tree, base);
      if (await isAncestor(tree, base, 'HEAD')) {
        tell({ kind: 'caught-up' });
        return moved;
      }
    }
    if (planFilesOf(record).some((file) => changed.includes(file))) tell({ kind: 'list-changed' });
    return record;
  } finally {
    lock.release();
  }
}

function requireRootsInside({ config, workspaceRoot }: Project, record: WorktreeRecord): void {
  const workspace = pathInWorktree(record, workspaceRoot);
  if (record.list === undefined && !existsSync(join(workspace, 'docs', 'phases'))) {
    throw new UserError('tree', {
      message: `The worktree ${record.path} has no ${record.plan}.`,
      hint: `Put it back there, or merge ${record.startedFrom} into ${record.branch}.`,
    });
  }
  if (isInside(record.path, resolve(workspace, config.app_root ?? '.'))) return;
  throw new UserError('config', {
    file: join(workspaceRoot, 'phase-run.yaml'),
    message: 'app_root leads out of the worktree.',
    hint: 'Give it as a path relative to this file, and commit that.',
  });
}

async function checkOutSubmodules(record: WorktreeRecord, store: Store, { signal, tell }: SetupContext): Promise<void> {
  const context = { dir: store.dir, env: {}, timeoutMs: SUBMODULE_TIMEOUT_MS, signal };
  const updates = await updateSubmodules(record.mainRoot, record.path, context);
  const paths = updates.filter(({ refusal }) => !refusal).map(({ path }) => path);
  if (paths.length > 0) tell({ kind: 'submodules', paths });
  for (const { path, refusal } of updates) if (refusal) tell({ kind: 'submodule-failed', path, said: refusal });
}

async function install(project: Project, store: Store, { signal, tell }: SetupContext): Promise<void> {
  const installs = installsFor(project);
  const failure = await runInstalls(installs, {
    dir: store.dir,
    env: {},
    signal,
    onStart: ({ command }) => tell({ kind: 'install', command }),
  });
  if (!failure) return;
  throw new UserError('install', {
    message: `The install failed (${failure.how}): ${failure.command}\n${failure.excerpt}`,
    hint: `Its output is in ${failure.log}\nFix that or set worktree.install, then run the same command again.`,
  });
}

/** Makes whatever is missing of the worktree, and deletes nothing. Every step can be repeated after a kill. */
async function ensureWorktree(
  location: WorktreeLocation,
  command: string,
  waiting: Waiting,
): Promise<{ record: WorktreeRecord; made: boolean }> {
  const { repo } = location;
  const { path, branch } = location.record;
  // Two `git worktree add` commands must not run at once, and git has no lock for that.
  const { dir } = new SharedStore(repo.commonDir).setup;
  const turn = await waitForLock(dir, { command }, { deadline: Date.now() + TURN_WAIT_MS, ...waiting });
  try {
    const trees = await listWorktrees(repo);
    const listed = trees.find((tree) => tree.path === realOrSame(path));
    const made = !listed || !existsSync(join(path, '.git'));
    if (made && namesIn(path).length > 0) {
      const hint = 'Move it away, or set worktree.dir.';
      throw inTheWay(path, 'holds files, and is not a worktree of this repository', hint);
    }
    if (!made && listed.branch !== branch) {
      throw inTheWay(path, `is on ${listed.branch ?? 'a detached HEAD'}`, `Switch it back to ${branch}.`);
    }
    if (made) mkdirSync(path, { recursive: true });
    const record = { ...location.record, path: realOrSame(path), installed: location.record.installed && !made };
    if (isInside(repo.root, record.path)) excludeLocally(repo, `${relativePath(repo.root, record.path)}/`);
    writeWorktreeRecord(repo.commonDir, record);
    if (made) await addWorktree(repo, record.path, branch, listed !== undefined);
    await completeCheckout(record.path);
    return { record, made };
  } finally {
    turn.release();
  }
}

function inTheWay(path: string, why: string, hint: string): UserError {
  return new UserError('tree', { message: `${path} ${why}.`, hint });
}
