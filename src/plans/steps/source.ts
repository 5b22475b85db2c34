import { resolve } from 'node:path';
import { readPlanBytes, writePlanBytes } from '../document.ts';
import type { PlanSource } from '../source.ts';
import { readStepFile, type StepFile } from './read.ts';
import { reconcileSteps } from './reconcile.ts';
import type { Finalizing, StepPlan } from './step-plan.ts';
import { planOf } from './units.ts';
import { applyFinalizing, applyMarks, applyReopening } from './write.ts';

export interface StepSource extends Required<Pick<PlanSource, 'reconcile'>>, Omit<PlanSource, 'reconcile'> {
  /** Writes all of it or none; throws a UserError. */
  finalize(finalizing: Finalizing): void;
  /** Reads the file afresh. */
  model(): StepPlan;
}

export function stepSource(path: string, options: { appDir?: string } = {}): StepSource {
  const file = resolve(path);
  const open = (): StepFile => readStepFile(readPlanBytes(file), file);
  const save = (before: StepFile, bytes: Buffer): void => {
    if (!bytes.equals(before.document.bytes)) writePlanBytes(file, bytes);
  };
  return {
    path: file,
    options: { appDir: options.appDir },
    read: () => planOf(open(), options.appDir),
    model: () => open().model,
    mark(marks, decisions = []) {
      const before = open();
      const { bytes, changed } = applyMarks(before, marks, decisions);
      save(before, bytes);
      return changed;
    },
    finalize(finalizing) {
      const before = open();
      save(before, applyFinalizing(before, finalizing));
    },
    reopen() {
      const before = open();
      save(before, applyReopening(before));
    },
    reconcile: (recorded, current, ownUnits) => reconcileSteps(file, recorded, current, ownUnits),
  };
}
