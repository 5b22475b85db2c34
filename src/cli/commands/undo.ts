import type { PastWave } from '../../engine/history.ts';
import { refuseIfOpen } from '../../engine/open.ts';
import { undoWave } from '../../engine/undo.ts';
import { UserError } from '../../system/errors.ts';
import { sourceFor } from '../../workflows/sources.ts';
import type { SharedFlags } from '../flags.ts';
import { session } from '../session.ts';

export function undo(flags: SharedFlags): Promise<number> {
  return session(flags, {
    workflow: 'phase',
    preflight: nothingToUndo,
    async work(run) {
      refuseIfOpen(run);
      if (!run.tree.repo)
        throw new UserError('usage', { message: 'Outside git there are no snapshots to go back to.' });
      const wave = run.state.past.findLast(canBeUndone) ?? nothingToUndo();
      return undoWave(run, wave, sourceFor(wave.plan.path, run.tree.root));
    },
  });
}

/** All of a feature's work is in its commits, and an evaluation alone makes none. */
function canBeUndone({ outcome, plan, commits }: PastWave): boolean {
  return outcome === 'passed' && (plan.format !== 'feature' || commits?.from !== commits?.to);
}

function nothingToUndo(): never {
  throw new UserError('usage', { message: 'No wave has passed in this tree, so there is nothing to undo.' });
}
