// Event streams that the pinned CLI cannot be made to print: those of older versions, and of one that has gone wrong.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createAdapter } from '../../src/agents/registry.ts';
import { callAgent, put, tempDir } from './calls.ts';

const INIT = { type: 'system', subtype: 'init', session_id: 's1' };
const result = (fields) => ({ type: 'result', subtype: 'success', is_error: false, result: 'Done.', ...fields });
const usage = (n, costUsd) => ({ inputTokens: 1000 * n, cachedTokens: 200 * n, outputTokens: 50 * n, costUsd });
const own = (n) => ({
  input_tokens: 900 * n,
  cache_creation_input_tokens: 100 * n,
  cache_read_input_tokens: 200 * n,
  output_tokens: 50 * n,
});
const models = (n) => ({ m: { inputTokens: 1000 * n, cacheReadInputTokens: 200 * n, outputTokens: 50 * n } });

/** The wrapper prints the events and never starts the command line that it is handed. */
function replay(events, { after = '', ...call } = {}) {
  const dir = tempDir();
  const lines = events.map((event) => (typeof event === 'string' ? event : JSON.stringify(event)));
  const file = put(join(dir, 'events'), lines.join('\n') + (after ? '\n' : ''));
  const adapter = createAdapter('claude', { wrap: ['sh', '-c', `cat "$0"; ${after}`, file] });
  return callAgent(adapter, dir, { role: 'review', ...call });
}

test.each([
  ['run on', { usage: own(1), modelUsage: models(4), total_cost_usd: 4 }, usage(1, 1)],
  ['started again', { usage: own(5), modelUsage: models(5), total_cost_usd: 5 }, usage(5, 5)],
  ['cover only the cost', { usage: own(2), total_cost_usd: 5 }, usage(2, 2)],
  ['have no cost', { usage: own(2) }, usage(2, null)],
])('a continued call is charged its own share when the totals %s', async (_, fields, expected) => {
  const outcome = await replay([INIT, result(fields)], { conversation: { id: 's1', totals: usage(3, 3) } });
  expect(outcome.usage).toEqual(expected);
});

test('odd lines are skipped, and a second result adds its cost but not its text', async () => {
  const first = result({ usage: own(1), modelUsage: models(1), total_cost_usd: 1 });
  const second = result({ result: 'Later.', usage: own(1), modelUsage: models(2), total_cost_usd: 2 });
  const outcome = await replay(['a warning', 'null', { type: 'assistant', message: 7 }, INIT, first, second]);
  expect(outcome).toMatchObject({ ok: true, text: 'Done.', usage: usage(2, 2) });
});

test('an answer counts when the process has to be ended after it', async () => {
  expect(await replay([INIT, result()], { after: 'exec sleep 600' })).toMatchObject({ ok: true, text: 'Done.' });
});

test.each([
  ['a bare 429', [result({ is_error: true, api_error_status: 429 })], {}, 'overload'],
  [
    'a 500 on extra usage',
    [
      { type: 'rate_limit_event', rate_limit_info: { status: 'rejected' } },
      result({ is_error: true, api_error_status: 500 }),
    ],
    {},
    'overload',
  ],
  ['a cost cap', [result({ is_error: true, subtype: 'error_max_budget_usd' })], {}, 'budget'],
  ['a cut-off result', ['{"type":"result","result":"Do'], {}, 'no-result'],
  ['a bad exit after a result', [result()], { after: 'exit 1' }, 'crash'],
  ['silence', [], { after: 'exec sleep 600', idleMs: 1500 }, 'idle'],
])('%s is classified, and keeps its conversation', async (_, events, call, kind) => {
  expect(await replay([INIT, ...events], call)).toMatchObject({
    ok: false,
    failure: { kind },
    conversation: { id: 's1' },
  });
});
