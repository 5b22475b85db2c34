import type { CallSummary } from '../../state/operations.ts';
import { compact, count, duration, money, table } from '../format.ts';
import { type Amount, type Tally, tally, tallyByRole } from '../usage.ts';
import { type Message, passage } from './passage.ts';

/** A run, or a part of one. */
interface Period {
  calls: CallSummary[];
  startedAt: string | null;
  endedAt?: string | null;
  waitedMs?: number;
}

/** Nothing where no agent was called. */
export function timeAndCost(period: Period): Message[] {
  return period.calls.length > 0 ? [usagePassage(period)] : [];
}

export function usagePassage({ calls, startedAt, endedAt, waitedMs = 0 }: Period): Message {
  const times = [
    startedAt && endedAt && `${duration(Date.parse(endedAt) - Date.parse(startedAt))} in all`,
    waitedMs > 0 && `${duration(waitedMs)} waiting out limits and outages`,
  ].filter(Boolean);
  const head = `Time and cost${times.length > 0 ? ` (${times.join(', ')})` : ''}`;
  return {
    ...passage('heading', head, calls.length > 0 ? usageLines(calls) : ['No agent was called.']),
    isUsage: true,
  };
}

/** Calls, time, tokens and cost: a line for each role, and their total. */
function usageLines(calls: CallSummary[]): string[] {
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
