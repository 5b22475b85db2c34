import { existsSync, mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { commitTree, withFiles } from '../../git/history/branches.ts';
import { openRepo, type Repo } from '../../git/repo.ts';
import { GitTree } from '../../git/snapshots/git-tree.ts';
import type { WorkTree } from '../../git/snapshots/work-tree.ts';
import type { Placement } from '../../model/isolation.ts';
import { type JobState, workBeforeRebase } from '../../state/job-state.ts';
import { relativePath } from '../../system/files.ts';
import { recallInCheckout } from '../executors/remote-job.ts';
import type { Run } from '../run.ts';

/** What an open isolated job has changed so far. */
export interface IsolatedWork {
  /** The job's base, with its changes. */
  tree: string;
  paths: string[];
  /** What is in its workspace and cannot be in a tree. */
  nested: string[];
  unreadable: string[];
}

/** Reads a job's work from its workspace, or else from its last snapshot. It changes no file, so it works beside a run. */
export async function readIsolatedWork(checkout: WorkTree, job: JobState, scratch: string): Promise<IsolatedWork> {
  const { root } = job.placement as Placement;
  const { tree, nested, unreadable } = await lastSnapshot(checkout, job, scratch);
  const guarded = Object.keys(job.guarded).map((path) => relativePath(root, path));
  const paths = (await checkout.changes(job.base.start, tree))
    .map(({ path }) => path)
    .filter((path) => !guarded.includes(path));
  return { tree: await checkout.overlay(job.base.start, tree, paths), paths, nested, unreadable };
}

/** Closes an isolated job that will not land. Its workspace is reused, so its work goes under a ref that is never pruned. */
export async function closeKeepingWork(
  checkout: Run,
  job: JobState,
  units: string[],
  why: 'skipped' | 'closed',
): Promise<void> {
  const repo = checkout.tree.repo as Repo;
  await recallInCheckout(checkout, job);
  const { tree, paths } = await readIsolatedWork(checkout.tree, job, checkout.store.folder('scratch', checkout.id));
  if (paths.length > 0) {
    const base = await commitTree(repo, job.base.start, null, 'What this builds on\n');
    const commit = await commitTree(repo, tree, base, `Not landed: ${units.join(', ')}\n`);
    const name = `kept/${tree.slice(0, 12)}`;
    await checkout.tree.pin({ [name]: commit });
    const notice = { kind: 'work-kept', units, why, ref: `refs/phase-run/${name}` } as const;
    checkout.emit({ type: 'notice', job: job.id, notice });
  }
  checkout.emit({ type: 'wave.closed', job: job.id, outcome: 'abandoned', tree });
}

async function lastSnapshot(checkout: WorkTree, job: JobState, scratch: string): Promise<Omit<IsolatedWork, 'paths'>> {
  const { root, sources = [] } = job.placement as Placement;
  // A workspace that is being parked, or moved to a later checkout, may no longer hold the work.
  const saved = job.parking?.tree ?? workBeforeRebase(job);
  if (saved || !existsSync(join(root, '.git'))) return { tree: saved ?? job.tree, nested: [], unreadable: [] };
  const folder = mkdtempSync(join(scratch, 'workspace-'));
  const workspace = new GitTree(await openRepo(root), join(folder, 'tree'));
  Object.assign(workspace, { exposed: checkout.exposed, included: checkout.included, sources });
  try {
    const { tree, hidden, nested, unreadable } = await workspace.snapshot(job.base);
    return {
      tree: await withFiles(workspace.repo, join(folder, 'index'), tree, hidden),
      nested: nested.filter((path) => !job.base.nested.includes(path)),
      unreadable: unreadable.map(({ path }) => path),
    };
  } finally {
    workspace.close();
  }
}
