import type { Ending } from '../journal/endings.ts';
import type { PlanSource } from '../plans/unit.ts';
import { recoverPlan, wasKilled } from './open.ts';
import type { Run } from './run.ts';
import type { WaveState } from './wave-state.ts';
import { snapshotUnwiped } from './wipes.ts';

/** Closes the open wave with nothing ticked. Its changes stay in the tree, as the user's own. */
export async function abandonKeeping(run: Run, wave: WaveState, source: PlanSource): Promise<Ending> {
  recoverPlan(run, source);
  const snapshot = wasKilled(wave)
    ? snapshotUnwiped(
        run,
        wave,
        source.read().units.filter(({ id }) => wave.units.has(id)),
      )
    : run.tree.snapshot(wave.base);
  // Nothing is removed, so a tree that cannot be captured is no reason to refuse.
  const { tree } = await snapshot.catch(() => ({ tree: wave.suspended?.tree ?? wave.base.start }));
  await run.tree.pin({ [`${wave.id}/last`]: tree }).catch(() => {});
  run.emit({ type: 'wave.closed', outcome: 'abandoned', tree });
  return { kind: 'abandoned', units: [...wave.units.keys()] };
}
