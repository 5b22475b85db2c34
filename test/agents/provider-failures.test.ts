// Refusals, cloud credentials and daily quotas, as each real CLI passes them on.
import { beforeAll, expect, test } from 'vitest';
import { installAgentClis, useAgents } from '../support/real-agents.ts';
import { Rig, until } from '../support/rig.ts';

beforeAll(installAgentClis);

async function setUp({ cli, acp }) {
  const config = acp && JSON.stringify({ agent: 'mine', agents: { mine: { acp } } });
  const rig = new Rig({ phases: { 1: ['1.1'] }, config });
  const model = (await useAgents(rig, cli))[cli];
  const events = (wanted) => rig.journal().filter(({ type }) => type === wanted);
  return { rig, model, events, failures: () => events('call.finished').map(({ failure }) => failure) };
}

/** Claude Code on Bedrock, with no credentials and nowhere but the model server to look for any. */
const bedrock = (url) => ({
  CLAUDE_CODE_USE_BEDROCK: '1',
  ANTHROPIC_BEDROCK_BASE_URL: url,
  ANTHROPIC_API_KEY: '',
  AWS_REGION: 'us-east-1',
  AWS_ENDPOINT_URL: url,
  AWS_EC2_METADATA_DISABLED: 'true',
  AWS_EC2_METADATA_SERVICE_ENDPOINT: url,
});

test.each([
  [{ cli: 'claude' }, 'refusal', 'safeguards flagged'],
  [{ cli: 'codex' }, 'content_filter', 'content_filter'],
  [{ cli: 'copilot' }, 'content_filter', 'content filtering'],
  [{ cli: 'gemini' }, 'SAFETY', 'safety settings'],
  [{ cli: 'opencode' }, 'content_filter', 'content filter'],
  [{ cli: 'opencode', acp: 'opencode acp' }, 'content_filter', 'stopped with "refusal"'],
])('%j gets one fresh conversation after a refusal, and then the unit fails', async (agent, finishReason, cause) => {
  const { rig, model, events, failures } = await setUp(agent);
  const plan = rig.plan(1);
  model.script({ finishReason });

  const running = rig.spawn(['phase-run', '1']);
  await until(() => model.requests.length > 0);
  await until(() => failures().length > 0);
  const outcome = await running.ended();

  expect(outcome).toExit(1);
  expect(failures()).toMatchObject([{ kind: 'model-refusal' }, { kind: 'model-refusal' }]);
  // A continued conversation would hold its prompt twice, or a follow-up.
  const prompts = events('call.started').map(({ dir }) => rig.read(`${dir}/prompt.md`));
  expect(prompts[1]).toContain('# Your unit: 1.1');
  expect(model.requests.findLast(({ tools }) => tools.length > 0).text.split('# Your unit: 1.1')).toHaveLength(2);
  expect(outcome.output.replace(/\s+/g, ' ')).toMatch(
    new RegExp(`✗ The implementer .* got a refusal from its model.*${cause}.*Reword the task`),
  );
  expect(rig.plan(1)).toBe(plan);
});

test('missing Bedrock credentials are a login failure, in the words of Claude Code', async () => {
  const { rig, model, failures } = await setUp({ cli: 'claude' });
  Object.assign(rig.env, bedrock(model.url));

  expect(await rig.cli('1')).toExit(3);

  expect(failures()).toMatchObject([
    { kind: 'login', detail: expect.stringContaining('refresh your AWS credentials') },
  ]);
});

test.each(['claude', 'opencode', 'copilot'])('"Too many tokens per day" is a usage limit for %s', async (cli) => {
  const { rig, model, failures } = await setUp({ cli });
  if (cli === 'claude')
    Object.assign(rig.env, bedrock(model.url), { CLAUDE_CODE_SKIP_BEDROCK_AUTH: '1', CLAUDE_CODE_MAX_RETRIES: '0' });
  model.script({ error: 'daily' });

  expect(await rig.cli('1', '--no-wait')).toExit(3);

  expect(failures()).toMatchObject([{ kind: 'usage-limit', detail: expect.stringContaining('tokens per day') }]);
});

test("Gemini's daily quota is waited for longer the second time, though it says to retry in 1.5s", async () => {
  const { rig, model, events, failures } = await setUp({ cli: 'gemini' });
  model.script({ error: 'daily' });

  const running = rig.spawn(['phase-run', '1']);
  for (const count of [1, 2]) await until(() => events('agent.limited').length >= count);
  process.kill(running.pid, 'SIGINT');
  await running.ended();

  expect(failures().slice(0, 2)).toMatchObject([{ kind: 'usage-limit' }, { kind: 'usage-limit' }]);
  const [first, second] = events('agent.limited').map(({ until, failure }) => until - failure.resetAt);
  expect(first).toBeLessThan(8500);
  expect(second).toBeGreaterThanOrEqual(8500);
});
