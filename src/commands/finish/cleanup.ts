import { existsSync, renameSync, rmSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { deleteBranch, listBranches } from '../../git/history/branches.ts';
import { isAncestor, readHead } from '../../git/history/head.ts';
import type { Repo } from '../../git/repo.ts';
import { unpin } from '../../git/snapshots/objects.ts';
import { forgetWorktree, linkedTrees, listWorktrees, lockReason } from '../../git/worktrees/worktrees.ts';
import { readJournal } from '../../journal/journal.ts';
import { storeFor } from '../../journal/store/store.ts';
import { namesIn } from '../../project/folders.ts';
import { errorCode } from '../../system/errors.ts';
import { readIfExists, writeAtomic } from '../../system/files.ts';
import { filesOnlyIn, saveFiles } from '../../workspace/own-files.ts';
import { type Cleaning, removeWorkspaces } from '../../workspace/pool/remove.ts';
import { SharedStore } from '../../workspace/shared-store.ts';
import { submodulesWithOwnWork } from '../../workspace/submodules.ts';
import { idOf, removeWorktreeRecord } from '../../workspace/worktree-record.ts';
import { type Finish, type Removal, remember } from './state.ts';
import { type Finishing, sortDirty } from './work.ts';

/** Removes a worktree and its branch, unless that would lose something. */
export async function removeWorktree(finish: Finishing): Promise<Removal> {
  const { tree, main, record } = finish;
  if (lockReason(tree.gitDir) !== null) return { removed: false, why: 'locked' };
  const { head } = await readHead(tree);
  if (!head || !(await isAncestor(main, head, `refs/heads/${record.startedFrom}`)))
    return { removed: false, why: 'unmerged' };
  const { work } = await sortDirty(finish);
  if (work.length > 0) return { removed: false, why: 'uncommitted', files: work };
  const nested = await submodulesWithOwnWork(main.root, tree.root);
  if (nested.length > 0) return { removed: false, why: 'nested', files: nested };

  const pool = await removePool(tree);
  for (const work of pool.saved) finish.tell({ kind: 'notice', notice: { kind: 'workspace-saved', ...work } });
  if (pool.kept.length > 0) return { removed: false, why: 'workspaces', files: pool.kept.map(({ root }) => root) };

  const own = (await filesOnlyIn(main.root, tree.root)).filter((path) => !isRunLog(finish, path));
  const saved = saveFiles(tree.root, own, join(archiveOf(finish, head), 'files'));
  keepRunLogs(finish);
  remember(finish, { removed: head });
  // One rename, so that a kill leaves the worktree whole or gone, and never with half of its files.
  process.chdir(main.root);
  const [trash, sameDisk] = trashFolders(finish);
  for (const path of [trash, sameDisk]) rmSync(path, { recursive: true, force: true });
  try {
    renameSync(record.path, trash);
  } catch (error) {
    if (errorCode(error) !== 'EXDEV') throw error;
    renameSync(record.path, sameDisk);
  }
  const removal = await removeRemains(finish, head);
  return removal.removed ? { ...removal, saved } : removal;
}

/** Removes what is left once the folder has gone and `tip` is proven merged. Every step can be repeated. */
export async function removeRemains(finish: Finish, tip: string): Promise<Removal> {
  const { main, record } = finish;
  if (existsSync(record.path)) return { removed: false, why: 'stray' };
  remember(finish, { removed: tip, leftovers: undefined, unchecked: undefined, checked: undefined });
  const archive = archiveOf(finish, tip);
  const gitDir = linkedTrees(main.commonDir).find(({ root }) => root === record.path)?.gitDir;
  if (gitDir) {
    if (lockReason(gitDir) !== null) return { removed: false, why: 'locked' };
    const store = storeFor(gitDir, record.path);
    saveFiles(store.dir, ['journal.jsonl', 'runs'], archive);
    await unpin(main, [...namesIn(join(store.dir, 'runs')), ...readJournal(store.journal).map(({ run }) => run)]);
    await forgetWorktree(main, record.path);
  }
  for (const path of trashFolders(finish)) rmSync(path, { recursive: true, force: true, maxRetries: 3 });
  if ((await listWorktrees(main)).some(({ branch }) => branch === record.branch))
    return { removed: false, why: 'in-use' };
  if ((await listBranches(main)).has(record.branch)) await deleteBranch(main, record.branch, tip);
  removeWorktreeRecord(main.commonDir, idOf(record));
  return { removed: true, logs: existsSync(archive) ? archive : null, saved: [] };
}

/** The workspaces of the worktree's isolated runs. What a job left unfinished in one is saved first. */
function removePool(tree: Repo): Promise<Cleaning> {
  return removeWorkspaces(tree, [], join(storeFor(tree.gitDir, tree.root).folder('scratch'), 'clean'));
}

function keepRunLogs({ record, main }: Finish): void {
  const [from = '', to = ''] = [record.path, main.root].map((root) => join(root, dirname(record.plan), '.runs'));
  const linesOf = (file: string): string[] => (readIfExists(file)?.toString() ?? '').split('\n').filter(Boolean);
  for (const name of namesIn(from).filter((file) => file.endsWith('.jsonl'))) {
    if (!existsSync(join(to, '.gitignore'))) writeAtomic(join(to, '.gitignore'), '*\n');
    const kept = linesOf(join(to, name));
    const known = new Set(kept);
    const added = linesOf(join(from, name)).filter((line) => !known.has(line));
    if (added.length > 0) writeAtomic(join(to, name), `${[...kept, ...added].join('\n')}\n`);
  }
}

/** `keepRunLogs` adds these to the main checkout's. */
function isRunLog({ record }: Finish, path: string): boolean {
  return posix.dirname(path) === `${posix.dirname(record.plan)}/.runs` && /\.(jsonl|gitignore)$/.test(path);
}

function archiveOf({ main, record }: Finish, tip: string): string {
  return new SharedStore(main.commonDir).archive(idOf(record), tip);
}

function trashFolders({ main, record }: Finish): [string, string] {
  return [new SharedStore(main.commonDir).trash(idOf(record)), `${record.path}.removed`];
}
