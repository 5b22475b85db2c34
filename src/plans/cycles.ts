import type { Unit } from '../model/unit.ts';

/** Dependency cycles, each as the ids along it with the first repeated at the end. No unit is named in two. */
export function findCycles(units: Pick<Unit, 'id' | 'dependsOn'>[]): string[][] {
  const needs = new Map(units.map((unit) => [unit.id, unit.dependsOn]));
  const cycles: string[][] = [];
  const finished = new Set<string>();
  const named = new Set<string>();
  const path: string[] = [];
  const onPath = new Set<string>();
  const visit = (id: string): void => {
    if (onPath.has(id)) {
      if (named.has(id)) return;
      const cycle = path.slice(path.indexOf(id));
      if (cycle.some((member) => named.has(member))) return;
      for (const member of cycle) named.add(member);
      cycles.push([...cycle, id]);
      return;
    }
    path.push(id);
    onPath.add(id);
    for (const next of needs.get(id) ?? []) if (!finished.has(next)) visit(next);
    path.pop();
    onPath.delete(id);
    finished.add(id);
  };
  for (const unit of units) if (!finished.has(unit.id)) visit(unit.id);
  return cycles;
}
