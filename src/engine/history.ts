import type { EventOf } from '../journal/events.ts';
import type { PlanRef } from '../journal/payloads.ts';
import type { Base, GateResult } from '../journal/records.ts';
import type { Mark } from '../plans/unit.ts';
import type { WaveState } from './wave-state.ts';

/** What `diff` and `undo` need to know of a wave. */
export interface PastWave {
  id: string;
  plan: PlanRef;
  outcome: EventOf<'wave.closed'>['outcome'] | 'open' | 'undone';
  base: Pick<Base, 'tree' | 'start'>;
  tree: string;
  followed?: WaveState['followed'];
  /** Each unit's id, and the paths that its agent was seen to write. */
  units: Map<string, string[]>;
  titles?: Map<string, string | undefined>;
  /** The absolute paths of the plan and the settings. */
  guarded: string[];
  /** The statuses that its ticks replaced. */
  replaced: Mark[];
  commits?: GateResult['commits'];
}

export function pastWave(wave: WaveState, outcome: PastWave['outcome'], tree: string): PastWave {
  return {
    id: wave.id,
    plan: wave.plan,
    outcome,
    base: { tree: wave.base.tree, start: wave.base.start },
    tree: wave.parking?.tree ?? tree,
    followed: wave.followed,
    units: new Map([...wave.units].map(([id, unit]) => [id, unit.wrote])),
    titles: new Map([...wave.units].map(([id, unit]) => [id, unit.title])),
    guarded: Object.keys(wave.guarded),
    replaced: wave.sync?.replaced ?? [],
    commits: [...wave.gates.values()].findLast(({ result }) => result?.commits)?.result?.commits,
  };
}
