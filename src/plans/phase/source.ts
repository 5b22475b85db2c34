import { resolve } from 'node:path';
import { readPlanBytes, writePlanBytes } from '../document.ts';
import type { PlanSource } from '../source.ts';
import { applyMarks } from './mark.ts';
import { readPhase } from './read.ts';
import { reconcilePhase } from './reconcile.ts';

export function phaseSource(path: string): PlanSource {
  const file = resolve(path);
  return {
    path: file,
    read: () => readPhase(readPlanBytes(file), file).plan,
    mark(marks) {
      const { bytes, changed } = applyMarks(readPhase(readPlanBytes(file), file), marks);
      if (changed > 0) writePlanBytes(file, bytes);
      return changed;
    },
    reconcile: (recorded, current, ownUnits) => reconcilePhase(file, recorded, current, ownUnits),
  };
}
