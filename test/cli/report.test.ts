import { statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { fakeClaude } from '../support/fake-claude.ts';
import { planPath, Rig } from '../support/rig.ts';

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
  expect((await rig.cli('report', '--html', '-')).stdout).toMatch(/Interrupted.*To resume.*phase-run 4 --no-review/s);
  const json = JSON.parse((await rig.cli('report', '--json')).stdout);
  expect(json).toMatchObject({ status: 'done', run: { command: expect.stringMatching(/^phase-run 4\.1 /) } });
  expect(await rig.follow(report, /^phase-run 4 /)).toExit(0);
  expect(rig.statuses(4)['4.2']).toEqual(['x']);
});

test('a live run is running in the page, and the JSON is only ever of a run that has ended in this tree', async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] } });
  rig.git('worktree', 'add', '-q', '../other');
  const held = rig.agent.hold({ role: 'implement' });
  const run = rig.start('4', '--no-review');
  await held.reached();
  expect(await rig.cli('report', '--html', '../live.html')).toExit(0);
  const words = rig.read('../live.html').replace(/<style>.*<\/style>|<[^>]+>/g, '');
  expect(words).toMatch(/Running.*Building Sprint 4\.1.*phase-run log --follow/s);
  expect(words).not.toMatch(/Stopped|To resume/);
  expect(await rig.cli('report', '--json')).toExit(2);
  held.release();
  expect(await run.ended()).toExit(0);
  expect(await rig.cli('report', '--json')).toExit(0);

  rig.cwd = rig.path('../other');
  expect(await rig.cli('report', '--json')).toExit(2);
  expect(await rig.cli('report')).toExit(0);
});

test('--html prints for "-", and replaces only a page or an empty file', async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] }, files: { 'empty.html': '' } });
  expect(await rig.run('4', '--no-review')).toExit(0);
  await rig.sh('mkfifo ../pipe');
  const before = rig.everything();
  for (const file of [planPath(4), '../pipe', '']) expect(await rig.cli('report', '--html', file)).toExit(2);
  expect(statSync(rig.path('../pipe')).isFIFO()).toBe(true);
  expect(await rig.cli('render', planPath(4), '-o', 'README.md')).toExit(2);
  const printed = await rig.cli('report', '--html', '-');
  expect(rig.everything()).toEqual(before);

  for (const _ of ['empty', 'a page']) expect(await rig.cli('report', '--html', 'empty.html')).toExit(0);
  expect(rig.read('empty.html')).toBe(printed.stdout);
});

test('a command in the markdown is code, as it was typed', async () => {
  const rig = new Rig({ phases: { 1: ['1.1', '1.2'] } });
  expect(await rig.run('1.1', '--no-review', '--note', 'a.  b')).toExit(0);
  const { stdout } = await rig.cli('report', '--markdown');
  expect(stdout).toMatch(/^# Run: `phase-run 1\.1 .*--note 'a\. {2}b'/m);
  expect(stdout).toMatch(/^- To run the rest of the phase: `phase-run 1 .*--note 'a\. {2}b'.*`$/m);
});

test.each([
  ['a separate git directory', 'git init -q --separate-git-dir ../store', '.'],
  [
    'a submodule',
    'git init -q ../outer && git -C ../outer -c protocol.file.allow=always submodule add -q ../project part',
    '../outer/part',
  ],
])("with %s, another worktree is led to the main checkout's run", async (_, setUp, main) => {
  const rig = new Rig({ phases: { 4: ['4.1'] } });
  expect(await rig.sh(setUp)).toExit(0);
  rig.cwd = rig.path(main);
  rig.git('-C', main, 'worktree', 'add', '-q', rig.path('../other'));
  await (await rig.heldAt({ role: 'implement' }, '4')).kill('SIGTERM');
  rig.cwd = rig.path('../other');
  expect((await rig.cli('report')).stdout).toContain(`cd ${rig.path(main)} && phase-run 4`);
});
