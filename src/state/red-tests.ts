import type { Entry } from '../model/events.ts';
import type { RedTest } from '../model/plan-reports.ts';
import { needsPerson, type Parked } from '../model/records.ts';
import { type BaseTests, coversTest } from '../model/tests.ts';
import { type Plan, type Unit, unitState } from '../model/unit.ts';
import type { JobState } from './job-state.ts';

/** The tests that test-first tasks left red, and that have not passed since, by id. */
export type RedTests = Map<string, { plan: string; unit: string; phase?: string }>;

/** `runs` are the checkout's test runs that this entry brought. `job` is the entry's, if it was open. */
export function applyToRedTests(
  red: RedTests,
  entry: Entry,
  job: JobState | undefined,
  runs: BaseTests[string][],
): void {
  if (entry.type === 'wave.closed' && entry.outcome === 'passed' && job) {
    const left = job.gates.get('verify')?.result?.redTests;
    if (left) for (const id of left.ids) red.set(id, { plan: job.plan.path, unit: left.unit, phase: left.phase });
  }
  for (const { mended = [], failed } of runs) {
    for (const id of mended) {
      const origin = red.get(id);
      red.delete(id);
      // A file that now loads is followed by those of its tests that fail.
      if (origin) for (const test of failed) if (coversTest(id, test)) red.set(test, origin);
    }
  }
  // No later work can make a test pass that is gone, so it is reported once.
  if (entry.type === 'queue.reported')
    for (const { test, status, due } of entry.report.redTests ?? []) if (due && status === 'gone') red.delete(test);
}

interface TestHistory {
  redTests: RedTests;
  baseTests: BaseTests;
  plans: Map<string, { parked: Map<string, Parked> }>;
}

/** The tests that this list's test-first tasks added, and that have yet to pass. */
export function redTestsIn({ redTests, baseTests, plans }: TestHistory, plan: Plan): RedTest[] {
  // No run takes up a MANUAL task again, so it does not keep its phase open.
  const isManual = ({ id, digest }: Unit): boolean => {
    const parked = plans.get(plan.path)?.parked.get(id);
    return parked?.units[id] === digest && needsPerson(parked.cause) === 'manual';
  };
  const open = plan.units.filter((unit) => unitState(unit) === 'open' && !isManual(unit));
  const runs = Object.values(baseTests);
  return [...redTests]
    .filter(([, origin]) => origin.plan === plan.path)
    .map(([test, { unit, phase }]) => ({
      test,
      unit,
      status:
        runs.length === 0 || runs.some(({ failed, incomplete }) => incomplete || failed.includes(test))
          ? 'red'
          : 'gone',
      due: !open.some((task) => phase === undefined || task.phase === phase),
    }));
}
