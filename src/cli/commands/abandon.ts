import { abandonKeeping } from '../../engine/abandon.ts';
import { UserError } from '../../system/errors.ts';
import { sourceFor } from '../../workflows/sources.ts';
import type { SharedFlags } from '../flags.ts';
import { session } from '../session.ts';

export function abandon(flags: SharedFlags): Promise<number> {
  return session(flags, {
    workflow: 'phase',
    preflight: nothingOpen,
    async work(run) {
      const wave = run.state.wave ?? nothingOpen();
      return abandonKeeping(run, wave, sourceFor(wave.plan.path, run.tree.root));
    },
  });
}

function nothingOpen(): never {
  throw new UserError('usage', { message: 'No wave is open in this tree, so there is nothing to abandon.' });
}
