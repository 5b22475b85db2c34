import type { AgentFailure } from '../../model/records.ts';

/** What to do about a failure of the service rather than of the agent. */
export type Outage = { kind: 'rest' | 'back-off'; until: number } | { kind: 'pause' };

const SECOND = 1000;
const MINUTE = 60 * SECOND;
/** Successive waits for a usage limit whose reset time is unknown or already past. */
const LIMIT_WAITS = [2 * SECOND, 10 * SECOND, MINUTE, 5 * MINUTE, 15 * MINUTE, 30 * MINUTE];
const MAX_BACKOFFS = 5;

/**
 * `rest` takes the agent out of service for every caller; `back-off` delays this call alone.
 * `earlier` counts the same failure in a row before this one, and `jitter` lies in [0, 1).
 */
export function decideOutage(failure: AgentFailure, earlier: number, now: number, jitter: number): Outage {
  if (failure.kind === 'usage-limit') {
    const { resetAt = 0 } = failure;
    return { kind: 'rest', until: resetAt > now ? resetAt : now + (LIMIT_WAITS[earlier] ?? 30 * MINUTE) };
  }
  if (failure.kind !== 'overload' || earlier >= MAX_BACKOFFS) return { kind: 'pause' };
  return { kind: 'back-off', until: now + Math.round(SECOND * 2 ** earlier * (1 + jitter)) };
}
