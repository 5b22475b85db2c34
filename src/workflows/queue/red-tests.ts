import type { RedTest } from '../../model/plan-reports.ts';
import { type Plan, unitState } from '../../model/unit.ts';
import type { State } from '../../state/state.ts';

/** The tests that this list's test-first tasks added, and that have yet to pass. */
export function redTestsIn({ redTests, baseTests }: State, plan: Plan): RedTest[] {
  const open = plan.units.filter((unit) => unitState(unit) === 'open');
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
