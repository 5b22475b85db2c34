import { cpSync, existsSync, lstatSync, renameSync, rmSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { listBranches } from '../../git/branches.ts';
import { isAncestor, readHead } from '../../git/head.ts';
import { DEPENDENCY_FOLDERS } from '../../git/ignore.ts';
import { unpin } from '../../git/pins.ts';
import { git, gitList } from '../../git/run.ts';
import { listWorktrees } from '../../git/worktrees.ts';
import { readJournal } from '../../journal/journal.ts';
import { storeFor } from '../../journal/store.ts';
import { removeWorktreeRecord } from '../../journal/worktrees.ts';
import { namesIn } from '../../project/folders.ts';
import { errorCode } from '../../system/errors.ts';
import { readIfExists, writeAtomic } from '../../system/files.ts';
import { unique } from '../../system/text.ts';
import { type Finish, finishStore, type Removal, remember } from './finish-state.ts';
import { type Finishing, namedCopies, sortDirty } from './finish-work.ts';

/** Removes a worktree and its branch, unless that would lose something. */
export async function removeWorktree(finish: Finishing): Promise<Removal> {
  const { tree, main, record } = finish;
  if (existsSync(join(tree.gitDir, 'locked'))) return { removed: false, why: 'locked' };
  const { head } = await readHead(tree);
  if (!head || !(await isAncestor(main, head, `refs/heads/${record.startedFrom}`)))
    return { removed: false, why: 'unmerged' };
  const { work, leftOut } = await sortDirty(finish);
  if (work.length > 0) return { removed: false, why: 'uncommitted', files: work };
  const nested = await nestedRepositories(tree.root);
  if (nested.length > 0) return { removed: false, why: 'nested', files: nested };

  const folder = join(archiveOf(finish, head), 'files');
  const local = [...leftOut, ...(await envFiles(tree.root)), ...(await namedCopies(finish, tree.root))];
  const own = unique(local).filter((path) => !isCopy(finish, path));
  const saved = saveFiles(tree.root, own, folder);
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
  const gitDir = gitDirOf(finish);
  if (gitDir) {
    if (existsSync(join(gitDir, 'locked'))) return { removed: false, why: 'locked' };
    const store = storeFor(gitDir, record.path);
    saveFiles(store.dir, ['journal.jsonl', 'runs'], archive);
    await unpin(main, [...namesIn(join(store.dir, 'runs')), ...readJournal(store.journal).map(({ run }) => run)]);
    await git(main.root, ['worktree', 'remove', record.path]);
  }
  for (const path of trashFolders(finish)) rmSync(path, { recursive: true, force: true, maxRetries: 3 });
  if ((await listWorktrees(main)).some(({ branch }) => branch === record.branch))
    return { removed: false, why: 'in-use' };
  // It fails if the branch has moved since the proof.
  if ((await listBranches(main)).has(record.branch))
    await git(main.root, ['update-ref', '-d', `refs/heads/${record.branch}`, tip]);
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

function envFiles(root: string): Promise<string[]> {
  const excludes = DEPENDENCY_FOLDERS.map((name) => `--exclude=${name}/`);
  return gitList(root, ['ls-files', '-z', '--others', ...excludes, '--', ':(glob)**/.env', ':(glob)**/.env.*']);
}

function isCopy({ record, main }: Finish, path: string): boolean {
  const original = readIfExists(join(main.root, path));
  return original !== null && readIfExists(join(record.path, path))?.equals(original) === true;
}

/** Their commits may exist nowhere else. */
async function nestedRepositories(root: string): Promise<string[]> {
  return (await gitList(root, ['ls-files', '-z', '--stage']))
    .filter((entry) => entry.startsWith('160000'))
    .map((entry) => entry.slice(entry.indexOf('\t') + 1))
    .filter((path) => existsSync(join(root, path, '.git')));
}

/** The worktree's git directory, which outlives its folder. */
function gitDirOf({ main, record }: Finish): string | undefined {
  const all = join(main.commonDir, 'worktrees');
  return namesIn(all)
    .map((name) => join(all, name))
    .find(
      (dir) => resolve(dir, readIfExists(join(dir, 'gitdir'))?.toString().trim() ?? '') === join(record.path, '.git'),
    );
}

function archiveOf({ main, record }: Finish, tip: string): string {
  return join(finishStore(main.commonDir).dir, 'kept', `phase-${record.phase}-${tip.slice(0, 8)}`);
}

function trashFolders({ main, record }: Finish): [string, string] {
  return [join(finishStore(main.commonDir).dir, `trash-${record.phase}`), `${record.path}.removed`];
}
