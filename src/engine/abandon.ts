import type { Ending } from '../journal/endings.ts';
import type { PlanSource } from '../plans/unit.ts';
import { recoverPlan } from './open.ts';
import type { Run } from './run.ts';
import type { WaveState } from './wave-state.ts';

/** Closes the open wave with nothing ticked. Its changes stay in the tree, as the user's own. */
export async function abandonKeeping(run: Run, wave: WaveState, source: PlanSource): Promise<Ending> {
  recoverPlan(run, source);
  // Nothing is removed, so a tree that cannot be captured is no reason to refuse.
  const { tree } = await run.tree.snapshot(wave.base).catch(() => ({ tree: wave.suspended ?? wave.base.start }));
  await run.tree.pin({ [`${wave.id}/last`]: tree }).catch(() => {});
  run.emit({ type: 'wave.closed', outcome: 'abandoned', tree });
  return { kind: 'abandoned', units: [...wave.units.keys()] };
}
