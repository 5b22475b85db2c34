import { join } from 'node:path';
import { lockedIndex } from '../../../git/commits/refusal.ts';
import { resetPaths } from '../../../git/commits/revert.ts';
import { unmergedPaths } from '../../../git/files/unmerged.ts';
import { commitTree, stagedTree } from '../../../git/history/branches.ts';
import { type Repo, treeOf } from '../../../git/repo.ts';
import { mergeTrees } from '../../../git/snapshots/merge-trees.ts';
import { unique } from '../../../system/text.ts';
import { readCheckout } from '../../pool.ts';
import type { Run } from '../../run.ts';
import { pauseIfRefused } from '../commit-files.ts';
import { MOVED_ASIDE } from './conflicts.ts';

/** Brings the commits into the user's index, keeping what they have staged. Otherwise their next commit would revert these. */
export async function followInIndex(run: Run, { from, to }: { from: string; to: string }): Promise<void> {
  const repo = run.tree.repo as Repo;
  pauseIfRefused(lockedIndex(repo));
  const differing = async (a: string, b: string): Promise<string[]> =>
    (await run.tree.changes(a, b)).map(({ path }) => path);
  const [old, now, unmerged] = await Promise.all([treeOf(repo, from), treeOf(repo, to), unmergedPaths(repo)]);
  const staged = await stagedTree(repo, join(run.store.folder('scratch', run.id), 'staged'));
  const merged = await mergeTrees(repo, old, staged, now);
  const conflicts = unique(merged.conflicts.map((path) => path.replace(MOVED_ASIDE, '')));
  // The working files hold the commits' changes, so a file that is staged as it is on disk reverts nothing.
  const unlikeDisk = conflicts.length > 0 ? await differing(staged, (await readCheckout(run)).tree) : [];
  const outdated = conflicts.filter((path) => unlikeDisk.includes(path) && !unmerged.includes(path));
  if (outdated.length > 0) await keepStaged(run, staged, from, outdated);

  const left = [...unmerged, ...conflicts.filter((path) => !outdated.includes(path))];
  const tree = await run.tree.overlay(merged.tree, now, merged.conflicts);
  const paths = (await differing(staged, tree)).filter((path) => !left.includes(path));
  await resetPaths(repo, paths, tree);
}

/** Only the index holds these versions, so they go under a ref that is never pruned, and the user is told. */
async function keepStaged(run: Run, staged: string, head: string, paths: string[]): Promise<void> {
  const name = `kept/${staged.slice(0, 12)}`;
  await run.tree.pin({ [name]: await commitTree(run.tree.repo as Repo, staged, head, 'What was staged\n') });
  const message = `What you had staged conflicts with the new commit, so it is no longer staged: ${paths.join(', ')}`;
  const hint = `To see it: git show refs/phase-run/${name}`;
  run.emit({ type: 'notice', notice: { kind: 'warning', problem: { message, hint } } });
}
