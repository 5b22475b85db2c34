import type { BudgetStop } from '../../model/endings.ts';
import type { Budget } from '../../model/records.ts';
import { Halt, type Run } from '../run.ts';

/** Less than this buys no useful call. */
const MIN_FREE_USD = 0.01;

/** The first budget that is used up, if any. */
function usedUp(budget: Budget, spent: Required<Budget>): BudgetStop | null {
  for (const measure of ['costUsd', 'tokens', 'ms'] as const) {
    const limit = budget[measure];
    if (limit !== undefined && spent[measure] >= limit) return { measure, limit, spent: spent[measure] };
  }
  return null;
}

function spentBy({ state, clock }: Run): Required<Budget> {
  return { ...state.spent, ms: clock.now() - state.startedAt };
}

/** The pause for a budget that is used up, if one is. */
export function budgetStop(run: Run): Halt | null {
  const stop = usedUp(run.settings.budget, spentBy(run));
  return stop && new Halt({ kind: 'budget', ...stop });
}

export function checkBudget(run: Run): void {
  const stop = budgetStop(run);
  if (stop) throw stop;
}

/**
 * Makes one of `calls` calls that run at once, unless a budget is used up. Its cost limit is an equal share of what is
 * neither spent nor given to a call under way. While those hold all that is left, it waits for one of them.
 */
export async function withinBudget<T>(run: Run, calls: number, call: (maxCostUsd?: number) => Promise<T>): Promise<T> {
  const { costShares, settings } = run;
  for (;;) {
    checkBudget(run);
    if (settings.budget.costUsd === undefined) return call();
    const given = [...costShares.values()].reduce((sum, usd) => sum + usd, 0);
    const free = settings.budget.costUsd - run.state.spent.costUsd - given;
    if (costShares.size > 0 && free < MIN_FREE_USD) {
      await Promise.race(costShares.keys()).catch(() => {});
      continue;
    }
    const share = free / Math.max(1, Math.max(calls, run.jobsRunning?.() ?? 1) - costShares.size);
    const made: Promise<T> = call(share).finally(() => costShares.delete(made));
    costShares.set(made, share);
    return made;
  }
}
