import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { geminiReader } from '../../src/agents/adapters/gemini-events.ts';
import { opencodeReader } from '../../src/agents/adapters/opencode-events.ts';
import { providerFailure } from '../../src/agents/adapters/provider-errors.ts';
import { createAdapter } from '../../src/agents/registry.ts';

beforeEach(() => void vi.useFakeTimers({ now: 0 }));
afterEach(() => void vi.useRealTimers());

/** An object is an event, a string a line of stderr, and a number a silence. */
function play(makeReader, steps, exitCode = 0) {
  const seen = { stopped: false, finished: false, wrote: [] };
  const control = { stop: () => (seen.stopped = true), finished: () => (seen.finished = true) };
  const hooks = { onActivity() {}, onWrite: (path) => seen.wrote.push(path) };
  const reader = makeReader({ cwd: '/app', conversation: { id: 'old' } }, hooks);
  for (const step of steps) {
    if (typeof step === 'number') vi.advanceTimersByTime(step);
    else if (typeof step === 'string') reader.readStderr(step, control);
    else reader.read(step, control);
  }
  const report = reader.report({ exitCode, stderr: steps.filter((step) => typeof step === 'string').join('\n') });
  return { ...seen, text: undefined, ...report, kind: report.failure?.kind };
}

test.each([
  ['Your quota will reset after 1h2m3s.', 429, 'usage-limit', 3_723_000],
  ['Usage limit reached. It will reset in 1 day 2 hours.', 0, 'usage-limit', 93_600_000],
  ['You have exhausted your daily quota on this model.', 0, 'usage-limit'],
  ['Your credit balance is too low', 400, 'billing'],
  ['API key not valid.', 400, 'login'],
  ['The input token count (9) exceeds the maximum', 400, 'overflow'],
  ['Rate limit reached on tokens per day (TPD). Please try again in 3m20s.', 429, 'usage-limit', 200_000],
  ['Rate limit reached on tokens per min (TPM).', 429, 'overload'],
  ['Could not load the default credentials.', 0, 'login'],
  ['The security token included in the request is expired', 400, 'login'],
  ['Output blocked by content filtering policy', 400, 'model-refusal'],
  ['Your prompt was flagged as potentially violating our usage policy.', 400, 'model-refusal'],
  ['Model response was truncated because it exceeded the token limit.', 0, 'no-result'],
  ['Not there', 404, 'model'],
  ['Slow down', 429, 'overload'],
  ['fetch failed', 0, 'overload'],
  ['Bad field', 400, 'crash'],
])('the provider error "%s" (%i) is %s', (message, status, kind, resetAt) => {
  expect(providerFailure(message, status)).toEqual({ kind, detail: message, resetAt });
});

const say = (content) => ({ type: 'message', role: 'assistant', content });
const stats = { total_tokens: 1280, input_tokens: 1200, cached: 200, output_tokens: 50 };
const success = { type: 'result', status: 'success', stats };
const edit = { type: 'tool_use', tool_name: 'replace', parameters: { file_path: 'a.ts' } };

test.each([
  [
    'joins the text after the last tool',
    [say('First.'), edit, say('Usage li'), say('mit handled.'), success],
    { text: 'Usage limit handled.', kind: undefined, wrote: ['a.ts'], finished: true },
  ],
  ['counts thinking as output', [success], { usage: { inputTokens: 1000, cachedTokens: 200, outputTokens: 80 } }],
  ['has no answer without a result', [say('Done.')], { text: undefined }],
  ['fails on a loop', [say('x'), { type: 'error', message: 'Loop detected' }, success], { text: undefined }],
  ['may retry twice', ['Attempt 2 failed with status 503.'], { stopped: false }],
  ['is stopped at the third try', ['Attempt 3 failed with status 503.'], { stopped: true, kind: 'overload' }],
  ['loses a conversation', ['Error resuming session: Invalid session identifier'], { kind: 'lost-conversation' }],
])('Gemini CLI %s', (_, steps, expected) => {
  expect(play(geminiReader, steps)).toMatchObject(expected);
});

const step = (text, reason = 'stop') => [
  { type: 'step_start', sessionID: 's' },
  { type: 'text', part: { text } },
  {
    type: 'step_finish',
    part: { reason, cost: 1, tokens: { input: 10, output: 2, reasoning: 3, cache: { read: 4 } } },
  },
];
const log = (fields) => `timestamp=1 level=INFO ${fields}`;
const failed = (error) => log(`message="stream error" small=false error.error="${error}"`);
const overflow = { type: 'error', error: { name: 'ContextOverflowError' } };
const compaction = [overflow, ...step('Summary'), { type: 'text', part: { text: 'Go on', synthetic: true } }];
const patch = { tool: 'apply_patch', state: { input: { patchText: '*** Update File: a.ts\n+x' } } };

test.each([
  [
    'sums its steps',
    [...step('a', 'tool-calls'), ...step('b'), log('message="exiting loop" session.id=s')],
    { text: 'b', finished: true, usage: { inputTokens: 20, cachedTokens: 8, outputTokens: 10, costUsd: 2 } },
  ],
  ['has no answer after a tool call', step('a', 'tool-calls'), { text: undefined }],
  ['is finished when nothing follows its answer', [...step('a'), 20_000], { text: 'a', finished: true }],
  ['notes patched files', [{ type: 'tool_use', part: patch }], { wrote: ['a.ts'] }],
  ['recovers by compacting', [...compaction, ...step('b')], { text: 'b', kind: undefined, stopped: false }],
  ['is stopped in a compaction loop', [...compaction, overflow], { text: undefined, kind: 'overflow', stopped: true }],
  ['is stopped in a long sleep', [failed('Rate limit reached'), 20_000], { kind: 'usage-limit', stopped: true }],
  ['may retry slowly', [failed('Rate limit reached'), log('message=stream'), 60_000], { stopped: false }],
  ['is stopped at the third try', Array(3).fill(failed('Oops')), { kind: 'overload', stopped: true }],
  ['names an unknown model', [log('message=failed error="ProviderModelNotFoundError: x"')], { kind: 'model' }],
  ['loses a conversation', ['Error: Session not found'], { kind: 'lost-conversation' }],
])('OpenCode %s', (_, steps, expected) => {
  expect(play(opencodeReader, steps)).toMatchObject(expected);
});

test('OpenCode refuses to start when a sandbox is asked for', () => {
  expect(() => createAdapter('opencode', { sandbox: true })).toThrow(/no sandbox/);
});
