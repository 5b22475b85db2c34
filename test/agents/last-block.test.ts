import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { parseSprintResult } from '../../src/agents/blocks/sprint.ts';
import { trackLastBlock } from '../../src/agents/last-block.ts';
import { installAgentClis, useAgents } from '../support/real-agents.ts';
import { Rig, until } from '../support/rig.ts';
import { put } from './calls.ts';

const [FIRST, SECOND, INVALID] = ['COMPLETED: 1', 'COMPLETED: NONE', 'NOTES: x'].map(
  (line) => `SPRINT RESULT:\n${line}`,
);
const said = (text) => ({ ok: true, text, usage: null });
const failed = (kind) => ({ ok: false, failure: { kind, detail: '' }, usage: null });

beforeAll(installAgentClis);

test.each([
  ['chat follows', [FIRST, 'Bye.'], said('Bye.'), said(FIRST)],
  ['silence follows', [FIRST], { ...failed('no-result'), silent: true }, said(FIRST)],
  ['the stream breaks off', [FIRST], failed('no-result'), failed('no-result')],
  ['there are two', [FIRST, SECOND, 'Bye.'], said('Bye.'), said(SECOND)],
  ['the last is invalid', [FIRST, INVALID, 'Bye.'], said('Bye.'), said(INVALID)],
  ['the final message has its own', [FIRST], said(SECOND), said(SECOND)],
  ['there is none', ['Hello.', 'Bye.'], said('Bye.'), said('Bye.')],
  ['the call then crashes', [FIRST], failed('crash'), failed('crash')],
])('the last block of a call, when %s', (_, messages, outcome, expected) => {
  const lastBlock = trackLastBlock((message) => !parseSprintResult(message, [1]).missing);
  for (const message of messages) lastBlock.read(message);
  expect(lastBlock.applyTo(outcome)).toEqual(expected);
});

const FILE = 'src/1.1/total.txt';
const VERDICT = `VERIFY RESULT:\nCRITERIA:\n- 1.1 | 1 | MET | ${FILE}:1 does it\n- 1.1 | task 1 | MET | ${FILE}:1 does it`;
/** It sends the agent back once in each call. */
const command = `grep -q 'stop_hook_active": *true' || { echo 'Say goodbye.' >&2; exit 2; }`;
const STOP_HOOK = [{ hooks: [{ type: 'command', command }] }];
const [HOOKED, BYE] = ['Say goodbye.', 'That is all.'];

function amend(home, name, change) {
  put(join(home, name), change(readFileSync(join(home, name), 'utf8')));
}

// `seen` is what the model must have been sent after the block, which proves that the hook and the compaction ran.
test.each(
  [
    {
      cli: 'claude',
      after: 'the output limit, a tool call, a compaction and a Stop hook',
      configure: (home) => put(join(home, '.claude/settings.json'), { hooks: { Stop: STOP_HOOK } }),
      steps: [
        { text: FIRST, finishReason: 'max_tokens' },
        { write: FILE },
        { error: 'overflow' },
        { text: '<summary>A summary.</summary>' },
        { text: BYE },
      ],
      seen: ['Output token limit hit', 'A summary.', HOOKED],
    },
    {
      cli: 'codex',
      after: 'a tool call, a compaction and the output limit',
      configure: (home) =>
        amend(home, '.codex/config.toml', (toml) => `model_auto_compact_token_limit = 1000\n${toml}`),
      steps: [{ text: FIRST, write: FILE }, { text: 'A summary.' }, { text: BYE, finishReason: 'max_output_tokens' }],
      seen: ['A summary.'],
    },
    {
      cli: 'gemini',
      after: 'a hook, a compaction, a tool call and the output limit',
      configure: (home) =>
        amend(home, '.gemini/settings.json', (json) => ({
          ...JSON.parse(json),
          hooks: { AfterAgent: STOP_HOOK },
          model: { compressionThreshold: 0.0001 },
        })),
      steps: [
        { write: FILE },
        { text: FIRST },
        { text: '2 more', shell: 'true' },
        { text: BYE, finishReason: 'MAX_TOKENS' },
      ],
      seen: [HOOKED, 'A side reply.'],
    },
    {
      cli: 'copilot',
      after: 'a tool call and the output limit',
      steps: [
        { text: FIRST, shell: `mkdir -p src/1.1 && echo 5 > ${FILE}` },
        { text: BYE, finishReason: 'length' },
        { text: BYE },
      ],
      seen: [FIRST],
    },
    ...[undefined, 'opencode acp'].map((acp) => ({
      cli: 'opencode',
      acp,
      after: `a tool call, a compaction and the output limit${acp ? ', over ACP' : ''}`,
      steps: [{ text: FIRST, write: FILE }, { error: 'overflow' }, { text: BYE, finishReason: 'length' }],
      seen: ['A side reply.'],
    })),
  ].map(({ after, ...row }) => [row.cli, after, row]),
)('the block of %s counts after %s, at no extra call', async (cli, _, { acp, configure, steps, seen }) => {
  const config = acp && JSON.stringify({ agent: 'mine', agents: { mine: { acp } } });
  const rig = new Rig({ phases: { 1: ['1.1'] }, config });
  const model = (await useAgents(rig, cli))[cli];
  configure?.(rig.env.HOME);
  model.route({ when: '# Unit 1.1:', steps: [{ text: VERDICT }] }, { when: '', steps });

  const running = rig.spawn(['phase-run', '1', '--json']);
  // On a busy machine, the whole run may outlast the rig's patience.
  await until(() => rig.journal().some(({ type }) => type === 'call.finished'));
  const outcome = await running.ended();

  expect(outcome).toExit(0);
  expect(rig.statuses(1)).toEqual({ 1.1: ['x'] });
  expect(JSON.parse(outcome.stdout).usage.calls).toBe(2);
  const sent = model.requests.flatMap(({ step, text }) => (steps.includes(step) ? [text] : [])).join('\n');
  for (const text of seen) expect(sent).toContain(text);
});
