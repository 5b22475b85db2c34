import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { requireCommittable } from '../../engine/index.ts';
import {
  abortMerge,
  beginMerge,
  fastForward,
  hasMerges,
  interruptedMerge,
  mergeHead,
  pathsBlockingMerge,
} from '../../git/commits/open-merge.ts';
import { dirtyPaths } from '../../git/files/queries.ts';
import { listBranches } from '../../git/history/branches.ts';
import { isAncestor, readHead } from '../../git/history/head.ts';
import { openRepo, type Repo } from '../../git/repo.ts';
import { readJournal } from '../../journal/journal.ts';
import { acquireLock, type Lock, readLock, waitForLock } from '../../journal/locks/lock.ts';
import { storeFor } from '../../journal/store/store.ts';
import { commandText } from '../../state/resume-command.ts';
import { foldState } from '../../state/state.ts';
import { UserError } from '../../system/errors.ts';
import { endSurvivors, recordProcessesIn } from '../../system/process/survivors.ts';
import { shellQuote } from '../../system/text.ts';
import { saveFiles } from '../../workspace/own-files.ts';
import { SharedStore } from '../../workspace/shared-store.ts';
import type { WorktreeRecord } from '../../workspace/worktree-record.ts';
import { headingOf, idOf, startCommand } from '../../workspace/worktree-record.ts';
import { removeRemains, removeWorktree } from './cleanup.ts';
import { recoverConflicts, resolveConflicts } from './conflicts.ts';
import { followSubmodules, installBeforeChecks, installsAfterLanding, noteIncomingManifests } from './dependencies.ts';
import { changedAfterBuilt, tasksLeft } from './list.ts';
import { type Failure, type Finish, type Memo, type Merged, type Outcome, readMemo, remember } from './state.ts';
import {
  checkWork,
  commitWorktree,
  contextOf,
  type Finishing,
  isEditedSinceVerified,
  mergeSubject,
  messagesOf,
  recoverChecks,
  refusalFailure,
  sortDirty,
} from './work.ts';

/** How often to start over because someone committed in the main checkout meanwhile. */
const ROUNDS = 3;
const KEPT = { removed: false, why: 'not-asked' } as const;

/** Commits a worktree, merges it back and, if that is wanted, removes it. */
export async function finishPhase(finish: Finish): Promise<Outcome> {
  const { record } = finish;
  // Without its .git file, git would take the folder for a part of the main checkout.
  if (!existsSync(join(record.path, '.git'))) return finishWithoutFolder(finish);
  const tree = await openRepo(record.path);
  const store = storeFor(tree.gitDir, record.path);
  const lock = acquireLock(store.dir, { command: `phase-run finish ${idOf(record)}` });
  try {
    const state = foldState(readJournal(store.journal));
    const wave = [...state.jobs.values()].find(({ workflow }) => workflow !== 'finish');
    if (wave) {
      const [unit, group] = record.list ? ['task', 'task'] : ['sprint', 'wave'];
      const whyOpen = wave.placement
        ? `a ${unit}, whose work has not landed in its worktree`
        : `a ${group}, so its worktree holds work that is not verified`;
      throw new UserError('tree', {
        message: `${headingOf(idOf(record))} stopped in the middle of ${whyOpen}.`,
        hint: `Resume it with \`${commandText(wave.command)}\`, or give ${wave.placement ? 'it' : `the ${group}`} up with \`phase-run abandon -C ${shellQuote(record.path)}\`.`,
      });
    }
    // A resolver may have outlived a killed finish.
    await endSurvivors(store.folder('processes'));
    const finishing = { ...finish, tree, state };
    const merged = await merge(finishing);
    remember(finish, { failed: 'status' in merged ? summaryOf(merged) : undefined });
    if ('status' in merged) return merged;
    const left = await tasksLeft(finishing);
    const cleanup = (await finish.wantsCleanup()) ? await removeWorktree(finishing) : KEPT;
    return { status: 'MERGED', ...merged, ...(left && { left }), cleanup };
  } finally {
    lock.release();
  }
}

/** Whether the worktree has a commit or a file that the branch it started from lacks. */
export async function hasUnmergedWork(record: WorktreeRecord): Promise<boolean> {
  const tree = await openRepo(record.path);
  const base = (await listBranches(tree)).get(record.startedFrom);
  return !base || !(await isAncestor(tree, 'HEAD', base)) || (await dirtyPaths(tree)).length > 0;
}

/** Waits for the repository's one finish lock, and ends what a killed finish left running. */
export async function waitForFinishLock(
  commonDir: string,
  { signal, tell }: Pick<Finish, 'signal' | 'tell'>,
): Promise<Lock> {
  const store = new SharedStore(commonDir).finish;
  const lock = await waitForLock(
    store.folder(),
    { command: 'phase-run finish' },
    { signal, onWait: ({ pid }) => tell({ kind: 'waiting', pid }) },
  );
  await endSurvivors(store.folder('processes'));
  recordFinishProcesses(commonDir);
  return lock;
}

/** From now on, a process that is started is one that the next finish ends after a kill. */
export function recordFinishProcesses(commonDir: string): void {
  recordProcessesIn(new SharedStore(commonDir).finish.folder('processes'));
}

function summaryOf(failure: Failure): Memo['failed'] {
  return { status: failure.status, reason: failure.reason, files: 'files' in failure ? failure.files : undefined };
}

async function merge(finish: Finishing): Promise<Failure | Merged> {
  const { main, tree, record } = finish;
  const unresolved = await recoverConflicts(finish);
  if (unresolved) return unresolved;
  await recover(finish);
  const unready = await notOn(tree, record.branch);
  if (unready) return unready;
  await requireCommittable(tree);
  const refused = (await followSubmodules(finish)) ?? (await commitWorktree(finish));
  if (refused) return refused;

  for (let round = 1; round <= ROUNDS; round++) {
    finish.signal.throwIfAborted();
    const before = await tips(finish);
    if (!before.base) return { status: 'BLOCKED', reason: 'no-base' };
    if (await isAncestor(main, before.tip, before.base)) return { commit: before.tip, already: true };
    const failure = (await bringIn(finish, before.base, before.tip)) ?? (await checkIfDue(finish, before.base));
    if (failure) return failure;

    const { base, tip } = await tips(finish);
    if (base !== before.base) continue;
    finish.signal.throwIfAborted();
    const blocked = await land(finish, base, tip);
    if (blocked) return blocked;
    const installs = await installsAfterLanding(finish, base, tip);
    return { commit: tip, already: false, ...(installs.length > 0 && { installs }) };
  }
  return { status: 'BLOCKED', reason: 'moving' };
}

/** Recovers from a finish that was killed. */
async function recover(finish: Finishing): Promise<void> {
  const { tree, record } = finish;
  const { merging, checking } = readMemo(tree.commonDir, idOf(record));
  if (merging && (mergeHead(tree) === merging || (await interruptedMerge(tree, (await tips(finish)).tip, merging)))) {
    // Someone may have begun to resolve it.
    const saved = new SharedStore(tree.commonDir).finishOf(idOf(record)).folder(`merge-${Date.now()}`);
    saveFiles(tree.root, (await sortDirty(finish)).work, saved);
    await abortMerge(tree);
    finish.tell({ kind: 'merge-redone', saved });
  }
  if (checking) await recoverChecks(finish);
  remember(finish, { merging: undefined, removed: undefined });
}

async function bringIn(finish: Finishing, base: string, tip: string): Promise<Failure | null> {
  const { tree } = finish;
  if (await isAncestor(tree, base, tip)) return null;
  const changed = changedAfterBuilt(finish);
  if (changed) return changed;
  await noteIncomingManifests(finish, tip, base);
  remember(finish, { merging: base, unchecked: true });
  const messages = await messagesOf(finish, mergeSubject(finish));
  const merge = await beginMerge(tree, base, messages, contextOf(finish), '--ff');
  if (merge.kind !== 'conflict') remember(finish, { merging: undefined });
  const failure = merge.kind === 'conflict' ? await resolveConflicts(finish, tip, merge.conflicts, messages) : null;
  finish.signal.throwIfAborted();
  if (failure) return failure;
  if (merge.kind === 'merged' || merge.kind === 'conflict') {
    finish.tell({ kind: 'updated' });
    return followSubmodules(finish);
  }
  if (merge.kind === 'not-committed') return refusalFailure(merge.refusal);
  return { status: 'BLOCKED', reason: 'git', folder: tree.root, said: merge.said };
}

/** Runs the checks after any unchecked change: a merge (even one made by hand), a hook's rewrite, or an edit since the last wave. */
async function checkIfDue(finish: Finishing, base: string): Promise<Failure | null> {
  const { tree, record } = finish;
  const { unchecked, checked } = readMemo(tree.commonDir, idOf(record));
  const { tip } = await tips(finish);
  if (!unchecked && checked === tip) return null;
  const isDue = unchecked || (await hasMerges(tree, base, tip)) || (await isEditedSinceVerified(finish, tip));
  if (!isDue) return null;
  const failed = (await installBeforeChecks(finish, tip)) ?? (await checkWork(finish));
  if (failed) return failed;
  remember(finish, { unchecked: false, checked: tip });
  // Source that a check rewrites belongs to the phase.
  const refused = await commitWorktree(finish);
  if (refused) {
    remember(finish, { unchecked: true });
    return refused;
  }
  // A hook rewrote it in turn. Nothing is committed after this round, so what lands is what was checked.
  const failure = readMemo(tree.commonDir, idOf(record)).unchecked ? await checkWork(finish) : null;
  if (!failure) remember(finish, { unchecked: false, checked: (await tips(finish)).tip });
  return failure;
}

/** The branch holds all of the base by now, so this is a fast-forward, and never leaves a merge open. */
async function land({ main, record }: Finish, base: string, tip: string): Promise<Failure | null> {
  const unready = await notOn(main, record.startedFrom);
  if (unready) return unready;
  const live = readLock(storeFor(main.gitDir, main.root).dir);
  if (live) return { status: 'BLOCKED', reason: 'live-run', pid: live.pid };
  const files = await pathsBlockingMerge(main, base, tip);
  if (files.length > 0) return { status: 'BLOCKED', reason: 'uncommitted', files };
  const said = await fastForward(main, tip);
  if (await isAncestor(main, tip, `refs/heads/${record.startedFrom}`)) return null;
  return { status: 'BLOCKED', reason: 'git', folder: main.root, said: said ?? '' };
}

async function notOn(repo: Repo, wanted: string): Promise<Failure | null> {
  const { branch, operation } = await readHead(repo);
  if (operation) return { status: 'BLOCKED', reason: 'operation', folder: repo.root, operation };
  return branch === wanted
    ? null
    : { status: 'BLOCKED', reason: 'other-branch', folder: repo.root, on: branch, wanted };
}

async function tips({ main, record }: Finish): Promise<{ base: string | undefined; tip: string }> {
  const branches = await listBranches(main);
  return { base: branches.get(record.startedFrom), tip: branches.get(record.branch) ?? '' };
}

async function finishWithoutFolder(finish: Finish): Promise<Outcome> {
  const { main, record } = finish;
  const { removed } = readMemo(main.commonDir, idOf(record));
  const { base, tip } = await tips(finish);
  const commit = tip || removed;
  if (!commit || !base || !(await isAncestor(main, commit, base)))
    throw new UserError('tree', {
      message: `${headingOf(idOf(record))}'s worktree is gone from ${record.path}, and ${record.branch} is ${tip ? 'not merged' : 'gone too'}.`,
      hint: `Set it up again with \`${startCommand(record)}\`.`,
    });
  const cleanup = removed === commit || (await finish.wantsCleanup()) ? await removeRemains(finish, commit) : KEPT;
  return { status: 'MERGED', commit, already: true, cleanup };
}
