export const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

/** One or more amounts, each with its unit. */
export const DURATION = /^(?:\d+(?:\.\d+)? ?(?:ms|s|m|h|d) ?)+$/;

/** Milliseconds for `90s`, `45m`, `1h30m` or `1.5h`. Null for anything else, zero and a bare number included. */
export function parseDuration(text: string): number | null {
  const duration = text.trim().toLowerCase();
  if (!DURATION.test(duration)) return null;
  let total = 0;
  for (const [, amount, unit = ''] of duration.matchAll(/([\d.]+) ?([a-z]+)/g)) {
    total += Number(amount) * (UNIT_MS[unit] ?? 0);
  }
  const ms = Math.round(total);
  return ms > 0 && Number.isSafeInteger(ms) ? ms : null;
}
