import * as z from 'zod';
import type { AgentFailure, Usage } from '../../model/records.ts';
import { isInside, relativePath } from '../../system/files.ts';
import { oneLine } from '../../system/text.ts';
import type { AgentCall, CallHooks } from '../adapter.ts';
import { isWritable } from './access.ts';
import { addUsage } from './claude-usage.ts';
import { cost, count, fields, lenient, text } from './fields.ts';
import { tail } from './process.ts';
import { providerFailure } from './provider-errors.ts';
import { OUTSIDE_PROJECT, reportRefusal } from './refusals.ts';
import type { StreamReader } from './stream.ts';

const eventSchema = z.object({
  type: text,
  sessionID: text,
  part: lenient({
    text,
    synthetic: z.boolean().catch(false),
    tool: text,
    state: lenient({ status: text, input: fields, error: text }),
    reason: text,
    cost,
    tokens: lenient({ input: count, output: count, reasoning: count, cache: lenient({ read: count, write: count }) }),
  }),
  error: lenient({ name: text, data: lenient({ message: text, statusCode: count, responseBody: text }) }),
});
type OpencodeEvent = z.infer<typeof eventSchema>;

/** Left alone, the CLI makes six tries over a minute and a half. */
const TRIES = 3;
/** Longer than its own pauses between those tries, so it is sleeping on a `retry-after`, which it does not log. */
const QUIET_MS = 20_000;

/** Reads OpenCode's JSON events, and its log on stderr, which alone shows retries and the end of the run. */
export function opencodeReader(call: AgentCall, hooks: CallHooks): StreamReader {
  let id: string | undefined;
  let said: string[] = [];
  let answer: string | undefined;
  let usage: Usage | null = null;
  let reported: AgentFailure | undefined;
  let stoppedFor: AgentFailure | undefined;
  let unknownModel: AgentFailure | undefined;
  let compacting = false;
  let overflows = 0;
  let tries = 0;
  let quiet: NodeJS.Timeout | undefined;

  function whenQuiet(action: () => void): void {
    clearTimeout(quiet);
    quiet = setTimeout(action, QUIET_MS).unref();
  }

  return {
    read(raw, control) {
      const { type, sessionID, part, error } = eventSchema.parse(raw);
      id ??= sessionID;
      if (type === 'step_start') {
        clearTimeout(quiet);
        said = [];
        answer = undefined;
      } else if (type === 'text' && part.synthetic) {
        // It asks the model to go on, so the text before it was the summary of a compaction.
        compacting = false;
        answer = undefined;
      } else if (type === 'text' && part.text && !compacting) {
        said.push(part.text);
        hooks.onActivity('text', part.text);
      } else if (type === 'tool_use') announce(part, call, hooks);
      else if (type === 'step_finish') {
        usage = addUsage(usage, stepUsage(part));
        tries = 0;
        if (compacting) return;
        overflows = 0;
        reported = undefined;
        if (part.reason === 'length') reported = { kind: 'no-result', detail: 'the reply reached the output limit' };
        if (part.reason !== 'stop') return;
        answer = said.join('\n');
        // A compaction also ends in `stop`, so this is final only if nothing follows.
        whenQuiet(() => control.finished());
      } else if (type === 'error') {
        answer = undefined;
        reported = classify(error);
        compacting = reported.kind === 'overflow';
        if (!compacting) whenQuiet(() => control.finished());
        // When compacting does not help, it compacts again without end.
        else if (++overflows > 1) control.stop();
      }
    },
    readStderr(line, control) {
      const log = logFields(line);
      const error = log.get('error.error') ?? log.get('error') ?? '';
      const message = log.get('message');
      if (message === 'loop') id ??= log.get('session.id');
      if (error.startsWith('ProviderModelNotFoundError')) unknownModel = { kind: 'model', detail: tail(error) };
      if (log.get('small') === 'true') return;
      if (message === 'stream') clearTimeout(quiet);
      if (message === 'exiting loop' && log.get('session.id') === id) control.finished();
      if (message !== 'stream error') return;
      const failure = providerFailure(error);
      if (failure.kind === 'overflow') return;
      const stop = (kind: AgentFailure['kind']): void => {
        stoppedFor = failure.kind === 'crash' ? { ...failure, kind } : failure;
        control.stop();
      };
      if (failure.kind === 'usage-limit' || failure.kind === 'billing' || ++tries >= TRIES) stop('overload');
      else whenQuiet(() => stop(/limit|quota|too many/i.test(error) ? 'usage-limit' : 'overload'));
    },
    report({ stderr }) {
      clearTimeout(quiet);
      if (call.conversation && !usage && /Session not found/.test(stderr)) {
        return { failure: { kind: 'lost-conversation', detail: 'Session not found' }, usage };
      }
      const failure = unknownModel ?? reported ?? stoppedFor;
      // It exits with 1 after a context overflow, even if compaction recovered from it.
      return { text: answer, failure, usage, anyExitCode: true, ...(id ? { conversation: { id } } : {}) };
    },
  };
}

function classify({ name, data }: OpencodeEvent['error']): AgentFailure {
  const detail = tail(data.message ?? name ?? '');
  if (name === 'ContextOverflowError') return { kind: 'overflow', detail };
  if (name === 'ProviderAuthError') return { kind: 'login', detail };
  return providerFailure(detail, data.statusCode, data.responseBody);
}

/** A log line is `key=value` pairs. Quoted values are taken whole, since they can hold the agent's commands. */
function logFields(line: string): Map<string | undefined, string | undefined> {
  const pairs = line.startsWith('timestamp=') ? [...line.slice(0, 4000).matchAll(PAIR)] : [];
  return new Map(pairs.reverse().map(([, key, quoted, bare]) => [key, quoted?.replaceAll('\\"', '"') ?? bare]));
}
const PAIR = /([\w.]+)=(?:"((?:[^"\\]|\\.)*)"?|(\S*))/g;

function stepUsage({ tokens, cost }: OpencodeEvent['part']): Usage {
  return {
    inputTokens: tokens.input + tokens.cache.write,
    cachedTokens: tokens.cache.read,
    outputTokens: tokens.output + tokens.reasoning,
    costUsd: cost,
  };
}

function announce({ tool = '', state }: OpencodeEvent['part'], call: AgentCall, hooks: CallHooks): void {
  const { cwd } = call;
  const { filePath, patchText, command, pattern, url } = state.input;
  const patched = [...String(patchText ?? '').matchAll(/^\*\*\* (?:\w+ File|Move to): (.+)$/gm)].map(([, to]) => to);
  for (const path of /write|edit/.test(tool) ? [filePath] : patched) {
    if (typeof path === 'string' && state.status !== 'error') hooks.onWrite?.(path);
  }
  const subject = [filePath, patched[0], command, pattern, url].find((value) => typeof value === 'string') ?? '';
  const shown = subject.startsWith(cwd) && isInside(cwd, subject) ? relativePath(cwd, subject) : subject;
  if (state.error?.startsWith('The user has specified a rule which prevents')) {
    const isOutside = subject === filePath && !isWritable(call, subject);
    const remedy = isOutside ? OUTSIDE_PROJECT : "Allow it under `permission` in OpenCode's config.";
    reportRefusal(call, hooks, { tool, target: subject, remedy });
  }
  hooks.onTool?.(`${tool} ${shown}`);
  hooks.onActivity('tool', oneLine(`${tool} ${shown}`, 1000));
}
