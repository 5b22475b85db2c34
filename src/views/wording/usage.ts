import { compact, count, duration, money, table } from '../format.ts';
import { type Amount, type CallSummary, type Tally, tally, tallyByRole } from '../usage.ts';
import { type Passage, section } from './passage.ts';

/** Nothing where no agent was called. */
export function timeAndCost(calls: CallSummary[], from?: string | null, to?: string | null): Passage[] {
  const took = from && to ? ` (${duration(Date.parse(to) - Date.parse(from))} in all)` : '';
  return section('heading', `Time and cost${took}`, usageLines(calls));
}

/** Calls, time, tokens and cost: a line for each role, and their total. */
export function usageLines(calls: CallSummary[]): string[] {
  const roles: [string, Tally][] = tallyByRole(calls);
  if (roles.length > 1) roles.push(['total', tally(calls)]);
  return table(
    roles.map(([role, used]) => [
      role,
      count(used.calls, 'call'),
      duration(used.ms),
      tokensText(used),
      costText(used.costUsd),
    ]),
  );
}

export function costText({ reported, exact }: Amount): string {
  if (reported === null || (!exact && reported === 0)) return 'cost unknown';
  return exact ? money(reported) : `${money(reported)} + unknown`;
}

function tokensText({ inputTokens, cachedTokens, outputTokens }: Tally): string {
  if (inputTokens.reported === null) return 'tokens unknown';
  const [input, cached, output] = [inputTokens, cachedTokens, outputTokens].map((used) => compact(used.reported ?? 0));
  return `tokens ${input} in, ${cached} cached, ${output} out${inputTokens.exact ? '' : ' + unknown'}`;
}
