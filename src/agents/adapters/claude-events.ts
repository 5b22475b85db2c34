import * as z from 'zod';
import type { AgentFailure, FailureKind, Usage } from '../../model/records.ts';
import { isInside, relativePath } from '../../system/files.ts';
import { oneLine } from '../../system/text.ts';
import type { AgentCall, CallHooks } from '../adapter.ts';
import { claudeRefusals } from './claude-permissions.ts';
import { addUsage, type Spending, spending, spendingFields } from './claude-usage.ts';
import { fields, text } from './fields.ts';
import { tail } from './process.ts';
import { BY_STATUS, providerFailure, statedCause } from './provider-errors.ts';
import { reportRefusal } from './refusals.ts';
import type { StreamReader } from './stream.ts';

const number = z.number().optional().catch(undefined);
const content = z.object({ type: text, text, name: text, input: fields });
const eventSchema = z.object({
  type: text,
  subtype: text,
  session_id: text,
  parent_tool_use_id: text,
  message: z.object({ content: z.array(content) }).catch({ content: [] }),
  error: text,
  attempt: number,
  max_retries: number,
  error_status: number,
  rate_limit_info: z.object({ status: text, resetsAt: number }).optional().catch(undefined),
  is_error: z.boolean().catch(false),
  result: text,
  errors: z.array(z.string()).catch([]),
  stop_reason: text,
  terminal_reason: text,
  api_error_status: number,
  ...spendingFields,
});
type ClaudeEvent = z.infer<typeof eventSchema>;

const BY_ERROR = new Map<string | undefined, FailureKind>([
  ['authentication_failed', 'login'],
  ['oauth_org_not_allowed', 'login'],
  ['cloud_credential_error', 'login'],
  ['billing_error', 'billing'],
  ['model_not_found', 'model'],
  ['rate_limit', 'overload'],
  ['overloaded', 'overload'],
  ['server_error', 'overload'],
]);
/** The first retry may refresh a token. Left alone, the CLI would go on trying a bad key for three minutes. */
const LOGIN_TRIES = 2;

/** Reads Claude Code's `stream-json` events. */
export function claudeReader(call: AgentCall, hooks: CallHooks): StreamReader {
  let id: string | undefined;
  let answer: string | undefined;
  let failure: AgentFailure | undefined;
  let apiError: string | undefined;
  let limit: ClaudeEvent['rate_limit_info'];
  let spent: Spending = { usage: null, totals: call.conversation?.totals };

  return {
    read(raw, control) {
      const event = eventSchema.parse(raw);
      if (event.type === 'system' && event.subtype === 'init') id ??= event.session_id;
      else if (event.type === 'rate_limit_event') limit = event.rate_limit_info;
      else if (event.type === 'assistant') {
        if (!event.parent_tool_use_id) apiError = event.error;
        if (!event.error) announce(event, call.cwd, hooks);
      } else if (event.subtype === 'api_retry' && BY_ERROR.get(event.error) === 'login') {
        // After its last retry, the CLI says what is wrong in its own words.
        if ((event.attempt ?? 0) < LOGIN_TRIES || event.attempt === event.max_retries) return;
        failure = {
          kind: 'login',
          detail: `${event.error}${event.error_status ? ` (HTTP ${event.error_status})` : ''}`,
        };
        control.stop();
      } else if (event.type === 'result') {
        for (const refusal of claudeRefusals(call, raw.permission_denials)) reportRefusal(call, hooks, refusal);
        const next = spending(event, spent.totals);
        spent = { usage: addUsage(spent.usage, next.usage), totals: next.totals };
        // A second result only answers a background task that has ended.
        if (answer === undefined && !failure) {
          // An API failure has the subtype `success` too.
          if (event.is_error || event.subtype?.startsWith('error')) failure = classify(event, apiError, limit);
          else answer = event.result ?? '';
        }
        if (failure?.kind !== 'lost-conversation') id ??= event.session_id;
        control.finished();
      }
    },
    report({ stderr }) {
      if (call.conversation && !id && /No conversation found/.test(stderr)) {
        failure = { kind: 'lost-conversation', detail: tail(stderr) };
      }
      if (failure && !failure.detail) failure.detail = tail(stderr);
      const totals: { totals?: Usage } = spent.totals ? { totals: spent.totals } : {};
      return { text: answer, failure, usage: spent.usage, ...(id ? { conversation: { id, ...totals } } : {}) };
    },
  };
}

/** The text of a failed result is the CLI's own error, never the model's prose. */
function classify(
  result: ClaudeEvent,
  apiError: string | undefined,
  limit: ClaudeEvent['rate_limit_info'],
): AgentFailure {
  const detail = tail([result.result ?? '', ...result.errors].join('\n')) || (result.subtype ?? '');
  const status = result.api_error_status ?? 0;
  const reason = result.terminal_reason;
  if (result.subtype === 'error_max_budget_usd') return { kind: 'budget', detail };
  if (result.errors.some((error) => error.startsWith('No conversation found')))
    return { kind: 'lost-conversation', detail };
  if (result.stop_reason === 'refusal') return { kind: 'model-refusal', detail };
  if (reason === 'prompt_too_long' || reason === 'blocking_limit' || /^Prompt is too long/.test(detail)) {
    return { kind: 'overflow', detail };
  }
  // A subscription on paid extra usage is `rejected` while it works, so that alone is not the cause.
  const limited = apiError === 'rate_limit' || status === 429 || (!apiError && !status);
  if (limited && limit?.status === 'rejected') {
    return { kind: 'usage-limit', detail, ...(limit.resetsAt ? { resetAt: limit.resetsAt * 1000 } : {}) };
  }
  if (limited && /^You.(?:ve hit your|re out of)|limit reached/.test(detail)) return { kind: 'usage-limit', detail };
  if (statedCause(detail)) return providerFailure(detail);
  // With no status, the request never got an answer.
  const unreachable = status === 0 && (reason === 'api_error' || detail.startsWith('API Error'));
  const kind = BY_ERROR.get(apiError) ?? BY_STATUS[status] ?? (status >= 500 || unreachable ? 'overload' : 'crash');
  return { kind, detail };
}

function announce(event: ClaudeEvent, cwd: string, hooks: CallHooks): void {
  for (const block of event.message.content) {
    if (block.type === 'text' && block.text && !event.parent_tool_use_id) hooks.onActivity('text', block.text);
    if (block.type !== 'tool_use') continue;
    const { file_path, notebook_path, command, pattern, url, skill, description } = block.input;
    const written = /Write|Edit/.test(block.name ?? '') && (file_path ?? notebook_path);
    if (typeof written === 'string') hooks.onWrite?.(written);
    const subject =
      [file_path, notebook_path, command, pattern, url, skill, description].find(
        (value) => typeof value === 'string',
      ) ?? '';
    const shown =
      subject === file_path && subject.startsWith(cwd) && isInside(cwd, subject) ? relativePath(cwd, subject) : subject;
    hooks.onTool?.(`${block.name ?? ''} ${shown}`);
    hooks.onActivity('tool', oneLine(`${block.name ?? ''} ${shown}`, 1000));
  }
}
