import { refuseIfOpen, undoJob } from '../../engine/index.ts';
import { sourceFor } from '../../plans/formats.ts';
import { ACCEPTANCE } from '../../plans/steps/step-plan.ts';
import type { PastJob } from '../../state/history.ts';
import { UserError } from '../../system/errors.ts';
import type { SharedFlags } from '../flags.ts';
import { session } from '../session.ts';

export function undo(flags: SharedFlags): Promise<number> {
  return session(flags, {
    workflow: 'phase',
    preflight: nothingToUndo,
    finishesUndo: true,
    async work(run) {
      refuseIfOpen(run);
      if (!run.tree.repo)
        throw new UserError('usage', { message: 'Outside git there are no snapshots to go back to.' });
      const wave = run.state.past.findLast(canBeUndone) ?? nothingToUndo();
      return undoJob(run, wave, sourceFor(wave.plan.path, run.tree.root));
    },
  });
}

/** A wave that only judged has nothing to take back: a feature's with no commit, or a step plan's acceptance. */
function canBeUndone({ outcome, plan, commits, units }: PastJob): boolean {
  if (plan.format === 'steps' && units.has(ACCEPTANCE)) return false;
  return outcome === 'passed' && (plan.format !== 'feature' || commits?.from !== commits?.to);
}

function nothingToUndo(): never {
  throw new UserError('usage', { message: 'No wave has passed in this tree, so there is nothing to undo.' });
}
