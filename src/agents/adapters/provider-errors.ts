import type { AgentFailure, FailureKind } from '../../model/records.ts';
import { UNIT_MS } from '../../system/duration.ts';
import { tail } from './process.ts';

const BY_WORDING: [RegExp, FailureKind][] = [
  [/insufficient[_ ](?:quota|balance|credits)|credit balance|billing (?:account|is not)/i, 'billing'],
  [/usage.?limit|TerminalQuotaError|exhausted your (?:daily|capacity)|quota will reset/i, 'usage-limit'],
  [/context.(?:length|window)|prompt is too long|input token count.*exceeds/i, 'overflow'],
  [/api.key (?:not valid|is missing|expired)|(?:invalid|incorrect).api.key|UNAUTHENTICATED/i, 'login'],
  [/ModelNotFound|model.not.found|models\/\S+ is not found/i, 'model'],
];
export const BY_STATUS: Record<number, FailureKind> = {
  401: 'login',
  402: 'billing',
  403: 'login',
  404: 'model',
  408: 'overload',
  413: 'overflow',
  429: 'overload',
};
const UNREACHABLE = /fetch failed|ECONN|ENOTFOUND|ETIMEDOUT|EAI_AGAIN|(?:cannot|unable to) connect|terminated/i;

/** A model provider's error, as a CLI passes it on. `evidence` is more of the same error, never the model's prose. */
export function providerFailure(message: string, status = 0, evidence = ''): AgentFailure {
  const all = `${message}\n${evidence}`;
  const kind =
    BY_WORDING.find(([wording]) => wording.test(all))?.[1] ??
    BY_STATUS[status] ??
    (status >= 500 || UNREACHABLE.test(all) ? 'overload' : 'crash');
  const resetAt = kind === 'usage-limit' ? statedReset(all) : undefined;
  return { kind, detail: tail(message), ...(resetAt ? { resetAt } : {}) };
}

export function statedReset(text: string): number | undefined {
  const epoch = /"resets_at":\s*(\d+)/.exec(text)?.[1];
  if (epoch) return Number(epoch) * 1000;
  const delay = /retryDelayMs: (\d+)/.exec(text)?.[1];
  if (delay) return Date.now() + Number(delay);
  const span = /(?:resets?|retry|try again) (?:in|after) ((?:\d+(?:\.\d+)? ?[dhms][a-z]*,? ?)+)/i.exec(text)?.[1] ?? '';
  const parts = [...span.toLowerCase().matchAll(/([\d.]+) ?(ms|[dhms])/g)];
  const ms = parts.reduce((sum, [, amount, unit = '']) => sum + Number(amount) * (UNIT_MS[unit] ?? 0), 0);
  return ms > 0 ? Date.now() + Math.ceil(ms) : undefined;
}
