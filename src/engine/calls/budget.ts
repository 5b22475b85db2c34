import type { BudgetStop } from '../../model/endings.ts';
import type { Budget, Role } from '../../model/records.ts';
import type { Unit } from '../../model/unit.ts';
import { UserError } from '../../system/errors.ts';
import { type Agent, Halt, type Run } from '../run.ts';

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

/** Throws unless every agent that these roles may call exists and reports what the cost budget needs. */
export function checkAgents(run: Pick<Run, 'agentsFor' | 'settings'>, roles: Role[], units: Unit[] = []): void {
  const silent = agentsOf(run, roles, units).find(({ adapter }) => !adapter.reportsCost);
  if (!silent || run.settings.budget.costUsd === undefined) return;
  throw new UserError('usage', {
    message: `A cost budget cannot be kept, because the agent "${silent.adapter.name}" reports no cost.`,
    hint: `Use ${silent.adapter.reportsTokens === false ? '--max-time (--max-tokens cannot count it either)' : '--max-tokens or --max-time'} instead of --max-cost (or budget.cost in phase-run.yaml).`,
  });
}

function agentsOf(run: Pick<Run, 'agentsFor'>, roles: Role[], units: Unit[]): Agent[] {
  const named = units.flatMap(({ implementer }) => (implementer ? run.agentsFor('implement', implementer) : []));
  return [...roles.flatMap((role) => run.agentsFor(role)), ...named];
}

/** `checkAgents`, plus a warning for each agent that reports no tokens when there is a token budget. */
export function prepareAgents(run: Run, roles: Role[], units: Unit[] = []): void {
  checkAgents(run, roles, units);
  if (run.settings.budget.tokens === undefined) return;
  const silent = agentsOf(run, roles, units).filter(({ adapter }) => adapter.reportsTokens === false);
  for (const agent of new Set(silent.map(({ adapter }) => adapter.name)))
    run.emit({ type: 'notice', notice: { kind: 'tokens-unknown', agent } });
}
