import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Repo } from '../../git/repo.ts';
import { pin } from '../../git/snapshots/objects.ts';
import type { Placement } from '../../model/isolation.ts';
import type { JobSpec } from '../../model/job.ts';
import type { Rebase } from '../../model/records.ts';
import { openSource } from '../../plans/formats.ts';
import { type JobState, workBeforeRebase } from '../../state/job-state.ts';
import { relativePath } from '../../system/files.ts';
import { unique } from '../../system/text.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { planFiles, recordGuarded } from '../guards/plan/guarded-files.ts';
import type { Job } from '../job.ts';
import { acquireWorkspace, poolOf, readCheckout } from '../pool.ts';
import type { Run } from '../run.ts';
import { pinBase } from '../user-work/edits.ts';
import { writeChanges } from '../write-changes.ts';

export interface Placed {
  workspace: Workspace;
  placement: Placement;
  /** It was filled just now. */
  isNew: boolean;
}

/** Gives an isolated job its workspace: the one that it had, or else one that holds the checkout as it is now. */
export async function placeJob(host: Run, spec: JobSpec, open?: JobState): Promise<Placed> {
  const pool = poolOf(host);
  // What a unit builds in a folder with a build's name is source in the checkout too.
  host.tree.sources = unique([...(host.tree.sources ?? []), ...spec.sources]);
  const kept = open?.placement && (await pool.reopen(open.placement.root));
  if (kept && open.placement) return { workspace: kept, placement: open.placement, isNew: false };
  const from = await pool.inCheckout(async () => {
    const state = open?.placement?.from ?? (await readCheckout(host));
    // Jobs that start together pin the same ref, and git refuses that while it is locked.
    await pin(host.tree.repo as Repo, { [`${host.id}/checkout/${state.tree}`]: state.tree });
    return state;
  });
  const workspace = await acquireWorkspace(host, from);
  copyIgnoredPlan(host, workspace, spec);
  return { workspace, placement: { root: workspace.tree.root, from, sources: spec.sources }, isNew: true };
}

/** For a job whose workspace was deleted: writes its last snapshot into the new one. */
export async function restoreLostWork(run: Run, job: JobState): Promise<void> {
  await writeChanges(run, job.base.start, job.remote?.tree ?? job.tree);
}

/** Moves a job that was sent back, or resumed, onto the later checkout. Safe to repeat. */
export async function rebaseJob({ run, state, spec, source, checkout }: Job): Promise<void> {
  const { onto, tree } = state.rebase as Rebase;
  const pool = poolOf(checkout as Run);
  // The user may have edited the workspace in the merge queue, while a question waited or while the run was stopped.
  await pool.refill(run, onto, workBeforeRebase(state));
  copyIgnoredPlan(checkout as Run, run, spec);
  const { base } = await run.tree.openBase();
  await pinBase(run, `${state.id}/${base.start}`, base);
  const guarded = recordGuarded(run, source, spec.records);
  await writeChanges(run, onto.tree, tree);
  // A manifest may hold conflict markers. The implementer then installs once it has resolved them.
  if (!run.workers) await pool.install(run);
  run.emit({ type: 'wave.moved', base, guarded });
}

/** A plan that git ignores is in no snapshot, and the implementer must be able to read it. */
function copyIgnoredPlan(checkout: Run, { tree }: Workspace, { plan }: JobSpec): void {
  const { root } = checkout.tree;
  for (const file of planFiles(openSource(plan, root))) {
    const copy = join(tree.root, relativePath(root, file));
    if (existsSync(file) && !existsSync(copy)) cpSync(file, copy);
  }
}
