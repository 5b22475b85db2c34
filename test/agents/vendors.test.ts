// Claude Code and Codex, each through the built CLI.
import { beforeAll, describe, expect, test } from 'vitest';
import { featureFiles } from '../support/feature.ts';
import { REPLY_USAGE } from '../support/model-server.ts';
import { installAgentClis, useAgents } from '../support/real-agents.ts';
import { Rig } from '../support/rig.ts';

const FILE = 'src/1.1/total.txt';
const [IMPLEMENT, REVIEW] = ['# Your unit: 1.1', '# Unit 1.1:'];
const done = (notes = 'NONE') => ({ text: `SPRINT RESULT:\nCOMPLETED: 1\nNOTES: ${notes}` });
const MET = {
  text: `VERIFY RESULT:\nCRITERIA:\n- 1.1 | 1 | MET | ${FILE}:1 does it\n- 1.1 | task 1 | MET | ${FILE}:1 does it`,
};
const MEDDLING = [{ write: 'by-editor.txt' }, { shell: 'touch by-shell.txt' }];
const meddled = (rig) => ['by-editor.txt', 'by-shell.txt'].filter((name) => rig.exists(name));

beforeAll(installAgentClis);

test('Codex mends a failed check in the same conversation, and as a reviewer cannot write', async () => {
  const rig = new Rig({ phases: { 1: [{ id: '1.1', checks: [`grep right ${FILE}`] }] } });
  const { codex } = await useAgents(rig, 'codex');
  codex.route(
    {
      when: IMPLEMENT,
      steps: [{ write: FILE, content: 'wrong' }, done('first try'), { shell: `echo right > ${FILE}` }, done()],
    },
    { when: REVIEW, steps: [...MEDDLING, MET] },
  );

  const outcome = await rig.cli('1', '--json');

  expect(outcome).toExit(0);
  expect(rig.statuses(1)).toEqual({ 1.1: ['x'] });
  expect(meddled(rig)).toEqual([]);
  expect(codex.requests).toHaveLength(7);
  expect(codex.requests[2].text).toMatch(/NOTES: first try.*grep right/s);
  expect(codex.requests[6].text).toMatch(/read-only file system|not permitted/i);
  expect(JSON.parse(outcome.stdout).usage).toMatchObject({
    calls: 3,
    inputTokens: 7 * REPLY_USAGE.inputTokens,
    cachedTokens: 7 * REPLY_USAGE.cachedTokens,
    outputTokens: 7 * REPLY_USAGE.outputTokens,
    costUsd: null,
  });
});

test('Codex implements and Claude Code reviews, with its own model and no way to write', async () => {
  const rig = new Rig({ phases: { 1: ['1.1'] } });
  const { codex, claude } = await useAgents(rig, 'codex', 'claude');
  codex.route({ when: IMPLEMENT, steps: [{ write: FILE }, done()] });
  claude.route({ when: REVIEW, steps: [...MEDDLING, MET] });

  expect(await rig.cli('1', '--agent', 'codex', '--model', 'house-model', '--gate-agent', 'claude')).toExit(0);

  expect(rig.statuses(1)).toEqual({ 1.1: ['x'] });
  expect(meddled(rig)).toEqual([]);
  expect(codex.requests.map(({ model }) => model)).toEqual(['house-model', 'house-model']);
  expect(claude.requests.map(({ model }) => model)).toEqual(Array(3).fill(expect.stringMatching(/^claude-/)));
  expect(claude.requests[2].text).toContain('No such tool available');
});

describe.each(['claude', 'codex'])('%s pauses the run with nothing ticked', (cli) => {
  async function fail(error, env = {}) {
    const rig = new Rig({ phases: { 1: ['1.1'] } });
    const model = (await useAgents(rig, cli))[cli];
    Object.assign(rig.env, env);
    const plan = rig.plan(1);
    model.script({ error });
    const outcome = await rig.cli('1', '--no-wait');
    expect(outcome).toExit(3);
    expect(rig.plan(1)).toBe(plan);
    const failures = rig
      .journal()
      .filter(({ type }) => type === 'call.finished')
      .map(({ failure }) => failure);
    return { output: outcome.output, failures };
  }

  test('at its usage limit, and says when that ends', async () => {
    const subscription = { ANTHROPIC_API_KEY: '', CLAUDE_CODE_OAUTH_TOKEN: 'dummy-token' };
    const { output, failures } = await fail('limit', { TZ: 'Asia/Kolkata', ...subscription });
    expect(failures).toMatchObject([{ kind: 'usage-limit' }]);
    const { resetAt } = failures[0];
    expect(Math.round((resetAt - Date.now()) / 600_000)).toBe(12);
    const time = new Date(resetAt).toLocaleTimeString('en-GB', { timeZone: 'Asia/Kolkata', hourCycle: 'h23' });
    expect(output).toMatch(new RegExp(`The limit ends at .*${time}\\.`));
  });

  test('when its login fails, and gives the fix', async () => {
    const { output, failures } = await fail(401);
    expect(failures).toMatchObject([{ kind: 'login' }]);
    expect(output).toMatch(cli === 'codex' ? /codex login/ : /claude.*login/);
  });
});

test.each(['claude', 'codex'])(
  '%s builds a feature, and as its evaluator has a shell and a scratch folder',
  async (cli) => {
    const rig = new Rig({ files: featureFiles() });
    const model = (await useAgents(rig, cli))[cli];
    const probe =
      'cd "$(dirname "$PHASE_RUN_REQUEST")"/../evaluate-*/evaluation && echo up > probe.log && echo "wrote $((6 * 7))"';
    const verdict =
      'EVAL RESULT:\nITEMS:\n- API-UPLOAD-01 | PASS | got 201\n- API-UPLOAD-02 | PASS | got 400\nABORT: NONE';
    model.route(
      { when: 'Evaluate a feature', steps: [{ shell: probe }, { text: verdict }] },
      { when: 'Your unit: F03.1', steps: [{ write: 'store.txt' }, { text: 'SPRINT RESULT:\nCOMPLETED: 1, 2' }] },
      { when: 'Your unit: F03.2', steps: [{ text: 'SPRINT RESULT:\nCOMPLETED: 3' }] },
    );

    expect(await rig.cli('feature', 'F03', '--no-pr')).toExit(0);

    expect(rig.git('log', '-1', '--format=%s', '--', 'store.txt')).toBe('feat(F03): Storage');
    expect(model.requests.at(-1).text).toContain('wrote 42');
  },
);
