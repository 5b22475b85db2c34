import type { Repo } from '../../../git/repo.ts';
import { mergeTrees } from '../../../git/snapshots/merge-trees.ts';
import { readObjects } from '../../../git/snapshots/objects.ts';
import type { Placement } from '../../../model/isolation.ts';
import type { CheckoutState } from '../../../model/records.ts';
import { unique } from '../../../system/text.ts';
import { InstallFailed } from '../../../workspace/pool/dependencies.ts';
import { checkTree } from '../../executors/check-tree.ts';
import { excludedPaths } from '../../guarded-paths.ts';
import { changedFiles } from '../../job/merge-work.ts';
import type { Job } from '../../job.ts';
import type { Run } from '../../run.ts';
import { forJob, Halt } from '../../run.ts';

/**
 * Pauses if the user broke one of these checks: the checkout fails it without the job's work, and passes it without the
 * user's edits. No agent is sent to mend that.
 */
export async function pauseIfUserBroke(checkout: Run, job: Job, now: CheckoutState, commands: string[]): Promise<void> {
  const failing = async (tree: string, some: string[]): Promise<string[]> => {
    if (some.length === 0) return [];
    const check = { commands: some, folder: `checkout-${tree.slice(0, 8)}` };
    const { checks } = await checkTree(forJob(checkout, job.state.id), { tree, head: now.head }, check);
    return checks.flatMap(({ ok, command }) => (ok ? [] : command));
  };
  const pauseFor = (detail: string | undefined): void => {
    const units = [...job.state.units.keys()];
    if (detail) throw new Halt({ kind: 'landing-blocked', units, why: 'red', detail, paths: [] });
  };

  const passed = lastPassed(checkout, job);
  const unedited = await uneditedTrees(checkout, job, now);
  const suspects = commands.filter((command) => unedited.length > 0 || passed.includes(command));
  const red = await failing(now.tree, suspects);
  pauseFor(red.find((command) => passed.includes(command)));
  for (const tree of unedited) {
    const stillRed = await failing(tree, red).catch((error: unknown) => {
      // A tree that cannot be installed shows nothing.
      if (error instanceof InstallFailed) return red;
      throw error;
    });
    pauseFor(red.find((command) => !stillRed.includes(command)));
  }
}

/** The files that the user has changed since the job's workspace was filled. */
export async function editedByUser(checkout: Run, job: Job, now: CheckoutState): Promise<string[]> {
  const { from } = job.state.placement as Placement;
  return changedFiles(job, await withLandings(checkout, from), now.tree);
}

/** The checks that the checkout passed as phase-run last left it. This covers edits that no tree holds, as to an env file. */
function lastPassed({ id, state: { landings, baseline } }: Run, job: Job): string[] {
  const hasLanded = landings.length > (job.state.placement as Placement).from.landings;
  // Between an earlier run's landing and this job's start, the user may have reverted it.
  const last = hasLanded || landings.at(-1)?.run === id ? landings.at(-1) : undefined;
  return [...(last?.checks ?? []), ...(hasLanded ? [] : baseline.flatMap(({ ok, command }) => (ok ? command : [])))];
}

/** The checkout without the user's edits since the job began, and without those since the run's first landed job did. */
async function uneditedTrees(checkout: Run, job: Job, now: CheckoutState): Promise<string[]> {
  const starts = [job.state.placement?.from, checkout.state.landings.find(({ run }) => run === checkout.id)?.from];
  const trees: string[] = [];
  for (const start of starts.filter((one) => one !== undefined)) {
    const tree = await withLandings(checkout, start);
    trees.push(await job.run.tree.overlay(tree, now.tree, excludedPaths(job.run, job.state)));
  }
  return unique(trees).filter((tree) => tree !== now.tree);
}

/** An earlier checkout, with all that has landed since and nothing else. */
async function withLandings({ tree, state }: Run, start: CheckoutState): Promise<string> {
  const repo = tree.repo as Repo;
  let result = start.tree;
  for (const { change } of state.landings.slice(start.landings)) {
    // The trees of an old landing may have been pruned.
    if (!change || !(await readObjects(repo, [change.before, change.after])).every(Boolean)) continue;
    const merged = await mergeTrees(repo, change.before, result, change.after);
    result = await tree.overlay(merged.tree, change.after, merged.conflicts);
  }
  return result;
}
