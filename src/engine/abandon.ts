import type { Ending } from '../journal/endings.ts';
import type { PlanSource } from '../plans/unit.ts';
import { recoverPlan, wasKilled } from './guard-wave.ts';
import { resumeWave } from './open.ts';
import { beginParking, finishParking } from './park.ts';
import type { ParkRule, WavePolicy } from './policy.ts';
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

/** Parks the open wave on a branch. Edits that the user has made since it stopped stay in the tree. */
export async function abandonParking(run: Run, open: WaveState, source: PlanSource, rule: ParkRule): Promise<Ending> {
  recoverPlan(run, source);
  const units = [...open.units.keys()];
  const policy: WavePolicy = {
    workflow: open.workflow,
    source,
    ref: open.plan,
    gates: () => [],
    decide: () => 'escalate',
  };
  const wave = await resumeWave(run, policy, source.read(), open);
  if (!wave) return { kind: 'abandoned', units };
  // A killed run may have been parking a part of the wave. That is finished first.
  for (;;) {
    if (!open.parking) await beginParking(wave, rule, [...open.units.keys()], { kind: 'user' });
    const intent = open.parking as NonNullable<WaveState['parking']>;
    if (await finishParking(wave, intent))
      return { kind: 'abandoned', units, parked: intent.parked, queue: rule.ownsTree };
  }
}
