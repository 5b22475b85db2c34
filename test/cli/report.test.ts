import { expect, test } from 'vitest';
import { fakeClaude } from '../support/fake-claude.ts';
import { Rig } from '../support/rig.ts';

test('time, tokens and cost by role and by unit, in every form', async () => {
  const rig = new Rig({ phases: { 4: [{ id: '4.1', title: 'A \\<script>go()\\</script>' }, '4.2'] } });
  expect(await rig.cli('report')).toExit(2);
  fakeClaude(rig, 0.5);
  const run = await rig.cli('4', '--agent', 'claude', '--json');
  expect(run).toExit(0);
  rig.write({ 'phase-run.yaml': 'chekc: [' });
  rig.cwd = rig.path('src');
  const before = rig.everything();

  const { run: which, ...report } = JSON.parse((await rig.cli('report', '--json')).stdout);
  expect(report).toEqual(JSON.parse(run.stdout));
  expect(which).toMatchObject({ command: 'phase-run 4 --agent claude --json', worktree: null });
  const share = { calls: 2, inputTokens: 1350, costUsd: 0.75 };
  expect(report.usage).toMatchObject({ costUsd: 1.5, byUnit: { '4.1': share, '4.2': share } });

  const { stdout } = await rig.cli('report');
  expect(stdout).toContain('2/2 sprints built');
  expect(stdout).toMatch(/\n {2}total +3 +\S+ +2\.7k +150 +150 +\$1\.50\n/);
  expect(stdout).toMatch(/\n {2}4\.2 +2 +\S+ +1\.4k +75 +75 +\$0\.75\n/);
  expect(stdout.match(/Time and cost/g)).toHaveLength(1);
  const usage = stdout.slice(stdout.indexOf('Time and cost')).split('\n');
  expect(usage.filter((line) => line.length > 60)).toEqual([]);

  const markdown = (await rig.cli('report', '--markdown')).stdout;
  expect(markdown).toMatch(/^\| 4\.1 \| 2 \| .* \| \$0\.75 \|$/m);
  expect(markdown).toContain('go()');
  expect(markdown).not.toContain('<script>');

  const page = await rig.cli('report', '--html', '../../out/run.html');
  expect(page.stdout).toBe(`${rig.dir}/out/run.html\n`);
  expect(rig.read('../out/run.html')).toMatch(/^<!doctype html>[\s\S]*Part 4\.2/i);
  const refused = await rig.cli('report', '--html', '../../out');
  expect(refused).toExit(2);
  expect(refused.stderr).toContain('Cannot write the report');
  expect(rig.everything()).toEqual(before);
});

test('a killed run is reported as interrupted, and a live one does not hide the run before it', async () => {
  const rig = new Rig({ phases: { 4: ['4.1', { id: '4.2', depends: 'Sprint 4.1' }] } });
  expect(await rig.run('4.1', '--no-review')).toExit(0);
  const held = rig.agent.hold({ role: 'implement' });
  const run = rig.start('4', '--no-review');
  await held.reached();
  expect((await rig.cli('report')).stdout).toMatch(/^Run: phase-run 4\.1 [\s\S]*Still running.*phase-run 4 /);
  await run.kill('SIGKILL');

  const report = await rig.cli('report');
  expect(report.stdout).toMatch(/4\.2: not finished[\s\S]*Interrupted: its process/);
  const json = JSON.parse((await rig.cli('report', '--json')).stdout);
  expect(json).toMatchObject({ status: 'interrupted', resume: expect.stringMatching(/^phase-run 4 --no-review/) });
  expect(await rig.follow(report, /^phase-run 4 /)).toExit(0);
  expect(rig.statuses(4)['4.2']).toEqual(['x']);
});
