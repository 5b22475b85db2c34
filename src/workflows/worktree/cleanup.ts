import { cpSync, existsSync, lstatSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { deleteBranch, listBranches } from '../../git/branches.ts';
import { nestedRepositories, untrackedEnvFiles } from '../../git/files.ts';
import { isAncestor, readHead } from '../../git/head.ts';
import { linkedTrees, lockReason } from '../../git/linked.ts';
import { unpin } from '../../git/pins.ts';
import { forgetWorktree, listWorktrees, moveFolderAway } from '../../git/worktrees.ts';
import { readJournal } from '../../journal/journal.ts';
import { SharedStore } from '../../journal/shared-store.ts';
import { storeFor } from '../../journal/store.ts';
import { removeWorktreeRecord } from '../../journal/worktrees.ts';
import { namesIn } from '../../project/folders.ts';
import { errorCode } from '../../system/errors.ts';
import { readIfExists, writeAtomic } from '../../system/files.ts';
import { unique } from '../../system/text.ts';
import { type Finish, type Removal, remember } from './finish-state.ts';
import { type Finishing, namedCopies, sortDirty } from './finish-work.ts';

/** Removes a worktree and its branch, unless that would lose something. */
export async function removeWorktree(finish: Finishing): Promise<Removal> {
  const { tree, main, record } = finish;
  if (lockReason(tree.gitDir) !== null) return { removed: false, why: 'locked' };
  const { head } = await readHead(tree);
  if (!head || !(await isAncestor(main, head, `refs/heads/${record.startedFrom}`)))
    return { removed: false, why: 'unmerged' };
  const { work, leftOut } = await sortDirty(finish);
  if (work.length > 0) return { removed: false, why: 'uncommitted', files: work };
  // Their commits may exist nowhere else.
  const nested = await nestedRepositories(tree.root);
  if (nested.length > 0) return { removed: false, why: 'nested', files: nested };

  const folder = join(archiveOf(finish, head), 'files');
  const local = [...leftOut, ...(await untrackedEnvFiles(tree.root)), ...(await namedCopies(finish, tree.root))];
  const own = unique(local).filter((path) => !isCopy(finish, path));
  const saved = saveFiles(tree.root, own, folder);
  keepRunLogs(finish);
  remember(finish, { removed: head });
  // One rename, so that a kill leaves the worktree whole or gone, and never with half of its files.
  process.chdir(main.root);
  const [trash, sameDisk] = trashFolders(finish);
  for (const path of [trash, sameDisk]) rmSync(path, { recursive: true, force: true });
  try {
    await moveFolderAway(record.path, trash);
  } catch (error) {
    if (errorCode(error) !== 'EXDEV') throw error;
    await moveFolderAway(record.path, sameDisk);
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
  removeWorktreeRecord(main.commonDir, record.phase);
  return { removed: true, logs: existsSync(archive) ? archive : null, saved: [] };
}

/** Copies those of the paths that exist, and returns where the copies are. */
export function saveFiles(root: string, paths: string[], folder: string): string[] {
  return paths
    .filter((path) => lstatSync(join(root, path), { throwIfNoEntry: false }))
    .map((path) => {
      const copy = join(folder, path);
      rmSync(copy, { recursive: true, force: true });
      cpSync(join(root, path), copy, { recursive: true, verbatimSymlinks: true });
      return copy;
    });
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

function isCopy({ record, main }: Finish, path: string): boolean {
  const original = readIfExists(join(main.root, path));
  return original !== null && readIfExists(join(record.path, path))?.equals(original) === true;
}

function archiveOf({ main, record }: Finish, tip: string): string {
  return new SharedStore(main.commonDir).archive(record.phase, tip);
}

function trashFolders({ main, record }: Finish): [string, string] {
  return [new SharedStore(main.commonDir).trash(record.phase), `${record.path}.removed`];
}
