import type { AgentFailure, FailureKind } from '../../model/records.ts';
import { UNIT_MS } from '../../system/duration.ts';
import { tail } from './process.ts';

const MINUTE_MS = 60_000;
const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const RESET_AT = /try again at (?:([a-z]{3})[a-z]* (\d+)(?:st|nd|rd|th)?, (\d{4}),? )?(\d\d?):(\d\d)(?:\s*([ap])m)?/;

/** The first match wins, so a stated cause comes before the HTTP status that carried it. */
const KINDS: [FailureKind, RegExp][] = [
  ['usage-limit', /hit your usage limit|usage limit (has been )?reached|usage_limit_reached/i],
  ['billing', /quota exceeded|insufficient_quota|out of credits|spend cap|upgrade to plus|status:? 402/i],
  ['overflow', /ran out of room|context_length_exceeded|exceeds the (context window|maximum length)|status:? 413/i],
  ['model', /model_not_found|model\b.*\b(does not exist|is not supported when)|status:? 404/i],
  ['login', /status:? 40[13]|sign in again|not logged in|codex login|missing environment variable/i],
  ['overload', /status:? (408|429|5\d\d)|high demand|at capacity|overloaded|rate limit|exceeded retry limit/i],
  ['overload', /stream disconnected|connection failed|error sending request|waiting for network|timed out/i],
];

/** Codex gives no error code: `message` is the text of its own `turn.failed` event, never the model's prose. */
export function classifyCodexError(message: string, now: number): AgentFailure {
  const kind = KINDS.find(([, pattern]) => pattern.test(message))?.[0] ?? 'crash';
  const resetAt = kind === 'usage-limit' ? resetTime(message.toLowerCase(), now) : undefined;
  return { kind, detail: tail(message), ...(resetAt === undefined ? {} : { resetAt }) };
}

/** Codex drops the seconds, so the limit is only sure to be over a minute after the time that it states. */
function resetTime(message: string, now: number): number | undefined {
  const wait = /try again in ([^.]*)/.exec(message)?.[1] ?? '';
  if (wait.startsWith('less than a minute')) return now + MINUTE_MS;
  const parts = [...wait.matchAll(/(\d{1,6}) (day|hour|minute|second)/g)];
  if (parts.length > 0)
    return parts.reduce((at, [, n, unit = '']) => at + Number(n) * (UNIT_MS[unit.charAt(0)] ?? 0), now + MINUTE_MS);

  const match = RESET_AT.exec(message);
  if (!match) return undefined;
  const [, month, day, year, hour, minute, half] = match;
  if (month && !MONTHS.includes(month)) return undefined;
  // The time is local, and has a date only when that is not today.
  const date = month ? new Date(Number(year), MONTHS.indexOf(month), Number(day)) : new Date(now);
  const hours = half ? (Number(hour) % 12) + (half === 'p' ? 12 : 0) : Number(hour);
  const at = date.setHours(hours, Number(minute), 0, 0) + MINUTE_MS;
  // A time that has passed was written in another zone, such as a container's, and says nothing.
  return at > now ? at : undefined;
}
