import { expect, test } from 'vitest';
import { mergeList } from '../../../src/plans/tasks/merge.ts';
import { AGENT, Rig } from '../../support/rig.ts';
import { backlog, workPath } from '../queue/backlog.ts';

const TREE = '.claude/worktrees/queue-tasks';

test('a night in a worktree survives a kill, leaves the checkout alone, and is merged with a task parked', async () => {
  const rig = backlog(['T-001', 'T-002', { id: 'T-003', depends: 'T-002' }]);
  rig.write({ 'README.md': 'mine\n', 'draft.txt': 'mine too\n' });
  const checkout = () => [rig.git('rev-parse', 'HEAD'), rig.git('status', '--porcelain'), rig.read('tasks.md')];
  const before = checkout();
  const night = ['work', '--worktree', '--max-attempts', '1'];

  const running = await rig.heldAt({ role: 'implement', unit: 'T-002', times: 1 }, ...night);
  expect((await rig.cli('status')).output).toContain(`List tasks, running: ${TREE}`);
  await running.kill('SIGKILL');
  const early = await rig.cli('finish');
  expect(early).toExit(2);
  expect(early.output).toContain('The list "tasks" stopped in the middle of a task');

  rig.agent.on({ role: 'implement', unit: 'T-002' }, { write: { 'broken.txt': 'half done\n' } });
  const resumed = await rig.follow(early, /--worktree/);
  expect(resumed).toExit(1);
  expect(resumed.output).toContain('Merge it into main with: phase-run finish tasks');
  expect(rig.agent.find({ role: 'implement', unit: 'T-001' })).toHaveLength(1);
  expect(checkout()).toEqual(before);
  expect(JSON.parse((await rig.cli('status', '--json')).stdout).worktrees).toMatchObject([
    { list: 'tasks', branch: 'queue/tasks', state: 'ready', next: 'phase-run finish tasks' },
  ]);
  expect((await rig.cli('status')).output).toMatch(/1\/3 tasks(?!,)/);
  expect((await rig.cli('report')).output).toContain('work-phase/T-002');
  expect((await rig.cli('log', 'T-001')).output).toContain('T-001');

  const merged = await rig.cli('finish', '--cleanup');
  expect(merged).toExit(0);
  expect(merged.output).toContain('T-002 is parked, and not merged: its work is on work-phase/T-002.');
  expect(merged.output).toContain('Still open: T-003.');
  expect([workPath('T-001'), 'broken.txt', TREE].map((path) => rig.exists(path))).toEqual([true, false, false]);
  expect(rig.git('status', '--porcelain')).toBe(before[1]);
  expect(rig.git('branch', '--format=%(refname:short)')).toBe('main\nwork-phase/T-002');
});

test('a list that the user edits meanwhile is merged or refused, and a later night sees the edit', async () => {
  const list = 'plans/next.md';
  const rig = new Rig({ files: { [list]: '- [ ] T-1 One\n- [ ] T-2 Two\n' }, config: 'check: "true"\n' });
  const night = () =>
    rig
      .spawn(['work-phase', '--worktree', '--tasks', list, '--parallel', '2', '--no-review', '--agent-command', AGENT])
      .ended();
  expect(await night()).toExit(0);
  expect((await rig.cli('clean')).output).toContain('2 idle workspaces');
  expect((await rig.cli('finish', 'tasks')).output).toContain('phase-run finish plans-next');

  rig.edit(list, 'T-2 Two', 'T-2 Two, in blue');
  rig.commit('Change a task that is built');
  const refused = await rig.cli('finish');
  expect(refused).toExit(1);
  expect(refused.output).toMatch(/CONFLICT.*\n\s+plans\/next\.md\n.*you changed T-2 after/);

  rig.write({ [list]: '- [ ] T-1 One\n- [ ] T-2 Two\n- [ ] T-3 Three\n' });
  rig.commit('Add a task instead');
  const merged = await rig.cli('finish', '--json');
  expect(JSON.parse(merged.stdout)).toMatchObject({ status: 'MERGED', list: 'plans-next', left: { open: ['T-3'] } });
  expect(rig.read(list)).toBe('- [x] T-1 One\n- [x] T-2 Two\n- [ ] T-3 Three\n');

  rig.edit(list, '- [ ] T-3 Three', '- [ ] T-4 Four');
  rig.commit('Swap a task');
  expect(await night()).toExit(0);
  expect(rig.git('show', `queue/plans-next:${list}`)).toContain('- [x] T-4 Four');
});

test('finish asks which of two worktrees is meant, and an agent resolves a conflict in the work of a list', async () => {
  const rig = backlog(['T-001'], { files: { 'other.md': '- [x] T-009 Add a page\n' } });
  expect(await rig.run('work', '--worktree', '--no-review')).toExit(0);
  expect(await rig.run('work', '--worktree', '--tasks', 'other.md')).toExit(0);
  const asked = await rig.cli('finish');
  expect(asked).toExit(2);
  expect(asked.output).toMatch(/finish other\s+phase-run finish tasks/);

  rig.write({ [workPath('T-001')]: 'mine\n' });
  rig.commit('Write the same file');
  const answer = 'FIX RESULT:\nSTATUS: fixed\nNOTES: kept both';
  rig.agent.on({ role: 'resolve-conflict' }, { write: { [workPath('T-001')]: 'both\n' }, answer });
  expect(await rig.run('finish', 'tasks', '--resolve', '--cleanup')).toExit(0);
  expect(rig.read(workPath('T-001'))).toBe('both\n');
  expect((await rig.cli('status')).output).toContain('tasks.md (1/1 task)');
});

test.each([
  [
    'a task added between two ticks',
    '[ ] a\n[ ] b\n',
    '[ ] a\n[ ] n\n[ ] b\n',
    '[x] a\n[x] b\n',
    '[x] a\n[ ] n\n[x] b\n',
  ],
  ['a task added after an archived one', '[ ] a\n', '[ ] a\n[ ] n\n', '', '[ ] n\n'],
  [
    'an open neighbour reworded',
    '[ ] a\r\n[ ] b\r\n',
    '[ ] a\r\n[ ] B\r\n',
    '[x] a\r\n[ ] b\r\n',
    '[x] a\r\n[ ] B\r\n',
  ],
  ['a done task reworded', '[ ] a\n', '[ ] A\n', '[x] a\n', null],
  ['a criterion added to a done task', '[ ] a\n', '[ ] a\n\n  and more\n', '[x] a\n', null],
  ['a done task removed', '[ ] a\n[ ] b\n', '[ ] b\n', '[x] a\n[ ] b\n', null],
  ['two tasks that read the same', '[ ] a\n', '[ ] a\n[ ] a\n', '[x] a\n', null],
  ['a line added in the worktree', '[ ] a\n[ ] b\n', '[ ] a\n[ ] b\n[ ] n\n', '[ ] a\nnew\n[ ] b\n', null],
])('merging a list: %s', (_, base, edited, worked, merged) => {
  expect(mergeList(base, edited, worked)).toBe(merged);
});
