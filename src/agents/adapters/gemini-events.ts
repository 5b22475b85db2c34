import * as z from 'zod';
import type { AgentFailure, Usage } from '../../model/records.ts';
import { isInside, relativePath } from '../../system/files.ts';
import type { ProcessResult } from '../../system/process/spec.ts';
import { oneLine } from '../../system/text.ts';
import type { AgentCall, CallHooks } from '../adapter.ts';
import { isWritable } from './access.ts';
import { count, fields, text } from './fields.ts';
import { tail } from './process.ts';
import { providerFailure } from './provider-errors.ts';
import { OUTSIDE_PROJECT, reportRefusal } from './refusals.ts';
import type { StreamReader } from './stream.ts';

const eventSchema = z.object({
  type: text,
  session_id: text,
  role: text,
  content: text,
  tool_name: text,
  tool_id: text,
  parameters: fields,
  message: text,
  severity: text,
  status: text,
  error: z.object({ type: text, message: text }).catch({}),
  stats: z
    .object({ total_tokens: count, input_tokens: count, cached: count, output_tokens: count })
    .optional()
    .catch(undefined),
});
type GeminiEvent = z.infer<typeof eventSchema>;

/** Left alone, the CLI makes ten tries over more than three minutes. Stopping it forfeits its token counts. */
const TRIES = 3;
const EXIT_LOGIN = 41;
const MAX_MESSAGE_LENGTH = 1024 * 1024;

/** Reads Gemini CLI's `stream-json` events, and the retries that it logs on stderr alone. */
export function geminiReader(call: AgentCall, hooks: CallHooks): StreamReader {
  let id: string | undefined;
  let said = '';
  /** The CLI cannot resume a conversation in which the model has not yet replied. */
  let resumable = call.conversation !== undefined;
  let final: GeminiEvent | undefined;
  let lastError: string | undefined;
  let cutShort: AgentFailure | undefined;
  const running = new Map<string | undefined, GeminiEvent>();

  function endMessage(): void {
    if (said.trim()) hooks.onActivity('text', said);
  }

  return {
    read(raw, control) {
      if (final) return;
      const event = eventSchema.parse(raw);
      resumable ||= event.role === 'assistant' || event.type === 'tool_use' || event.status === 'success';
      if (event.type === 'init') id = event.session_id;
      else if (event.type === 'message' && event.role === 'assistant') {
        said = (said + (event.content ?? '')).slice(-MAX_MESSAGE_LENGTH);
      } else if (event.type === 'tool_use' || event.type === 'tool_result') {
        endMessage();
        said = '';
        if (event.type === 'tool_use') {
          running.set(event.tool_id, event);
          announce(event, call.cwd, hooks);
        } else {
          const use = running.get(event.tool_id);
          running.delete(event.tool_id);
          const remedy = use && remedyFor(call, subjectOf(use), event.error);
          if (remedy) reportRefusal(call, hooks, { tool: use.tool_name ?? '', target: subjectOf(use), remedy });
        }
      } else if (event.type === 'error' && /^Agent execution blocked/.test(event.message ?? '')) {
        // A hook makes it go on. What follows is a new message, not the rest of the block's last line.
        endMessage();
        said = '';
      } else if (event.type === 'error' && /^Loop detected|^Maximum session turns/i.test(event.message ?? '')) {
        // The result that follows says `success`.
        cutShort = { kind: 'crash', detail: tail(event.message ?? '') };
      } else if (event.type === 'error' && event.severity === 'error') lastError = event.message;
      else if (event.type === 'result') {
        endMessage();
        // After a reply that it cannot use, such as a malformed tool call, only the event before the result says why.
        final = { ...event, error: { message: event.error.message ?? lastError } };
        control.finished();
      }
    },
    readStderr(line, control) {
      if (final || Number(/^Attempt (\d+) failed/.exec(line)?.[1] ?? 0) < TRIES) return;
      const failure = providerFailure(line);
      cutShort = failure.kind === 'crash' ? { ...failure, kind: 'overload' } : failure;
      control.stop();
    },
    report(result) {
      const failure = cutShort ?? classify(final, result, call.conversation !== undefined && !id);
      return {
        text: final && !failure ? said : undefined,
        failure,
        usage: usage(final),
        ...(id && resumable ? { conversation: { id } } : {}),
      };
    },
  };
}

function classify(final: GeminiEvent | undefined, result: ProcessResult, resuming: boolean): AgentFailure | undefined {
  if (final?.status === 'success') return undefined;
  const { exitCode, stderr } = result;
  if (exitCode === EXIT_LOGIN) return { kind: 'login', detail: tail(final?.error.message ?? stderr) };
  if (resuming && /Error resuming session/i.test(stderr)) return { kind: 'lost-conversation', detail: tail(stderr) };
  if (!final) return undefined;
  const message = final.error.message ?? tail(stderr);
  // Earlier lines are about tries that were repeated, and about tools.
  const start = stderr.lastIndexOf('Error when talking to Gemini API');
  const dump = start < 0 ? '' : stderr.slice(start).replace(/^\s+at .*$/gm, '');
  const status = /\b(?:code|status)\\?"?: ?([45]\d\d)\b/.exec(`${message}\n${dump}`)?.[1];
  return providerFailure(message, Number(status ?? 0), dump);
}

/** `input_tokens` includes the cached ones, and only the total includes thinking, which is billed as output. */
function usage(final: GeminiEvent | undefined): Usage | null {
  if (!final?.stats) return null;
  const { total_tokens, input_tokens, cached, output_tokens } = final.stats;
  return {
    inputTokens: Math.max(0, input_tokens - cached),
    cachedTokens: cached,
    outputTokens: Math.max(output_tokens, total_tokens - input_tokens),
    costUsd: null,
  };
}

/** Undefined unless the tool's error is a refusal. */
function remedyFor(call: AgentCall, target: string, { type, message }: GeminiEvent['error']): string | undefined {
  if (type === 'policy_violation') return "Remove the rule that denies it from Gemini CLI's policies.";
  if (!message?.startsWith('Path not in workspace')) return undefined;
  if (!isWritable(call, target)) return OUTSIDE_PROJECT;
  return "Gemini CLI's file tools never open this file. Make the change yourself, or have the task ask for a shell command.";
}

function subjectOf({ parameters: { file_path, command, pattern, dir_path, query } }: GeminiEvent): string {
  return [file_path, command, pattern, dir_path, query].find((value) => typeof value === 'string') ?? '';
}

function announce(event: GeminiEvent, cwd: string, hooks: CallHooks): void {
  const { tool_name: tool = '' } = event;
  const { file_path } = event.parameters;
  if (typeof file_path === 'string' && (tool === 'write_file' || tool === 'replace')) hooks.onWrite?.(file_path);
  const subject = subjectOf(event);
  const shown = subject.startsWith(cwd) && isInside(cwd, subject) ? relativePath(cwd, subject) : subject;
  hooks.onTool?.(`${tool} ${shown}`);
  hooks.onActivity('tool', oneLine(`${tool} ${shown}`, 1000));
}
