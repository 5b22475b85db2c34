import { type Tally, tally, tallyByRole, tallyByUnit } from '../usage.ts';
import type { RunView, Spending, UnitView } from './types.ts';

/** A live page is drawn twice a second, and a call begins or ends far less often. */
export function spendingOf(runView: RunView): Spending {
  runView.spending ??= { total: tally(runView.summary.calls), roles: tallyByRole(runView.summary.calls) };
  return runView.spending;
}

/** A unit's share of its calls. Undefined when it has had none. */
export function usedBy({ id, calls }: UnitView): Tally | undefined {
  return new Map(tallyByUnit(calls)).get(id);
}
