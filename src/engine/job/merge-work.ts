import { join } from 'node:path';
import type { Repo } from '../../git/repo.ts';
import { overlayTree } from '../../git/snapshots/diff.ts';
import type { MergedTree } from '../../git/snapshots/merge-trees.ts';
import { mergeTrees } from '../../git/snapshots/merge-trees.ts';
import type { Placement } from '../../model/isolation.ts';
import type { CheckoutState } from '../../model/records.ts';
import { isManifest } from '../../plans/modules.ts';
import { runInstalls } from '../../workspace/install.ts';
import { regenerationsFor } from '../../workspace/install-commands.ts';
import { mergeDependencyFiles } from '../../workspace/lockfiles.ts';
import { checkContext } from '../checks/project-checks.ts';
import { excludedPaths } from '../guarded-paths.ts';
import type { Job } from '../job.ts';
import { inSpareWorkspace } from '../pool.ts';
import type { Run } from '../run.ts';
import { forJob } from '../run.ts';
import { writeChanges } from '../write-changes.ts';
import { withBothHarnessNotes } from './harness-notes.ts';

/** The checkout that the job began from, with the job's changes as of this snapshot and nothing else of its workspace. */
export async function workOnCheckout(job: Job, snapshot: string, base = job.state.base): Promise<string> {
  const paths = await changedFiles(job, base.start, snapshot);
  return job.run.tree.overlay((job.state.placement as Placement).from.tree, snapshot, paths);
}

/** The paths that differ between two trees, without phase-run's own files. */
export async function changedFiles({ run, state }: Job, from: string, to: string): Promise<string[]> {
  const excluded = excludedPaths(run, state);
  return (await run.tree.changes(from, to)).map(({ path }) => path).filter((path) => !excluded.includes(path));
}

/** Merges the work, and resolves the conflicts in dependency files. A lockfile that cannot be regenerated stays the checkout's. */
export async function mergeWork(checkout: Run, job: Job, now: CheckoutState, work: string): Promise<MergedTree> {
  const repo = checkout.tree.repo as Repo;
  const { tree } = job.run;
  const base = (job.state.placement as Placement).from.tree;
  const merged = await withBothHarnessNotes(checkout, await mergeTrees(repo, base, now.tree, work));
  const dir = checkout.store.folder('scratch', checkout.id);
  const sides = { base, target: now.tree, work };
  const { files, lockfiles, unresolved, manifestsMerged } = await mergeDependencyFiles(
    repo,
    merged.conflicts,
    sides,
    dir,
  );
  if (files.size === 0) return merged;
  const changes = [...files].map(([path, after]) => ({ path, after }));
  const stale = {
    tree: await overlayTree(repo, join(dir, 'dependencies'), merged.tree, changes),
    conflicts: [...unresolved, ...lockfiles],
  };
  if (lockfiles.length === 0 || !manifestsMerged) return stale;
  // The workspace is filled from the checkout, since the stale lockfile would fail a frozen install.
  return inSpareWorkspace(forJob(checkout, job.state.id), now, async (there) => {
    const opened = await there.tree.openBase();
    await writeChanges(there, now.tree, stale.tree);
    const context = { ...checkContext(there, `lockfiles-${stale.tree.slice(0, 8)}`), onStart: () => {} };
    const failure = await runInstalls(regenerationsFor(there.tree.root, lockfiles), context);
    checkout.signal.throwIfAborted();
    if (failure) return stale;
    const after = (await there.tree.snapshot(opened.base)).tree;
    // A package manager may also tidy a manifest.
    const rewritten = (await tree.changes(stale.tree, after)).flatMap(({ path, before, after }) =>
      before && after && isManifest(path) ? path : [],
    );
    return { tree: await tree.overlay(stale.tree, after, [...lockfiles, ...rewritten]), conflicts: unresolved };
  });
}
