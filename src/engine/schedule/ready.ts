import type { Unit } from '../../model/unit.ts';
import { unitModules } from '../../model/unit.ts';
import { isManifest, isSchema, modulesOverlap } from '../../plans/modules.ts';

/**
 * The units to start now under --isolate, the longest remaining chain first. `open` are the units that are left to
 * build, in the plan's order and with the `running` ones among them. A dependency on any other unit counts as met.
 */
export function readyUnits(open: Unit[], running: Unit[], slots: number): Unit[] {
  const ids = new Set(open.map(({ id }) => id));
  const isFree = (unit: Unit): boolean =>
    !running.some(({ id }) => id === unit.id) && !unit.dependsOn.some((id) => ids.has(id));
  const ready = open.filter((unit, at) => isFree(unit) && (!unit.followsPrevious || at === 0));
  // An earlier unit needs a later one that only follows it by default. What was declared wins.
  if (ready.length + running.length === 0) ready.push(...open.filter(isFree).slice(0, 1));
  const chains = chainLengths(open);
  const chosen: Unit[] = [];
  for (const unit of ready.toSorted((a, b) => (chains.get(b.id) ?? 0) - (chains.get(a.id) ?? 0))) {
    const busy = [...running, ...chosen];
    if (busy.length < slots && !busy.some((other) => collide(unit, other))) chosen.push(unit);
  }
  return chosen;
}

/** For each unit, the most units in a row that wait for it, itself included. */
function chainLengths(open: Unit[]): Map<string, number> {
  const lengths = new Map(open.map(({ id }) => [id, 1]));
  for (const unit of open.toReversed()) {
    for (const id of unit.dependsOn)
      if (lengths.has(id)) lengths.set(id, Math.max(lengths.get(id) ?? 1, (lengths.get(unit.id) ?? 1) + 1));
  }
  return lengths;
}

function collide(a: Unit, b: Unit): boolean {
  const [ours, theirs] = [unitModules(a), unitModules(b)];
  if (ours.some(isSchema) && theirs.some(isSchema)) return true;
  return ours.some((path) => !isManifest(path) && theirs.some((other) => modulesOverlap(path, other)));
}
