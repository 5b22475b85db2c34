import type { GateResult } from '../../model/records.ts';
import { type Unit, unitState } from '../../model/unit.ts';

export type Tier = NonNullable<GateResult['browser']>['tier'];

/** How much the tester covers. `plan` is every unit in order, and `tested` the wave's UI units. */
export function tierOf(plan: Unit[], tested: Unit[], facts: { isRetry: boolean; addsFiles: boolean }): Tier {
  if (facts.isRetry) return 'regression';
  const routes = tested.flatMap((unit) => unit.ui.routes);
  const others = plan.filter((unit) => unit.ui.enabled && !tested.includes(unit));
  const isCovered = (by: Unit[]): boolean => routes.every((route) => by.some((unit) => unit.ui.routes.includes(route)));
  const later = others.filter(
    (unit) => unitState(unit) === 'open' && tested.every((one) => plan.indexOf(one) < plan.indexOf(unit)),
  );
  if (routes.length > 0 && isCovered(later)) return 'light';
  return !facts.addsFiles && isCovered(others.filter((unit) => unitState(unit) !== 'open')) ? 'light' : 'full';
}

export function routesOf(unit: Unit): string[] {
  return unit.ui.routes.length > 0 ? unit.ui.routes : ['/'];
}

export function viewportsOf(units: Unit[]): number[] {
  const widths = units.flatMap((unit) => (unit.ui.viewports.length > 0 ? unit.ui.viewports : [375, 1280]));
  return [...new Set(widths)].sort((a, b) => a - b);
}
