import { expect, test } from 'vitest';
import { revertLines } from '../../src/git/files/revert-lines.ts';
import { faultEnv } from '../support/kill.ts';
import { Rig, verifyResult } from '../support/rig.ts';

const NOTE = ['--note', 'use hearts, not stars'];
const writes = (write) => ({ work: false, write });
const subjects = (rig: Rig) => rig.git('log', '--format=%s').trim().split('\n');
const filesOf = ({ output }) => [...output.matchAll(/^diff --git a\/(\S+)/gm)].map(([, path]) => path);

test('a sprint of a committed wave is redone across a kill, shown with its phase, and taken back alone', async () => {
  const rig = new Rig({ phases: { 4: ['4.1', '4.2', { id: '4.3', depends: 'Sprint 4.1' }] } });
  for (const unit of ['4.1', '4.2', '4.3'])
    rig.agent.on({ role: 'implement', unit }, writes({ [`src/${unit}/a.txt`]: 'stars\n' }));
  const remark = 'NOTES:\n- 4.2 repeats itself';
  const verdicts = { '*': 'MET | README.md:1 does it' };
  rig.agent.on({ role: 'review' }, (call) => ({ answer: verifyResult(call, verdicts).replace('NOTES: NONE', remark) }));
  expect(await rig.run('4.1', '4.2', '--commit')).toExit(0);
  expect((await rig.run('redo', '4.3', ...NOTE)).output).toContain('4.3 is not built yet');
  rig.write({ 'mine.txt': 'mine\n' });
  rig.commit('Mine');
  expect(await rig.run('4', '--commit')).toExit(0);
  const plan = rig.plan(4);

  rig.agent.reset();
  await (await rig.heldAt({ role: 'implement' }, 'redo', '4.2', '--commit', ...NOTE)).kill('SIGKILL');
  expect(rig.plan(4)).toBe(plan);
  expect((await rig.run('4')).output).toContain('Go on with it: phase-run redo 4.2');
  rig.agent.reset();
  rig.agent.on({ role: 'implement' }, writes({ 'src/4.2/a.txt': 'hearts\n' }));
  const redone = await rig.run('redo', '4.2', '--commit');
  expect(redone).toExit(0);
  expect(redone.output).toContain('3/3 sprints built; tasks: 3 done');
  expect(rig.agent.find({ role: 'implement' }).at(-1).prompt).toMatch(
    /use hearts, not stars[\s\S]*4\.2 repeats itself/,
  );
  expect(rig.agent.find({ role: 'review' }).at(-1).prompt).toMatch(/passed earlier[\s\S]*task 2 .*use hearts/);
  expect([rig.plan(4), subjects(rig)[0]]).toEqual([plan, 'Sprint 4.2: Part 4.2 (amended)']);

  rig.agent.reset();
  rig.agent.on({ role: 'implement' }, { work: false });
  expect((await rig.run('redo', '4.2', '--commit', ...NOTE)).output).toContain('passed, and no file was changed');
  expect((await rig.cli('undo')).output).toContain('the redo of 4.2; its earlier work stays');
  expect(rig.plan(4)).toBe(plan);

  const phase = await rig.cli('diff', '4');
  expect(filesOf(phase)).toEqual(['src/4.1/a.txt', 'src/4.2/a.txt', 'src/4.2/task-2.txt', 'src/4.3/a.txt']);
  expect(phase.output).toMatch(/\+hearts/);
  expect(phase.output).not.toMatch(/-stars/);

  const head = rig.git('rev-parse', 'HEAD');
  const refused = await rig.cli('undo', '4.1');
  expect(refused).toExit(1);
  expect(refused.output).toContain('Later work depends on it: 4.3');
  expect(rig.git('rev-parse', 'HEAD')).toBe(head);

  const undone = await rig.cli('undo', '4.2');
  expect(undone).toExit(0);
  expect(rig.statuses(4)).toEqual({ '4.1': ['x'], '4.2': ['—'], '4.3': ['x'] });
  expect([rig.exists('src/4.2/a.txt'), rig.git('status', '--porcelain')]).toEqual([false, '']);
  expect(filesOf(await rig.cli('diff', '4'))).toEqual(['src/4.1/a.txt', 'src/4.3/a.txt']);
  for (const unit of ['4.3', '4.1']) expect((await rig.cli('undo')).output).toContain(`Reverted ${unit},`);
  expect(rig.statuses(4)).toEqual({ '4.1': ['—'], '4.2': ['—'], '4.3': ['—'] });
  expect(rig.git('ls-files', 'src', 'mine.txt').trim()).toBe('mine.txt');
}, 120_000);

test('an uncommitted sprint keeps its ticks through a failed redo, and its undo goes on after a kill', async () => {
  const rig = new Rig({ phases: { 4: ['4.1', '4.2'] } });
  rig.agent.on({ role: 'implement', unit: '4.2' }, writes({ 'src/4.2/a.txt': 'stars\n' }));
  expect(await rig.run('4', '--no-review')).toExit(0);
  const plan = rig.plan(4);

  rig.agent.reset();
  rig.agent.on(
    { role: 'implement' },
    { ...writes({ 'src/4.2/a.txt': 'half\n' }), claim: { blocked: { 2: 'no font' } } },
  );
  const failed = await rig.run('redo', '4.2', '--no-review', '--max-attempts', '1', ...NOTE);
  expect(failed).toExit(1);
  expect(failed.output).toContain('the change that the user asked for was not made');
  expect(await rig.cli('abandon')).toExit(0);
  expect([rig.plan(4), rig.read('src/4.2/a.txt')]).toEqual([plan, 'stars\n']);

  rig.agent.reset();
  rig.agent.on({ role: 'implement' }, writes({ 'src/4.2/a.txt': 'hearts\n' }));
  expect(await rig.run('redo', '4.2', '--no-review', '--isolate', ...NOTE)).toExit(0);
  expect([rig.plan(4), rig.read('src/4.2/a.txt')]).toEqual([plan, 'hearts\n']);

  rig.write({ 'src/4.2/a.txt': 'mine\n' });
  expect((await rig.cli('undo', '4.2')).output).toContain('Later edits conflict with it in: src/4.2/a.txt');
  rig.write({ 'src/4.2/a.txt': 'hearts\n' });
  const fault = Object.entries(faultEnv({ afterType: 'undo.started' })).map((pair) => pair.join('='));
  expect((await rig.spawn(['env', ...fault, 'phase-run', 'undo', '4.2']).ended()).code).not.toBe(0);
  expect((await rig.cli('undo', '4.1')).output).toContain('Finish it: phase-run undo');
  const undone = await rig.cli('undo');
  expect(undone).toExit(0);
  expect([rig.statuses(4), rig.exists('src/4.2/a.txt')]).toEqual([{ '4.1': ['x'], '4.2': ['—'] }, false]);
  expect(await rig.sh(/git -C .*/.exec(undone.output)[0])).toExit(0);
  expect([rig.plan(4), rig.read('src/4.2/a.txt')]).toEqual([plan, 'hearts\n']);
}, 120_000);

const detail = (id) => `# ${id} Build it\n\n## Acceptance Criteria\n- Part ${id} works\n`;
test.each([
  ['ticked', { 'tasks.md': '- [ ] T-1 One\n- [ ] T-2 Two\n' }, [], '- [ ] T-1 One\n- [x] T-2 Two\n'],
  [
    'archived',
    {
      'tasks.md': '- [T-1 One](tasks/T-1.md)\n- [T-2 Two](tasks/T-2.md)\n',
      'tasks/T-1.md': detail('T-1'),
      'tasks/T-2.md': detail('T-2'),
    },
    ['--isolate'],
    '- [T-1 One](tasks/T-1.md)\n',
  ],
])(
  'a task that was %s is redone, and taken back from beside a later one',
  async (_, files, flags, list) => {
    const rig = new Rig({ files });
    const run = (...args) => rig.run(...args, '--no-review', '--check', 'true');
    for (const unit of ['T-1', 'T-2']) rig.agent.on({ unit }, writes({ [`${unit}.txt`]: 'stars\n' }));
    expect(await run('work')).toExit(0);
    const closed = rig.read('tasks.md');

    rig.agent.reset();
    rig.agent.on({}, writes({ 'T-1.txt': 'hearts\n' }));
    expect(await run('redo', 'T-1', ...flags, ...NOTE)).toExit(0);
    expect([rig.read('tasks.md'), rig.git('show', 'HEAD:T-1.txt').trim()]).toEqual([closed, 'hearts']);

    expect(await rig.cli('undo', 'T-1')).toExit(0);
    expect([rig.read('tasks.md'), rig.exists('T-1.txt'), rig.exists('T-2.txt')]).toEqual([list, false, true]);
    expect(rig.git('status', '--porcelain')).toBe('');
    expect((await run('work', '--dry-run')).output).toContain('T-1');
  },
  120_000,
);

test('undo refuses a sprint that shares a file with its wave, and diff leaves out lines of the user', async () => {
  const rig = new Rig({ phases: { 4: ['4.1', '4.2', { id: '4.3', module: 'a.txt' }] } });
  rig.agent.on({ unit: '4.1' }, { write: { 'a.txt': 'one\n' } });
  rig.agent.on({ unit: '4.3' }, writes({ 'a.txt': 'three\n' }));
  expect(await rig.run('4.1', '4.2', '--no-review')).toExit(0);
  const refused = await rig.cli('undo', '4.2');
  expect(refused).toExit(1);
  expect(refused.output).toContain('It shares files with 4.1, of the same wave: a.txt');

  rig.write({ 'a.txt': 'mine\n' });
  expect(await rig.run('4', '--no-review')).toExit(0);
  expect((await rig.cli('diff', '4')).output.match(/^[-+]\w+$/gm)).toEqual(
    expect.arrayContaining(['+one', '-mine', '+three']),
  );
  expect((await rig.cli('diff', '4')).output).not.toContain('+mine');
});

test('diff finds the runs of a worktree', async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] } });
  rig.agent.on({}, writes({ 'src/4.1/a.txt': 'stars\n' }));
  expect(await rig.run('4', '--worktree', '--no-review')).toExit(0);
  for (const name of ['4', '4.1']) expect(filesOf(await rig.cli('diff', name))).toEqual(['src/4.1/a.txt']);
});

test.each([
  ['a line beside a later change', 'a b', 'A b', 'A B', 'a B'],
  ['a line that was changed again', 'a b', 'A b', 'Z B', undefined],
  ['a line that is there twice', 'a b', 'A b', 'A A', undefined],
  ['a line that was changed again, and whose twin is left', 'A a', 'A A', 'A Z', undefined],
  ['a block with another after it', 'h', 'h a b', 'h a b c', 'h c'],
  ['a removed line whose neighbours went too', 'h a b c d', 'h a c d', 'h d', 'h b d'],
  ['a removed line with no sure place', 'h a b', 'h a', 'new h a', undefined],
])('revertLines on %s', (_, ...texts) => {
  const [before, after, now, expected] = texts.map((text) => text && `${text.replaceAll(' ', '\n')}\n`);
  expect(revertLines(before, after, now)).toBe(expected);
});
