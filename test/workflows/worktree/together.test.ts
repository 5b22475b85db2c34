import { expect, test } from 'vitest';
import { Rig, until } from '../../support/rig.ts';
import { expectNothingLeft, TREE } from './finish-support.ts';

test('two phases are run at once, and finished at once', async () => {
  const rig = new Rig({ phases: { 4: ['4.1'], 5: ['5.1'] }, config: 'check: test -f README.md\n' });
  const holds = ['4.1', '5.1'].map((unit) => rig.agent.hold({ role: 'implement', unit }));
  const runs = ['4', '5'].map((phase) => rig.start(phase, '--worktree', '--cleanup', '--yes'));
  await Promise.all(holds.map((hold) => hold.reached()));
  const early = await rig.cli('finish', '4');
  expect(early).toExit(2);
  expect(early.stderr).toContain('Another run is working');
  for (const hold of holds) hold.release();
  const kept = await Promise.all(runs.map((run) => run.ended()));
  for (const outcome of kept) expect(outcome).toExit(0);
  expect(rig.git('rev-list', '--count', 'main')).toBe('1');

  for (const outcome of await Promise.all(kept.map((run) => rig.follow(run, /finish/)))) expect(outcome).toExit(0);
  expect({ ...rig.statuses(4), ...rig.statuses(5) }).toEqual({ '4.1': ['x'], '5.1': ['x'] });
  expect(rig.git('ls-files', 'src')).toBe('src/4.1/task-1.txt\nsrc/5.1/task-1.txt');
  expect(rig.git('status', '--porcelain')).toBe('');
  expect(rig.agent.calls).toHaveLength(4);
  for (const phase of [4, 5]) expect(rig.runLog(phase)).not.toEqual([]);
  expectNothingLeft(rig);
});

test('an open wave is never merged, and a merge during it is no leak', async () => {
  const rig = new Rig({ phases: { 4: ['4.1'], 5: ['5.1'] }, config: 'check: test -f README.md\n' });
  const hold = rig.agent.hold({ role: 'implement', unit: '4.1' });
  const run = rig.start('4', '--worktree', '--merge', '--cleanup');
  await hold.reached();
  const other = await rig.run('5', '--worktree', '--merge', '--cleanup', '--json');
  expect(other).toExit(0);
  expect(JSON.parse(other.stdout)).toMatchObject({ status: 'done', finish: { status: 'MERGED' } });
  const review = rig.agent.hold({ role: 'review', unit: '4.1' });
  hold.release();
  await review.reached();
  expect(await run.kill('SIGINT')).toExit(130);

  const refused = await rig.cli('finish', '4', '--cleanup');
  expect(refused).toExit(2);
  expect(refused.stderr).toContain('phase-run abandon');
  expect([rig.exists(`${TREE}/src/4.1`), rig.exists('src/4.1')]).toEqual([true, false]);
  expect(await rig.follow(refused, /--worktree/)).toExit(0);
  expect(rig.agent.find({ role: 'implement' })).toHaveLength(2);
  expect({ ...rig.statuses(4), ...rig.statuses(5) }).toEqual({ '4.1': ['x'], '5.1': ['x'] });
  expectNothingLeft(rig);
});

test('a terminal is asked whether to merge, and whether to remove', async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] } });
  const terminal = rig.terminal('4', '--worktree');
  await terminal.choose(/Merge it now/);
  await terminal.choose(/Remove them/);
  await terminal.ended();
  expect(rig.statuses(4)).toEqual({ '4.1': ['x'] });
  expectNothingLeft(rig);
});

test('a phase that is being installed shows as running', async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] }, config: 'worktree: { install: "touch began; sleep 60" }\n' });
  const run = rig.start('4', '--worktree');
  await until(() => rig.exists(`${TREE}/began`));
  const { stdout } = await rig.cli('status');
  expect(await run.kill('SIGINT')).toExit(130);
  expect(stdout).toContain('Phase 4, running');
  expect(stdout).not.toContain('phase-run 4 --worktree');
  expect((await rig.cli('status')).stdout).toContain('Phase 4, not finished');
});

test('a phase that was complete already is not called unmerged', async () => {
  const rig = new Rig({ phases: { 4: [{ id: '4.1', tasks: [{ status: 'x' }] }] } });
  const outcome = await rig.run('4', '--worktree');
  expect(outcome.stdout).toContain('has nothing that main lacks');
  expect(await rig.follow(outcome, /finish/)).toExit(0);
  expectNothingLeft(rig);
});

test("the printed command gives up a worktree's wave from the main checkout", async () => {
  const rig = new Rig({ phases: { 4: [{ id: '4.1', checks: ['test -f never'] }] } });
  const failed = await rig.run('4', '--worktree', '--max-attempts', '1');
  expect(failed).toExit(1);
  const [command] = /phase-run abandon.*? --keep/.exec(failed.output);
  expect(await rig.sh(command)).toExit(0);
  expect((await rig.cli('status')).stdout).not.toContain('Stopped, with work');
});
