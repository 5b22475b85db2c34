import * as z from 'zod';
import type { AgentFailure, FailureKind, Usage } from '../../model/records.ts';
import { UNIT_MS } from '../../system/duration.ts';
import { isInside, relativePath } from '../../system/files.ts';
import { oneLine } from '../../system/text.ts';
import type { AgentCall, CallHooks } from '../adapter.ts';
import { usageSince } from './claude-usage.ts';
import { count, text } from './fields.ts';
import { tail } from './process.ts';
import { statedCause } from './provider-errors.ts';
import { reportRefusal } from './refusals.ts';
import type { StreamReader } from './stream.ts';

const itemSchema = z.object({
  id: text,
  type: text,
  text,
  status: text,
  command: text,
  server: text,
  tool: text,
  query: text,
  changes: z.array(z.object({ path: z.string() })).catch([]),
});
const eventSchema = z.object({
  type: text,
  thread_id: text,
  message: text,
  error: z.object({ message: text }).optional().catch(undefined),
  item: itemSchema.optional().catch(undefined),
  usage: z
    .object({ input_tokens: count, cached_input_tokens: count, output_tokens: count })
    .optional()
    .catch(undefined),
});
type Item = z.infer<typeof itemSchema>;

/** These notices never end, and would keep the idle timer from firing. */
const NETWORK_WAITS = 2;

const REFUSED_PATCH = {
  tool: 'apply_patch',
  target: 'outside the writable folders',
  remedy:
    'Codex also keeps .agents and .codex read-only. To open a folder, put `--add-dir DIR` in `agents.codex.args`.',
};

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

/** Reads the events of `codex exec --json`. */
export function codexReader(call: AgentCall, hooks: CallHooks): StreamReader {
  let id: string | undefined;
  let message = '';
  let answer: string | undefined;
  let failure: AgentFailure | undefined;
  let lastError: string | undefined;
  let waits = 0;
  let totals: Usage | undefined;
  const running = new Set<string | undefined>();

  function readItem(item: Item, completed: boolean): void {
    if (item.type === 'agent_message' && completed) {
      message = item.text ?? '';
      if (message.trim()) hooks.onActivity('text', message);
    }
    if (completed && item.status !== 'failed') for (const { path } of item.changes) hooks.onWrite?.(path);
    const action = describe(item, call.cwd);
    if (action === undefined || (completed && running.delete(item.id))) return;
    if (!completed) running.add(item.id);
    // An empty answer has no event, so a remark made before a tool call would pass for the final message.
    message = '';
    hooks.onTool?.(action);
    hooks.onActivity('tool', oneLine(action, 1000));
  }

  return {
    read(raw, control) {
      if (failure || answer !== undefined) return;
      const event = eventSchema.parse(raw);
      if (event.type === 'thread.started') {
        if (call.conversation && event.thread_id !== call.conversation.id) {
          failure = { kind: 'lost-conversation', detail: `Codex has no thread ${call.conversation.id}` };
          control.stop();
        } else id = event.thread_id;
      } else if (event.item && (event.type === 'item.started' || event.type === 'item.completed')) {
        if (event.item.type !== 'error') [waits, lastError] = [0, undefined];
        readItem(event.item, event.type === 'item.completed');
      } else if (event.type === 'error') {
        lastError = event.message;
        if (!/waiting for network/i.test(lastError ?? '') || ++waits < NETWORK_WAITS) return;
        failure = { kind: 'overload', detail: tail(lastError ?? '') };
        control.stop();
      } else if (event.type === 'turn.failed') {
        failure = classifyCodexError(event.error?.message ?? lastError ?? 'the turn failed', Date.now());
        control.finished();
      } else if (event.type === 'turn.completed') {
        answer = message;
        totals = event.usage && {
          inputTokens: Math.max(0, event.usage.input_tokens - event.usage.cached_input_tokens),
          cachedTokens: event.usage.cached_input_tokens,
          outputTokens: event.usage.output_tokens,
          costUsd: null,
        };
        control.finished();
      }
    },
    readStderr(line) {
      // No event tells of it, and this line does not name the file.
      if (/ERROR codex_core::tools\S* error=patch rejected/.test(line)) reportRefusal(call, hooks, REFUSED_PATCH);
    },
    report({ stderr }) {
      if (call.conversation && !id && /no rollout found|(thread|session) not found/i.test(stderr)) {
        failure ??= { kind: 'lost-conversation', detail: tail(stderr) };
      }
      const before = call.conversation?.totals;
      const known = totals ?? before;
      return {
        text: answer,
        failure,
        usage: totals ? usageSince(before, totals) : null,
        ...(id ? { conversation: { id, ...(known ? { totals: known } : {}) } } : {}),
      };
    },
  };
}

/** One line for a tool call, and nothing for any other item. */
function describe(item: Item, cwd: string): string | undefined {
  const shown = (path: string): string =>
    path.startsWith(cwd) && isInside(cwd, path) ? relativePath(cwd, path) : path;
  switch (item.type) {
    case 'command_execution':
      return `Shell ${(item.command ?? '').replace(/^\S*sh -l?c (['"]?)(.*)\1$/s, '$2')}`;
    case 'file_change':
      return `Edit ${item.changes.map(({ path }) => shown(path)).join(', ')}`;
    case 'mcp_tool_call':
    case 'collab_tool_call':
      return [item.server, item.tool].filter(Boolean).join(' ');
    case 'web_search':
      return `Search ${item.query ?? ''}`;
    default:
      return undefined;
  }
}

/** Codex gives no error code: `message` is the text of its own `turn.failed` event, never the model's prose. */
export function classifyCodexError(message: string, now: number): AgentFailure {
  const kind = statedCause(message) ?? KINDS.find(([, pattern]) => pattern.test(message))?.[0] ?? 'crash';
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
