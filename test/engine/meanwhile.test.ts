// What a user does while a wave is stopped.
import { expect, test } from 'vitest';
import { Rig } from '../support/rig.ts';
import { STEPS } from '../support/step-plan.ts';

const ONCE = ['--max-attempts', '1'];
const MINE = 'mended by hand\n';
const WORKFLOWS = [
  ['a phase', ['4'], { phases: { 4: ['4.1'] } }],
  ['a step plan', ['steps', 'plan.md'], { files: { 'plan.md': STEPS.replace(/### Phase: Query\n.*\n/, '') } }],
];

test.each(WORKFLOWS)('committing the stopped work of %s leaves it in the tree', async (_, command, options) => {
  const rig = new Rig({ ...options, config: 'check: "! grep -qs broken src/4.1/a.txt"\n' });
  rig.agent.on({ role: 'implement', times: 1 }, { write: { 'src/4.1/a.txt': 'broken\n', 'src/4.1/b.txt': 'b\n' } });
  expect(await rig.run(...command, ...ONCE)).toExit(1);
  rig.write({ 'src/4.1/a.txt': MINE });
  rig.commit('Work so far');

  const resumed = await rig.run(...command, ...ONCE);

  expect(resumed).toExit(0);
  expect(resumed.output).not.toContain('wiped');
  expect([rig.read('src/4.1/a.txt'), rig.read('src/4.1/b.txt')]).toEqual([MINE, 'b\n']);
  expect(rig.agent.find({ role: 'review' })[0].prompt).toContain(`+${MINE}`);
});

test.each(['--continue', '--finalize'])(
  'under --commit, work that was ticked by hand must be committed too (%s)',
  async (flag) => {
    const rig = new Rig({ files: { 'plan.md': STEPS } });
    const command = ['steps', 'plan.md', '--commit', flag];
    const held = rig.agent.hold({ unit: 'Index' }, { write: { 'index.txt': 'x\n' } });
    const running = rig.start('steps', 'plan.md', '--commit');
    await held.reached();
    await running.kill('SIGTERM');
    rig.edit('plan.md', '1. Add', '1. [x] Add');
    if (flag === '--finalize') rig.edit('plan.md', '2. Add', '2. [x] Add');

    const refused = await rig.run(...command);
    expect(refused).toExit(2);
    expect(refused.output).toMatch(/Uncommitted: .*index\.txt/);
    expect(rig.read('plan.md')).not.toContain('completed');

    rig.commit('The index');
    expect(await rig.run(...command)).toExit(0);
    expect(rig.git('status', '--porcelain')).toBe('');
  },
);

test('under --commit, the decision on an earlier blocker is committed', async () => {
  const rig = new Rig({ phases: { 4: [{ id: '4.1', tasks: ['One', { text: 'Two', status: 'BLOCKED' }] }] } });
  rig.edit('docs/phases/Phase-4-Work.md', '| — |', '| x |');
  rig.commit('Tick');

  expect(await rig.run('4', '--commit', '--on-blocked', 'defer')).toExit(0);

  expect(rig.statuses(4)).toEqual({ '4.1': ['x', 'DEFERRED'] });
  expect(rig.git('status', '--porcelain')).toBe('');
});

test('an ignored env file that was overwritten before a kill can be brought back', async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] }, files: { '.gitignore': '.env*\n' } });
  rig.write({ '.env': 'KEY=only-copy\n', '.env.other': 'D=never-kept\n' });
  const held = rig.agent.hold({}, { write: { '.env': 'KEY=\n' } });
  const running = rig.start('4');
  await held.reached();
  await running.kill('SIGKILL');

  const resumed = await rig.run('4');

  expect(resumed).toExit(0);
  expect(await rig.sh(/(?<=To restore it: )cp .*/.exec(resumed.output)[0])).toExit(0);
  expect(rig.read('.env')).toBe('KEY=only-copy\n');
  expect((await rig.sh('ls .git/phase-run/held-env-files')).stdout).toBe('');
});
