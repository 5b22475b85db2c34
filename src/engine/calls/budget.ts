import type { BudgetStop } from '../../model/endings.ts';
import type { Budget, Role } from '../../model/records.ts';
import { UserError } from '../../system/errors.ts';
import { Halt, type Run } from '../run.ts';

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

/** Pauses the run if a budget is used up. */
export function checkBudget(run: Run): void {
  const stop = usedUp(run.settings.budget, spentBy(run));
  if (stop) throw new Halt({ kind: 'budget', ...stop });
}

/** The cost limit for each of `calls` calls that run at once: an equal share of what is left. */
export function costShare(run: Run, calls: number): number | undefined {
  const { costUsd } = run.settings.budget;
  return costUsd === undefined
    ? undefined
    : (costUsd - run.state.spent.costUsd) / Math.max(calls, run.jobsRunning?.() ?? 1);
}

/** Throws unless every agent that these roles may call exists and reports what the cost budget needs. */
export function checkAgents(run: Pick<Run, 'agentsFor' | 'settings'>, roles: Role[]): void {
  const silent = roles.flatMap((role) => run.agentsFor(role)).find(({ adapter }) => !adapter.reportsCost);
  if (!silent || run.settings.budget.costUsd === undefined) return;
  throw new UserError('usage', {
    message: `A cost budget cannot be kept, because the agent "${silent.adapter.name}" reports no cost.`,
    hint: `Use ${silent.adapter.reportsTokens === false ? '--max-time (--max-tokens cannot count it either)' : '--max-tokens or --max-time'} instead of --max-cost (or budget.cost in phase-run.yaml).`,
  });
}

/** `checkAgents`, plus a warning for each agent that reports no tokens when there is a token budget. */
export function prepareAgents(run: Run, roles: Role[]): void {
  checkAgents(run, roles);
  if (run.settings.budget.tokens === undefined) return;
  const silent = roles.flatMap((role) => run.agentsFor(role)).filter(({ adapter }) => adapter.reportsTokens === false);
  for (const agent of new Set(silent.map(({ adapter }) => adapter.name)))
    run.emit({ type: 'notice', notice: { kind: 'tokens-unknown', agent } });
}
