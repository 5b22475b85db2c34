// Giving up landings that have begun to change the checkout, and were paused or killed before their commit.

import { isOnBranch } from '../../../git/history/log.ts';
import type { Repo } from '../../../git/repo.ts';
import { mergeTrees } from '../../../git/snapshots/merge-trees.ts';
import { openSource } from '../../../plans/formats.ts';
import { isolatedJobs } from '../../../state/state.ts';
import { UserError } from '../../../system/errors.ts';
import type { Run } from '../../run.ts';
import { untick } from '../undo.ts';
import type { Landed } from './finish.ts';

/** False if a landing has made its commit, or was killed while it closed a task. Those can only be finished. */
export async function canCancelLandings(checkout: Run): Promise<boolean> {
  for (const { landing } of openLandings(checkout)) {
    if (landing.commits && (await isOnBranch(checkout.tree.repo as Repo, landing.commits.to))) return false;
    if (landing.record === 'close' && landing.written && !landing.closed) return false;
  }
  return true;
}

/** The tree `now` with the tasks that the landings closed open again, and unless `keepsFiles`, without their files. */
export async function withoutLandings(checkout: Run, now: string, keepsFiles: boolean): Promise<string> {
  let tree = now;
  for (const { landing, units } of openLandings(checkout)) {
    const { before, after, written = after, closed } = landing;
    const steps = [
      ...(closed ? [{ from: closed, to: written }] : []),
      ...(keepsFiles ? [] : [{ from: after, to: before }]),
    ];
    for (const { from, to } of steps) {
      const merged = await mergeTrees(checkout.tree.repo as Repo, from, tree, to);
      if (merged.conflicts.length > 0)
        throw new UserError('tree', {
          message: `What ${[...units.keys()].join(', ')} wrote into your checkout has since been edited, in ${merged.conflicts.join(', ')}. Nothing was changed.`,
          hint: `Set those edits aside${from === after ? ', or add --keep to leave the files as they are' : ''}.`,
        });
      tree = merged.tree;
    }
  }
  return tree;
}

/** Takes back the landings' ticks. Their jobs are then open like any other. */
export async function cancelLandings(checkout: Run): Promise<void> {
  for (const { id, landing } of openLandings(checkout)) {
    const source = openSource(landing.plan, checkout.tree.root);
    if (landing.written) await untick(checkout.tree.repo as Repo, landing.before, landing.replaced, source);
    checkout.emit({ type: 'landing.cancelled', job: id });
  }
}

/** The newest first. */
function openLandings({ state }: Run): Landed[] {
  const place = ({ id, landing }: Landed): number => landing.batch.indexOf(id);
  return isolatedJobs(state)
    .filter((job): job is Landed => job.landing !== undefined)
    .sort((a, b) => b.landing.ts.localeCompare(a.landing.ts) || place(b) - place(a));
}
