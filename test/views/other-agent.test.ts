// The advice to use another agent names the setting that decides who plays the role that failed.
import { expect, test } from 'vitest';
import { AGENT, Rig } from '../support/rig.ts';
import { ended, shown, started } from './entries.ts';

const AGENTS = `agents:\n  broken: { command: "exit 1" }\n  spent: { command: "exit 75" }\n  good: { command: ${AGENT} }\n`;

test.each([
  ['implement', {}, '--agent NAME'],
  ['plan', { pinned: ['review'] }, '--agent NAME'],
  ['plan', { pinned: ['plan'] }, 'roles.plan.agent: NAME in phase-run.yaml'],
  ['fix', { byCommand: true }, '--agent NAME in place of --agent-command'],
  ['fix', { byCommand: true, pinned: ['fix'] }, 'roles.fix.agent: NAME in phase-run.yaml in place of --agent-command'],
  ['review', { byCommand: true, pinned: ['review'] }, '--gate-agent NAME'],
  ['wave-test', {}, '--gate-agent NAME'],
  ['evaluate', {}, '--gate-agent NAME'],
])('for %s, cast as %j, it is %s', (role, casting, how) => {
  const opening = { ...started(), casting: { byCommand: false, pinned: [], ...casting } };
  const told = (kind, failure) =>
    shown([opening, ended({ kind, role, units: ['4.1'], agent: 'a', failure: { kind: failure, detail: '' } }, 1)]);
  expect(told('agent-failed', 'crash')).toMatch(new RegExp(`  ${how} +use another agent`));
  for (const failure of ['billing', 'usage-limit'])
    expect(told('agent-paused', failure)).toContain(`use another agent with ${how}.`);
});

test('a judge that is at its limit is replaced by the flag that the pause names', async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] }, config: AGENTS });
  const paused = await rig.cli('4', '--agent', 'good', '--gate-agent', 'spent', '--no-wait');
  const [, flag] = /another agent with (\S+) NAME/.exec(paused.output);
  expect(await rig.follow(paused, /^phase-run 4/, flag, 'good')).toExit(0);
});

test('a role that the config pins, or that runs by a command, is told so', async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] }, config: `${AGENTS}roles:\n  implement: { agent: broken }\n` });
  expect((await rig.cli('4', '--agent', 'good')).output).toMatch(
    /roles\.implement\.agent: NAME in phase-run\.yaml +use/,
  );
  expect((await rig.cli('4', '--agent-command=false')).output).toMatch(/in place of --agent-command +use/);
});
