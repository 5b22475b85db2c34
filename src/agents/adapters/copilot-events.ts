import * as z from 'zod';
import type { AgentFailure, FailureKind, Usage } from '../../model/records.ts';
import { readText } from '../../system/encoding.ts';
import { isInside, relativePath } from '../../system/files.ts';
import { parseJson } from '../../system/json.ts';
import { oneLine } from '../../system/text.ts';
import type { AgentCall, CallHooks } from '../adapter.ts';
import { addUsage, usageSince } from './claude-usage.ts';
import { count, fields, lenient, text } from './fields.ts';
import { tail } from './process.ts';
import { providerFailure, statedReset } from './provider-errors.ts';
import { reportRefusal } from './refusals.ts';
import type { StreamReader } from './stream.ts';

const eventSchema = z.object({
  type: text,
  data: lenient({
    content: text,
    deltaContent: text,
    toolCallId: text,
    error: lenient({ code: text }),
    toolRequests: z.array(z.unknown()).catch([]),
    toolName: text,
    arguments: z.unknown().optional(),
    fileEdits: z.array(z.object({ path: z.string() })).catch([]),
    message: text,
    errorMessage: text,
    errorType: text,
    errorCode: text,
    statusCode: count,
  }),
});
type EventData = z.infer<typeof eventSchema>['data'];

const modelSchema = lenient({ usage: lenient({ inputTokens: count, cacheReadTokens: count, outputTokens: count }) });

/** Left alone, the CLI makes six tries, also at a limit that lasts for hours. */
const TRIES = 3;
/** The CLI's own sentence, which it sends as the model's message. No event tells of the refusal. */
const FILTERED = 'The model returned no content because the response was blocked by content filtering.';

const HOW_TO_ALLOW =
  'If it names a folder outside the project, add `--add-dir` and that folder to agents.copilot.args.';

/** GitHub's own `errorCode` and `errorType`, which say more than the status does. The first match counts. */
const BY_CODE: [RegExp, FailureKind][] = [
  [/billing_not_configured/, 'billing'],
  [/\b(?:quota|(?:session_)?quota_exceeded|user_\w+_rate_limited)\b/, 'usage-limit'],
  [/\b(?:authentication|authorization)\b/, 'login'],
  [/\bcontext_limit\b/, 'overflow'],
];

/** Reads Copilot CLI's JSON events, and the file to which it writes the conversation's usage as it exits. */
export function copilotReader(
  call: AgentCall,
  hooks: CallHooks,
  { id, usageFile }: { id: string; usageFile: string },
): StreamReader {
  let started = false;
  let ended = false;
  let said: string[] = [];
  let streamed = '';
  let answer: string | undefined;
  let failure: AgentFailure | undefined;
  let tries = 0;
  const tools = new Map<string | undefined, { tool: string; target: string }>();

  return {
    read(raw, control) {
      const { type, data } = eventSchema.parse(raw);
      if (type === 'user.message') started = true;
      else if (type === 'assistant.turn_start') [said, answer] = [[], undefined];
      else if (type === 'assistant.message_delta') streamed += data.deltaContent ?? '';
      else if (type === 'assistant.turn_end' && streamed) {
        // A reply that reached the output limit is streamed, but never given as a message.
        hooks.onActivity('text', streamed);
        streamed = '';
      } else if (type === 'assistant.message' && data.content === FILTERED) {
        [answer, failure] = [undefined, { kind: 'model-refusal', detail: FILTERED }];
      } else if (type === 'assistant.message') {
        [failure, tries, streamed] = [undefined, 0, ''];
        if (data.content) {
          said.push(data.content);
          hooks.onActivity('text', data.content);
        }
        answer = data.toolRequests.length === 0 ? said.join('\n') : undefined;
      } else if (type === 'tool.execution_start') {
        const [tool, target] = [data.toolName ?? '', targetOf(data.arguments)];
        tools.set(data.toolCallId, { tool, target });
        announce(tool, target, call.cwd, hooks);
      } else if (type === 'tool.execution_complete') {
        for (const { path } of data.fileEdits) hooks.onWrite?.(path);
        const used = tools.get(data.toolCallId);
        if (used && data.error.code === 'denied') reportRefusal(call, hooks, { ...used, remedy: HOW_TO_ALLOW });
      } else if (type === 'model.call_failure') {
        streamed = '';
        failure = classify(data);
        // It recovers from an overflow by compacting.
        if (failure.kind === 'overflow') return;
        const willLast = data.statusCode === 429 && failure.kind !== 'overload';
        if (willLast || ++tries >= TRIES) control.stop();
      } else if (type === 'session.error') {
        answer = undefined;
        // Its own summary can leave out what the provider's reply told.
        const summary = classify(data);
        failure = summary.kind === 'crash' && failure ? { ...failure, detail: summary.detail } : summary;
      } else if (type === 'result') {
        ended = true;
        control.finished();
      }
    },
    report({ stderr }) {
      if (!started) return { failure: failure ?? startFailure(stderr), usage: null };
      const before = call.conversation?.totals;
      const totals = readTotals(usageFile);
      const known = totals ?? before;
      return {
        text: ended ? answer : undefined,
        failure,
        usage: totals && usageSince(before, totals),
        conversation: { id, ...(known ? { totals: known } : {}) },
      };
    },
  };
}

/** `errorMessage` is the provider's error, as JSON where it sent that. */
function classify({ message, errorMessage = '', errorType, errorCode, statusCode }: EventData): AgentFailure {
  const body = fields.parse(parseJson(errorMessage));
  const failure = providerFailure(message ?? text.parse(body.message) ?? errorMessage, statusCode, errorMessage);
  const codes = [errorType, errorCode, body.code].join(' ');
  const kind = BY_CODE.find(([code]) => code.test(codes))?.[1] ?? failure.kind;
  const resetAt = kind === 'usage-limit' ? statedReset(`${failure.detail}\n${errorMessage}`) : undefined;
  return { kind, detail: failure.detail, ...(resetAt ? { resetAt } : {}) };
}

/** What stops it before the prompt is read is only on stderr. */
function startFailure(stderr: string): AgentFailure | undefined {
  const detail = tail(stderr);
  if (/No session, task, or name matched/.test(stderr)) return { kind: 'lost-conversation', detail };
  if (/No authentication information|Authentication (?:token|failed)/.test(stderr)) return { kind: 'login', detail };
  if (/Model .* is not available/.test(stderr)) return { kind: 'model', detail };
  return undefined;
}

/** Its input tokens include the cached ones. */
function readTotals(file: string): Usage | null {
  const models = fields.parse(fields.parse(parseJson(readText(file))).modelMetrics);
  return Object.values(models)
    .map((model) => modelSchema.parse(model).usage)
    .map(({ inputTokens, cacheReadTokens, outputTokens }) => ({
      inputTokens: Math.max(0, inputTokens - cacheReadTokens),
      cachedTokens: cacheReadTokens,
      outputTokens,
      costUsd: null,
    }))
    .reduce<Usage | null>(addUsage, null);
}

function targetOf(input: unknown): string {
  // The input of `apply_patch` is the patch itself.
  if (typeof input === 'string') return /^\*\*\* \w+ File: (.+)$/m.exec(input)?.[1] ?? '';
  const { command, pattern, path, url } = fields.parse(input);
  return [pattern, path, command, url].find((value) => typeof value === 'string') ?? '';
}

function announce(tool: string, target: string, cwd: string, hooks: CallHooks): void {
  const shown = target.startsWith(cwd) && isInside(cwd, target) ? relativePath(cwd, target) : target;
  hooks.onTool?.(`${tool} ${shown}`);
  hooks.onActivity('tool', oneLine(`${tool} ${shown}`, 1000));
}
