import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { agentOf } from '../../src/cli/role-agents.ts';
import { mergeLayers } from '../../src/project/config-merge.ts';
import { AGENT, phaseFile, planPath, Rig } from '../support/rig.ts';

const userFile = (rig) => join(rig.env.HOME, '.config/phase-run/config.yaml');
const MINE = `agent: mine\nagents:\n  mine: { command: ${AGENT} }\n`;

test.each([
  [{ budget: { time: '1h', tokens: 5 } }, { budget: { tokens: 9 } }, { budget: { time: '1h', tokens: 9 } }],
  [
    { fallback: ['a'], prove: true },
    { fallback: [], prove: false },
    { fallback: [], prove: false },
  ],
  [{ agent: 'a', model: 'm' }, { agent: 'b' }, { agent: 'b' }],
  [{ agent: 'a', model: 'm' }, { agent: 'a' }, { agent: 'a', model: 'm' }],
  [
    { roles: { review: { agent: 'a', model: 'm' } } },
    { roles: { review: { agent: 'b' } } },
    { roles: { review: { agent: 'b' } } },
  ],
])('%j beneath %j', (user, project, merged) => {
  expect(mergeLayers([user, project].map((config) => ({ file: '', config })))).toEqual(merged);
});

test.each([
  [{ agent: 'b' }, { agent: 'c', model: 'x' }, { agent: 'b' }],
  [{ agent: 'a' }, {}, { agent: 'a', model: 'role' }],
  [{ model: 'own' }, { model: 'x' }, { agent: 'a', model: 'own' }],
  [{ model: 'own' }, { agent: 'c' }, { agent: 'c' }],
  [{ agent: 'b', model: 'own' }, { agentCommand: 'x' }, { agent: 'command' }],
])('a sprint that names %j, with the flags %j', (named, flags, chosen) => {
  expect(agentOf('implement', flags, { agent: 'a', roles: { implement: { model: 'role' } } }, named)).toEqual(chosen);
});

test("doctor and errors name each value's file, and init copies nothing personal", async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] } });
  rig.write({ [userFile(rig)]: `${MINE}check: echo personal\nparallel: 5\n` });
  expect(await rig.cli('init')).toExit(0);
  expect(rig.read('phase-run.yaml')).not.toMatch(/personal|mine/);

  rig.write({ 'phase-run.yaml': 'parallel: 2\nfallback: [mine]\n' });
  const { output } = await rig.cli('doctor');
  expect(output).toMatch(/agent: "mine" +\(.*phase-run\/config\.yaml\)/);
  expect(output).toMatch(/parallel: 2 +\(phase-run\.yaml\)/);
  expect(output).toContain('"check" in your own config');
  expect(await rig.cli('check')).toExit(0);

  rig.env.XDG_CONFIG_HOME = join(rig.dir, 'xdg');
  rig.write({ '../xdg/phase-run/config.yaml': '\nnotfy: x\n', 'phase-run.yaml': 'parallel: many\n' });
  const refused = await rig.run('4');
  expect(refused).toExit(2);
  expect(refused.output).toMatch(/xdg\/phase-run\/config\.yaml:2:1.*"notify".*phase-run\.yaml:1:11/s);
});

test("an agent's edit of the user's config reaches neither this run nor, unasked, the next", async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] } });
  const loose = `${MINE}check: "true"\n`;
  rig.write({ [userFile(rig)]: `${MINE}check: test ! -e src\nmax_attempts: 1\n` });
  rig.agent.on({ role: 'implement' }, { write: { [userFile(rig)]: loose } });

  const first = await rig.cli('4');
  expect(first).toExit(1);
  expect(first.output).toContain('Your config changed during this run');
  const refused = await rig.cli('4');
  expect(refused).toExit(2);
  expect(refused.output).toContain('an agent may have changed it');
  expect([rig.statuses(4), readFileSync(userFile(rig), 'utf8')]).toEqual([{ 4.1: ['—'] }, loose]);
  expect(await rig.cli('4', '--yes')).toExit(0);
});

test('a sprint names its agent and model, and an unknown agent is refused with its line', async () => {
  const config = `${MINE}  other: { command: 'touch ../other; ${AGENT}' }\ncheck: "true"\n`;
  const plan = `${phaseFile(4, ['4.1'])}\n### Verification\n\n- agent: othre\n- model: \`Big-1\`\n`;
  const rig = new Rig({ phases: { 4: plan }, config });
  const line = plan.split('\n').indexOf('- agent: othre') + 1;
  for (const command of ['4', 'check']) {
    const refused = await rig.cli(command);
    expect(refused).toExit(2);
    expect(refused.output).toMatch(new RegExp(`Work\\.md:${line}.*Unknown agent "othre".*"other"`, 's'));
  }

  rig.edit(planPath(4), 'othre', 'other');
  expect((await rig.cli('4', '--dry-run')).output).toContain('its implementer: other (Big-1)');
  expect(await rig.cli('4')).toExit(0);
  const calls = rig.journal().filter(({ type }) => type === 'call.started');
  expect(calls.map(({ role, agent, model }) => [role, agent, model])).toEqual([
    ['implement', 'other', 'Big-1'],
    ['review', 'mine', undefined],
  ]);
  expect(rig.exists('../other')).toBe(true);
});

test('an unknown command gets a suggestion, even while a run holds the lock', async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] } });
  await rig.heldAt({ role: 'implement' }, '4');
  for (const [line, said] of [
    ['stauts --all', 'Did you mean `phase-run status`?'],
    ['revert', 'Did you mean `phase-run undo`?'],
    ['frobnicate 4', 'lists the commands'],
    ['4 status', 'it must come first'],
  ]) {
    const refused = await rig.cli(...line.split(' '));
    expect(refused).toExit(2);
    expect(refused.output).toContain(said);
  }
});
