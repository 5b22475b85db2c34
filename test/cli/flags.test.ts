import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { AGENT, Rig } from '../support/rig.ts';

test('--version and --help work outside any project', async () => {
  const rig = new Rig({ git: 'none' });

  const [version, help] = await Promise.all([rig.cli('--version'), rig.cli('--help')]);

  expect(version).toExit(0);
  expect(version.stdout).toContain(JSON.parse(readFileSync('package.json', 'utf8')).version);
  expect(help).toExit(0);
  for (const command of ['check', 'abandon', 'demo']) expect(help.stdout).toContain(command);
});

test('--json puts one object on stdout however the run ends, and progress on stderr', async () => {
  const rig = new Rig({ phases: { 4: ['4.1', { id: '4.2', checks: ['false'] }] } });

  const passed = await rig.run('4.1', '--json');
  const failed = await rig.run('4', '--json', '--max-attempts', '1');
  const refused = await rig.run('9', '--json');

  expect([passed.code, failed.code, refused.code]).toEqual([0, 1, 2]);
  const reports = [passed, failed, refused].map((run) => JSON.parse(run.stdout));
  for (const report of reports.slice(0, 2)) {
    expect(report).toMatchObject({ status: expect.any(String), usage: expect.any(Object) });
    expect(report.units).toMatchObject([
      { id: '4.1', state: 'complete' },
      { id: '4.2', state: 'open' },
    ]);
  }
  expect(new Set(reports.map((report) => report.status)).size).toBe(3);
  expect(passed.stderr).toContain('4.1');
});

test('a run works from a folder inside the project, and from anywhere with -C, as does its resume command', async () => {
  const rig = new Rig({ phases: { 4: ['4.1', { id: '4.2', checks: ['test -f ../mended'] }] }, files: { 'a/b/c': '' } });

  rig.cwd = rig.path('a/b');
  expect(await rig.run('4.1')).toExit(0);
  rig.cwd = rig.env.HOME;
  const stopped = await rig.run('-C', '../project', '4', '--max-attempts', '1');
  expect(stopped).toExit(1);
  rig.write({ '../mended': '' });
  expect(await rig.follow(stopped, /^phase-run (?!.*abandon)/)).toExit(0);

  expect(new Set(rig.agent.calls.map((call) => call.cwd))).toEqual(new Set([rig.root]));
  expect(rig.statuses(4)).toEqual({ '4.1': ['x'], '4.2': ['x'] });
});

test('the config names an agent for each role, and a project may override a prompt', async () => {
  const rig = new Rig({
    phases: { 4: ['4.1'] },
    config: `agent: maker
roles:
  review: { agent: judge }
agents:
  maker: { command: WHO=maker ${AGENT} }
  judge: { command: WHO=judge ${AGENT} }
`,
    files: { '.phase-run/skills/implement/SKILL.md': 'Our own way to implement.\n' },
  });

  expect(await rig.cli('4')).toExit(0);

  expect(rig.agent.calls.map((call) => `${call.role} ${call.env.WHO}`)).toEqual(['implement maker', 'review judge']);
  expect(rig.agent.calls[0].prompt).toContain('Our own way to implement.');
});

test('no escape code reaches the output, and no secret of the environment is printed or stored', async () => {
  const rig = new Rig({
    phases: { 4: [{ id: '4.1', title: 'Red \x1b[31mtitle', checks: ['echo $SHOP_API_KEY; false'] }] },
  });
  const secret = 'not-a-real-key-0123456789';
  rig.env.SHOP_API_KEY = secret;
  rig.agent.on({}, { claim: { completed: [1], notes: `\x1b]0;title\x07 used ${secret}` }, stderr: secret });

  const run = await rig.run('4', '--verbose', '--max-attempts', '2');

  expect(run).toExit(1);
  expect(run.output).not.toContain('\x1b');
  expect(run.output).not.toContain(secret);
  const holders = Object.entries(rig.everything()).filter(([, bytes]) => bytes?.includes(secret));
  expect(holders.map(([path]) => path)).toEqual([]);
});
