import { expect, test } from 'vitest';
import { Rig } from '../support/rig.ts';

const TEMPLATE = 'docs/phases/Phase-1-First-Steps.md';
const APPS = { 'api/go.mod': 'module api\n', 'web: 2/package.json': '{}' };

test('it writes a config that pins only isolation and proofs, and a clean template that calls no agent', async () => {
  const rig = new Rig({ files: { 'app/package.json': '{"scripts":{"test":"true"}}' } });
  rig.program('codex', 'exit 9');
  const made = await rig.cli('init', '--json');

  expect(made).toExit(0);
  expect(JSON.parse(made.stdout)).toMatchObject({
    stacks: ['Node'],
    appRoot: 'app',
    agents: ['codex'],
    checks: [{ command: 'npm test' }],
  });
  expect(rig.read('phase-run.yaml').match(/^[^#\n].*/gm)).toEqual(['isolate: true', 'prove: true']);
  expect(rig.read('phase-run.yaml')).toContain('# agent: codex');
  expect(await rig.run('1')).toExit(0);
  expect(rig.agent.calls).toEqual([]);

  // Every setting that it suggests is valid, and so is the template once a task is opened.
  rig.write({ 'phase-run.yaml': rig.read('phase-run.yaml').replace(/^# (?=\s*[a-z_]+:)/gm, '') });
  rig.edit(TEMPLATE, '| MANUAL |', '| — |');
  expect(JSON.parse((await rig.cli('check', '--json')).stdout)).toMatchObject({ errors: [], warnings: [] });
  expect(JSON.parse((await rig.cli('1', '--dry-run', '--json')).stdout).waves).toEqual([['1.1']]);
});

test('outside git it leaves isolation off', async () => {
  const rig = new Rig({ git: 'none' });

  expect(await rig.cli('init')).toExit(0);
  expect(rig.read('phase-run.yaml')).not.toMatch(/^[^#\n]/m);
});

test('it overwrites nothing, writes no template beside a plan of any kind, and says what it kept', async () => {
  const rig = new Rig({ config: 'parallel: 2\n', files: { 'tasks.md': '- [ ] One thing\n' } });
  const before = rig.everything();
  const again = await rig.cli('init');

  expect(again).toExit(0);
  expect(again.stdout).toMatch(/Kept phase-run\.yaml[\s\S]*Kept your plans.*tasks\.md[\s\S]*phase-run doctor/);
  expect(rig.everything()).toEqual(before);
});

test('several app roots are named without a terminal, and asked for on one', async () => {
  const rig = new Rig({ files: APPS });
  const refused = await rig.cli('init');
  expect(refused).toExit(2);
  expect(refused.stderr).toMatch(/api, web: 2[\s\S]*app_root: api/);
  expect(rig.git('status', '--short')).toBe('');

  const terminal = rig.terminalOf('init');
  await terminal.waitFor(/Several folders/);
  await terminal.choose(/web/);
  await terminal.ended();
  expect(JSON.parse((await rig.cli('init', '--json')).stdout)).toMatchObject({ appRoot: 'web: 2', stacks: ['Node'] });
});

test('init and doctor point out a check that rewrites files', async () => {
  const rig = new Rig({ files: { 'package.json': '{"scripts":{"lint":"biome check --write"}}' } });
  rig.program('npm', 'exit 0');
  for (const command of ['init', 'doctor'])
    expect((await rig.cli(command)).output).toContain('the script "lint" rewrites files (biome check --write)');
});
