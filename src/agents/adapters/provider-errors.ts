import type { AgentFailure, FailureKind } from '../../model/records.ts';
import { UNIT_MS } from '../../system/duration.ts';
import { tail } from './process.ts';

/** Causes that arrive under a status or an error code which says something else, whichever CLI passes them on. */
const CAUSES: [RegExp, FailureKind][] = [
  [
    /content.?filter|content.(?:management.)?policy|violat\w+ our usage polic|response was blocked due to/i,
    'model-refusal',
  ],
  [/safeguards flagged|flagged for possible/i, 'model-refusal'],
  [/(?:tokens|requests) per day/i, 'usage-limit'],
  [/cloud_credential_error|(?:could not|failed to) load [\w ]{0,20}credentials|requires AWS credentials/i, 'login'],
  [/security token included in the request is (?:expired|invalid)/i, 'login'],
  // The reply reached the output limit. The conversation is sound, and a result block before the cut counts.
  [/reason: max_output_tokens|output token maximum|truncated because it exceeded the token limit/i, 'no-result'],
];
const BY_WORDING: [RegExp, FailureKind][] = [
  ...CAUSES,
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

/** For an adapter with error codes of its own: the cause that overrules them, if the error's text states one. */
export function statedCause(message: string): FailureKind | undefined {
  return CAUSES.find(([wording]) => wording.test(message))?.[1];
}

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
