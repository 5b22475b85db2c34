import type { Base } from '../journal/records.ts';
import type { Plan, Unit } from '../plans/unit.ts';
import { installIfStale } from './dependencies.ts';
import { openWave, resumeWave } from './open.ts';
import type { Wave, WavePolicy } from './policy.ts';
import type { Run } from './run.ts';
import { refuseDirtyBeside, refuseDirtyButPlan } from './tidy.ts';
import { restartIfWorkIsGone } from './worked.ts';

/** What a new wave is made of. Without a `base`, the tree as it stands is taken. */
interface Opening {
  units: Unit[];
  base?: Base;
}

interface Choice<T> {
  /** Called only when no wave is resumed, so it may ask, check and refuse. Null opens none. */
  next(): T | Promise<T>;
  /** The wave is to be committed, so a resumed one may have no uncommitted change beside its own. */
  commits?: boolean;
}

/** The wave of this plan that an earlier run left open, else a new one. */
export function takeUpWave(run: Run, policy: WavePolicy, plan: Plan, choice: Choice<Opening>): Promise<Wave>;
export function takeUpWave(
  run: Run,
  policy: WavePolicy,
  plan: Plan,
  choice: Choice<Opening | null>,
): Promise<Wave | null>;
export async function takeUpWave(
  run: Run,
  policy: WavePolicy,
  plan: Plan,
  choice: Choice<Opening | null>,
): Promise<Wave | null> {
  const open = run.state.wave;
  const isOurs = open?.plan.path === policy.ref.path;
  const resumed = isOurs ? await resumeWave(run, policy, plan, open) : null;
  if (resumed && choice.commits) await refuseDirtyBeside(resumed);
  if (resumed) {
    await restartIfWorkIsGone(resumed);
    return resumed;
  }
  // The user closed its units by hand, so no wave will commit what it left.
  if (isOurs && choice.commits) await refuseDirtyButPlan(run, plan.path);
  await installIfStale(run);
  const opening = await choice.next();
  return opening && openWave(run, policy, plan, opening.units, opening.base);
}
