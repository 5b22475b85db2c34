import type { Role, Usage } from '../model/records.ts';
import type { CallSummary } from '../state/operations.ts';

/** A sum over calls, of which some may have reported nothing. */
export interface Amount {
  /** The sum of what was reported. Null when there were calls and none reported it. */
  reported: number | null;
  /** Every call reported it. */
  exact: boolean;
  /** As `reported`, but null too when a call succeeded without reporting it. Failed calls seldom report. */
  total: number | null;
}

export type Tally = { calls: number; ms: number } & Record<keyof Usage, Amount>;

export function tally(calls: CallSummary[]): Tally {
  return {
    calls: calls.length,
    ms: calls.reduce((sum, call) => sum + (call.ms ?? 0), 0),
    inputTokens: amount(calls, 'inputTokens'),
    cachedTokens: amount(calls, 'cachedTokens'),
    outputTokens: amount(calls, 'outputTokens'),
    costUsd: amount(calls, 'costUsd'),
  };
}

export function tallyByRole(calls: CallSummary[]): [Role, Tally][] {
  const roles = new Set(calls.map((call) => call.role));
  return [...roles].map((role) => [role, tally(calls.filter((call) => call.role === role))]);
}

function amount(calls: CallSummary[], field: keyof Usage): Amount {
  const silent = calls.filter((call) => (call.usage?.[field] ?? null) === null);
  const sum = calls.reduce((total, call) => total + (call.usage?.[field] ?? 0), 0);
  // Rounding keeps 0.1 + 0.2 from showing as 0.30000000000000004.
  const reported = calls.length && silent.length === calls.length ? null : Math.round(sum * 1e8) / 1e8;
  const unknown = silent.some((call) => call.ms !== null && !call.failure);
  return { reported, exact: !silent.length, total: unknown ? null : reported };
}

/** A call for several units, such as a wave's review, counts towards each in equal parts, so that the rows add up. */
export function tallyByUnit(calls: CallSummary[]): [string, Tally][] {
  const shares = new Map<string, CallSummary[]>();
  for (const call of calls) {
    const part = (amount: number): number => amount / call.units.length;
    const { ms, usage } = call;
    const share: CallSummary = {
      ...call,
      ms: ms && part(ms),
      usage: usage && {
        inputTokens: part(usage.inputTokens),
        cachedTokens: part(usage.cachedTokens),
        outputTokens: part(usage.outputTokens),
        costUsd: usage.costUsd && part(usage.costUsd),
      },
    };
    for (const unit of call.units) if (!shares.get(unit)?.push(share)) shares.set(unit, [share]);
  }
  return [...shares].map(([unit, own]) => [unit, tally(own)]);
}
