import { join } from 'node:path';
import { expect, test } from 'vitest';
import { classifyCodexError } from '../../src/agents/adapters/codex-events.ts';
import { createAdapter } from '../../src/agents/registry.ts';
import { callAgent, put, tempDir } from './calls.ts';

const local = (...parts) => new Date(...parts).getTime();
const NOW = local(2026, 11, 25, 0, 10, 20);

test.each([
  ['Try again at 12:31 PM.', local(2026, 11, 25, 12, 32)],
  ['Try again at 12:31 AM.', local(2026, 11, 25, 0, 32)],
  ['Try again at 12:10 AM.', local(2026, 11, 25, 0, 11)],
  ['Send a request to your admin or try again at 3:05\u202fPM.', local(2026, 11, 25, 15, 6)],
  ['Try again at 15:05.', local(2026, 11, 25, 15, 6)],
  ['Try again at Dec 28th, 2026 7:35 AM.', local(2026, 11, 28, 7, 36)],
  ['Upgrade to Plus to continue, or try again at Jan 1st, 2027 11:59 PM.', local(2027, 0, 2, 0, 0)],
  ['Try again in 5 days 22 hours 11 minutes.', NOW + ((5 * 24 + 22) * 60 + 12) * 60_000],
  ['Try again in 1 hour.', NOW + 61 * 60_000],
  ['Try again in less than a minute.', NOW + 60_000],
  ['Try again at 12:01 AM.', undefined],
  ['Try again at Foo 2nd, 2027 1:00 AM.', undefined],
  ['Try again later.', undefined],
])('the reset time of "%s"', (wording, resetAt) => {
  const detail = `You’ve hit your usage limit. ${wording}`;
  expect(classifyCodexError(detail, NOW)).toEqual({ kind: 'usage-limit', detail, resetAt });
});

test.each([
  ["You've hit your usage limit for a-model. Switch to another model now.", 'usage-limit'],
  ['Your workspace is out of credits. Add credits to continue.', 'billing'],
  ['You hit your spend cap set in your workspace.', 'billing'],
  ['Your access token could not be refreshed. Please log out and sign in again.', 'login'],
  ['Missing environment variable: `A_KEY`.', 'login'],
  ["The 'x' model is not supported when using Codex with a ChatGPT account.", 'model'],
  ['exceeded retry limit, last status: 429', 'overload'],
  ['unexpected status 502 Bad Gateway, url: http://127.0.0.1:4010/v1, request id: 401', 'overload'],
  ['stream disconnected before completion', 'overload'],
  ['Something new', 'crash'],
])('"%s" is %s', (message, kind) => {
  expect(classifyCodexError(message, NOW).kind).toBe(kind);
});

const START = { type: 'thread.started', thread_id: 't1' };
const said = (text) => ({ type: 'item.completed', item: { id: 'm', type: 'agent_message', text } });
const shell = (stage) => ({ type: `item.${stage}`, item: { id: 'c', type: 'command_execution', command: 'ls' } });
const usage = (n) => ({ inputTokens: 1000 * n, cachedTokens: 200 * n, outputTokens: 50 * n, costUsd: null });
const done = (n = 1) => ({
  type: 'turn.completed',
  usage: { input_tokens: 1200 * n, cached_input_tokens: 200 * n, output_tokens: 50 * n },
});
const WAITING = { type: 'error', message: 'Reconnecting... waiting for network' };
const resumed = { conversation: { id: 't1', totals: usage(3) } };
const failed = (kind) => ({ ok: false, failure: { kind } });

/** The wrapper prints the events and never starts the command line that it is handed. */
function replay(events, { after = '', ...call } = {}) {
  const dir = tempDir();
  const file = put(join(dir, 'events'), `${events.map((event) => JSON.stringify(event)).join('\n')}\n`);
  const wrap = ['sh', '-c', `[ "$2" = mcp ] && exit; cat "$0"; ${after}`, file];
  return callAgent(createAdapter('codex', { wrap }), dir, call);
}

test.each([
  ['prose about limits', [said('You’ve hit your usage limit: status 429'), done()], {}, { ok: true }],
  ['odd events', [null, { type: 'item.completed', item: 7 }, said('Done.'), done()], {}, { text: 'Done.' }],
  ['a short loss of network', [WAITING, said('Hm.'), WAITING, said('Done.'), done()], {}, { text: 'Done.' }],
  ['a command that ends late', [shell('started'), said('Done.'), shell('completed'), done()], {}, { text: 'Done.' }],
  ['totals that run on', [said('Done.'), done(5)], resumed, { usage: usage(2), conversation: { totals: usage(5) } }],
  ['totals that start again', [said('Done.'), done(1)], resumed, { usage: usage(1) }],
  ['a failed turn', [{ type: 'turn.failed' }], resumed, { ...failed('crash'), usage: null, ...resumed }],
  ['a remark and no answer', [said('Looking.'), shell('completed'), done()], {}, failed('no-result')],
  ['no final event', [said('Done.')], {}, failed('no-result')],
  ['a bad exit', [said('Done.'), done()], { after: 'exit 1' }, failed('crash')],
  ['an endless wait', [WAITING, WAITING, WAITING], { after: 'exec sleep 600' }, failed('overload')],
  ['another thread', [said('Done.'), done()], { conversation: { id: 't0' } }, failed('lost-conversation')],
  ['a reviewer whose MCP servers are unknown', [said('Done.'), done()], { role: 'review' }, { ok: false }],
])('%s', async (_, events, call, expected) => {
  expect(await replay([START, ...events], call)).toMatchObject(expected);
});
