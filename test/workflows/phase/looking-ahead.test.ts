import { expect, test } from 'vitest';
import { planPath, Rig } from '../../support/rig.ts';

test("a skipped sprint's files stay out of its sibling's review and commit", async () => {
  const rig = new Rig({ phases: { 4: ['4.1', '4.2'] } });
  rig.agent.on({ unit: '4.2' }, { exit: 1 });
  const terminal = rig.terminal('4', '--commit', '--strict');
  await terminal.choose(/Skip this/);
  expect(await terminal.ended()).toExit(1);
  expect(rig.git('ls-files', 'src')).toBe('src/4.1/task-1.txt');
  expect(rig.exists('src/4.2/task-1.txt')).toBe(true);
});

test('--on-blocked settles what an earlier run left blocked, with no call', async () => {
  const rig = new Rig({ phases: { 4: [{ id: '4.1', tasks: [{ status: 'BLOCKED' }] }] } });
  expect(await rig.run('4', '--on-blocked', 'cut')).toExit(0);
  expect([rig.statuses(4), rig.agent.calls]).toEqual([{ '4.1': ['CUT'] }, []]);
});

test('a dry run shows the open wave first, what it would refuse, and the phases that --continue reaches', async () => {
  const rig = new Rig({ phases: { 4: ['4.1', '4.2'], 5: ['5.1'] } });
  rig.agent.on({}, { exit: 1 });
  expect(await rig.run('4.2')).toExit(1);
  const dry = async (...args) => JSON.parse((await rig.cli(...args, '--dry-run', '--json')).stdout);
  expect((await dry('4', '--continue')).waves).toEqual([['4.2'], ['4.1'], ['5.1']]);
  expect((await dry('4.1')).warnings.join()).toContain('4.2 in this tree is not finished');
  const refused = await rig.run('4.1');
  expect(refused).toExit(2);
  expect(refused.output).not.toContain('To resume');
});

test.each([
  ['ignored', ['--commit']],
  ['above the repository', []],
])('undo takes back the ticks of a plan that is %s', async (where, flags) => {
  const rig = new Rig({ phases: { 4: ['4.1'] }, files: { '.gitignore': 'docs/\n' } });
  if (where !== 'ignored') expect(await rig.sh('mv docs ..; echo {} > package.json')).toExit(0);
  const plan = () => rig.read(`${where === 'ignored' ? '' : '../'}${planPath(4)}`);
  const before = plan();
  expect(await rig.run('4', ...flags)).toExit(0);
  expect(await rig.cli('undo')).toExit(0);
  expect([plan(), rig.exists('src/4.1')]).toEqual([before, false]);
});

test('check takes a folder of plans', async () => {
  const rig = new Rig({ phases: { 4: [{ id: '4.1', tasks: [{ status: 'maybe' }] }] } });
  const outcome = await rig.cli('check', 'docs/phases');
  expect(outcome).toExit(2);
  expect(outcome.output).toContain('maybe');
});
