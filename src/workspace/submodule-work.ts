import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { dirtyPaths, stashPaths } from '../git/files/queries.ts';
import { withFiles } from '../git/history/branches.ts';
import { openRepo, type Repo, treeOf } from '../git/repo.ts';
import { existsOnDisk } from '../git/run/names.ts';
import { listChanges, overlayTree } from '../git/snapshots/diff.ts';
import { pin, unpin } from '../git/snapshots/objects.ts';
import type { Emit } from '../model/events.ts';
import { checkedOutSubmodules } from './submodules.ts';

// Uncommitted work inside submodules. No snapshot holds it, so it is saved in each submodule's own repository.

interface DirtySubmodule {
  folder: string;
  repo: Repo;
  /** From the submodule's root. */
  paths: string[];
}

/** Saves that work, runs `checks`, and reports what they overwrote. `index` is a scratch file. */
export async function savingSubmoduleWork<T>(
  root: string,
  index: string,
  emit: Emit,
  checks: () => Promise<T>,
): Promise<T> {
  const treeOnDisk = async ({ repo, paths }: DirtySubmodule): Promise<string> =>
    withFiles(
      repo,
      index,
      await treeOf(repo, null),
      paths.filter((path) => existsOnDisk(repo.root, path)),
    );
  const saved = new Map<DirtySubmodule, string>();
  for (const submodule of await dirtySubmodules(root)) {
    const tree = await treeOnDisk(submodule);
    await pin(submodule.repo, { [`before-checks-${tree}/tree`]: tree });
    saved.set(submodule, tree);
  }
  try {
    return await checks();
  } finally {
    for (const [submodule, before] of saved) {
      const { folder, repo } = submodule;
      const lost = (await listChanges(repo, await treeOnDisk(submodule), before)).filter(({ after }) => after);
      if (lost.length > 0) {
        const kept = await overlayTree(repo, index, await treeOf(repo, null), lost);
        const name = `saved/${kept.slice(0, 12)}`;
        await pin(repo, { [name]: kept });
        const paths = lost.map(({ path }) => `${folder}/${path}`);
        const ref = `refs/phase-run/${name}`;
        emit({ type: 'notice', notice: { kind: 'work-overwritten', by: 'checks', paths, ref, root: repo.root } });
      }
      await unpin(repo, [`before-checks-${before}`]);
    }
  }
}

/** Stashes those of `wanted`, by paths from `root`, that are still uncommitted in a submodule. */
export async function stashSubmoduleWork(root: string, wanted: string[], message: string, emit: Emit): Promise<void> {
  if (wanted.length === 0) return;
  for (const { folder, repo, paths } of await dirtySubmodules(root)) {
    const own = paths.filter((path) => wanted.includes(`${folder}/${path}`));
    if (own.length === 0) continue;
    const commit = await stashPaths(repo, own, message);
    const named = own.map((path) => `${folder}/${path}`);
    emit({ type: 'notice', notice: { kind: 'submodule-stashed', root: repo.root, paths: named, commit } });
  }
}

async function dirtySubmodules(root: string): Promise<DirtySubmodule[]> {
  if (!existsSync(join(root, '.gitmodules'))) return [];
  const folders = await checkedOutSubmodules(root);
  const found: DirtySubmodule[] = [];
  for (const folder of folders) {
    const repo = await openRepo(join(root, folder));
    const paths = (await dirtyPaths(repo)).filter((path) => !folders.includes(join(folder, path, '.')));
    if (paths.length > 0) found.push({ folder, repo, paths });
  }
  return found;
}
