import { beforeAll, expect, test } from 'vitest';
import { parseSprintResult } from '../../src/agents/blocks/sprint.ts';
import { trackLastBlock } from '../../src/agents/last-block.ts';
import { installAgentClis, useAgents } from '../support/real-agents.ts';
import { Rig } from '../support/rig.ts';

const [FIRST, SECOND, INVALID] = ['COMPLETED: 1', 'COMPLETED: NONE', 'NOTES: x'].map(
  (line) => `SPRINT RESULT:\n${line}`,
);
const said = (text) => ({ ok: true, text, usage: null });
const failed = (kind) => ({ ok: false, failure: { kind, detail: '' }, usage: null });

beforeAll(installAgentClis);

test.each([
  ['chat follows', [FIRST, 'Bye.'], said('Bye.'), said(FIRST)],
  ['silence follows', [FIRST], failed('no-result'), said(FIRST)],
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

test.each(['claude', 'codex', 'gemini', 'opencode'])(
  '%s may call a tool after its block, at no extra call',
  async (cli) => {
    const rig = new Rig({ phases: { 1: ['1.1'] } });
    const model = (await useAgents(rig, cli))[cli];
    const file = 'src/1.1/total.txt';
    const verdict = `VERIFY RESULT:\nCRITERIA:\n- 1.1 | 1 | MET | ${file}:1 does it\n- 1.1 | task 1 | MET | ${file}:1 does it`;
    model.route(
      { when: '# Your unit: 1.1', steps: [{ text: FIRST, write: file }, { text: 'That is all.' }] },
      { when: '# Unit 1.1:', steps: [{ text: verdict }] },
    );

    const outcome = await rig.cli('1', '--json');

    expect(outcome).toExit(0);
    expect(rig.statuses(1)).toEqual({ 1.1: ['x'] });
    expect(JSON.parse(outcome.stdout).usage.calls).toBe(2);
  },
);
