import type { EventOf } from '../../journal/events.ts';
import type { Parked } from '../../journal/records.ts';
import type { Records } from './runs.ts';

export interface ParkedWork {
  tree: Records;
  plan: string;
  queue: boolean;
  parked: Parked;
}

/** What a tree's runs have parked, as long as its branch is there and no later wave has built it. */
export function parkedWork(tree: Records, branches: Map<string, string>): ParkedWork[] {
  const found = new Map<string, ParkedWork & { left: Set<string> }>();
  let wave: EventOf<'wave.opened'> | undefined;
  let units = new Set<string>();
  for (const entry of tree.entries) {
    if (entry.type === 'wave.opened') wave = entry;
    if (entry.type === 'wave.opened' || entry.type === 'wave.resumed') units = new Set(Object.keys(entry.units));
    if (entry.type === 'park.finished' && wave) {
      const { parked } = entry;
      const left = new Set(Object.keys(parked.units));
      found.set(parked.branch, { tree, plan: wave.plan.path, queue: wave.workflow === 'queue', parked, left });
      for (const id of left) units.delete(id);
    }
    if (entry.type !== 'wave.closed' || entry.outcome !== 'passed') continue;
    for (const { plan, left } of found.values()) if (plan === wave?.plan.path) for (const id of units) left.delete(id);
  }
  return [...found.values()].filter(({ parked, left }) => left.size > 0 && branches.has(parked.branch));
}
