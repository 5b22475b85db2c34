import type { RunSummary } from '../../state/run-summary.ts';
import { oneLine } from '../../system/text.ts';
import { compact, duration, money, table } from '../format.ts';
import { type Amount, type Tally, tally, tallyByRole, tallyByUnit } from '../usage.ts';
import { usagePassage } from '../wording/usage.ts';

export interface UsageTables {
  head: string;
  /** Each starts with its row of headings. */
  tables: string[][][];
  notes: string[];
}

const COLUMNS = ['calls', 'time', 'in', 'cached', 'out', 'cost'];

/** Time, tokens and cost by role, by unit and, for a run of several, by phase. `until` is when the run was last heard of. */
export function usageTables(summary: RunSummary, until: string): UsageTables {
  const { calls, plans } = summary;
  const { head, body } = usagePassage({ ...summary, endedAt: until });
  if (calls.length === 0) return { head, tables: [], notes: body };
  const roles: [string, Tally][] = tallyByRole(calls);
  if (roles.length > 1) roles.push(['total', tally(calls)]);
  const phases = plans.map((plan): [string, Tally] => [String(plan.plan.phase ?? plan.plan.title), tally(plan.calls)]);
  const groups = Object.entries({ role: roles, unit: tallyByUnit(calls), phase: phases.length > 1 ? phases : [] });
  const tables = groups
    .filter(([, rows]) => rows.length > 0)
    .map(([name, rows]) => [[name, ...COLUMNS], ...rows.map(row)]);
  const { costUsd, inputTokens } = tally(calls);
  return {
    head,
    tables,
    notes: [
      'In, cached and out are tokens.',
      ...(costUsd.exact && inputTokens.exact ? [] : ['A ? stands for what an agent did not report.']),
      ...(calls.some(({ ms }) => ms === null) ? ['A call that never finished adds no time or cost.'] : []),
      ...(calls.some(({ units }) => units.length > 1) ? ['A call for several units is split evenly among them.'] : []),
    ],
  };
}

/** The tables one below the other, with their columns in line. */
export function usageText({ tables, notes }: UsageTables): string[] {
  return [...table(tables.flatMap((rows) => [...rows, []])), ...notes];
}

function row([name, used]: [string, Tally]): string[] {
  const tokens = [used.inputTokens, used.cachedTokens, used.outputTokens].map((amount) =>
    cell(amount, (n) => compact(Math.round(n))),
  );
  return [oneLine(name, 40), String(used.calls), duration(used.ms), ...tokens, cell(used.costUsd, money)];
}

function cell({ reported, exact }: Amount, show: (n: number) => string): string {
  if (reported === null || (!exact && reported === 0)) return '?';
  return show(reported) + (exact ? '' : '+?');
}
