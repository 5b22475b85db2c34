import { setTimeout as delay } from 'node:timers/promises';

export interface Clock {
  now(): number;
  /** Resolves after `ms`, or as soon as the signal aborts. */
  sleep(ms: number, signal: AbortSignal): Promise<void>;
}

export const systemClock: Clock = {
  now: () => Date.now(),
  sleep: (ms, signal) => delay(ms, undefined, { signal }).catch(() => {}),
};

/** Sleeps by the wall clock. A timer stands still while a laptop sleeps, so it looks at the time every few seconds. */
export async function sleepUntil(clock: Clock, until: number, signal: AbortSignal): Promise<void> {
  while (!signal.aborted && clock.now() < until) await clock.sleep(Math.min(until - clock.now(), 5000), signal);
}
