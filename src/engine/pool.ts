import { type Repo, treeOf } from '../git/repo.ts';
import type { Base, CheckoutState } from '../model/records.ts';
import type { JobState } from '../state/job-state.ts';
import { isolatedJobs } from '../state/state.ts';
import { Pool } from '../workspace/pool/pool.ts';
import { submoduleEdits } from '../workspace/submodules.ts';
import type { Contents, Workspace, WorkspacePool } from '../workspace/workspace.ts';
import { withheldPaths } from './executors/withheld.ts';
import type { Run } from './run.ts';

/** The pool of the checkout that `run` works in. */
export function poolOf(run: Run): WorkspacePool {
  const reserved = (): string[] => isolatedJobs(run.state).map(({ placement }) => placement?.root ?? '');
  run.cache.pool ??= new Pool(run, { ...run, repo: run.tree.repo as Repo }, reserved);
  return run.cache.pool;
}

/** The checkout as it is now, less what must not go to the run's workers. Call it within `inCheckout`, so that no landing is half written. */
export async function readCheckout(run: Run): Promise<CheckoutState & Pick<Base, 'operation'>> {
  const { tree, state, workers } = run;
  const { start, head, branch, operation } = (await tree.openBase()).base;
  const withheld = workers ? await withheldPaths(run, { tree: start, head }) : [];
  const files =
    withheld.length > 0 ? await tree.overlay(start, await treeOf(tree.repo as Repo, head), withheld) : start;
  return { tree: files, head, branch, operation, landings: state.landings.length };
}

/** Takes a workspace that holds these files. Says once of each edit in a submodule that it is not among them. */
export async function acquireWorkspace(checkout: Run, contents: Contents): Promise<Workspace> {
  const edits = await submoduleEdits(checkout.tree.root);
  const { reportedSubmoduleEdits: reported = [] } = checkout.cache;
  const paths = edits.filter((path) => !reported.includes(path));
  checkout.cache.reportedSubmoduleEdits = [...reported, ...paths];
  if (paths.length > 0) checkout.emit({ type: 'notice', notice: { kind: 'workspace-lacks-edits', paths } });
  return poolOf(checkout).acquire(contents);
}

/** Runs a task in an idle workspace that holds these files. */
export async function inSpareWorkspace<T>(run: Run, contents: Contents, task: (there: Run) => Promise<T>): Promise<T> {
  const pool = poolOf(run);
  const workspace = await acquireWorkspace(run, contents);
  try {
    return await task({ ...run, ...workspace });
  } finally {
    await pool.release(workspace, true);
  }
}

/**
 * Gives an isolated job's workspace back. If the job has landed or been parked, what else the workspace holds is saved now.
 * Otherwise all of its work is saved before any reset.
 */
export async function releaseWorkspace(checkout: Run, workspace: Workspace, job: JobState): Promise<void> {
  const outcome = checkout.state.past.findLast(({ id }) => id === job.id)?.outcome;
  const isKeptElsewhere = !checkout.state.jobs.has(job.id) && (outcome === 'passed' || outcome === 'parked');
  const left = isKeptElsewhere ? await leftBehind(workspace, job).catch(() => null) : null;
  await poolOf(checkout).release(workspace, left !== null, left ?? []);
}

/** The files of a closed job's workspace that have neither landed nor been parked. */
async function leftBehind({ tree }: Workspace, { base, gates, parking }: JobState): Promise<string[]> {
  // Only checks that passed have told build output from work.
  const verdict = gates.get('verify')?.result;
  const output = new Set(!parking && verdict && verdict.status !== 'FAIL' ? tree.buildOutput : []);
  const kept = parking?.tree ?? gates.get('merge')?.last?.tree ?? base.start;
  const changes = await tree.changes(kept, (await tree.snapshot(base)).tree);
  return [
    ...changes.flatMap(({ path, after }) => (after ? path : [])),
    ...(tree.buildOutput ?? []).filter((path) => !output.has(path)),
  ];
}
