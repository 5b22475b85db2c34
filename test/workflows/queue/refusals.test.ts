import { expect, test } from 'vitest';
import type { Rig } from '../../support/rig.ts';
import { BREAK, backlog, ending, expectClean, head } from './backlog.ts';

const relist = (text) => (rig: Rig) => {
  rig.write({ 'tasks.md': text });
  rig.commit('Plan');
};
const CYCLE = '- [ ] T-1 One (depends on: T-2)\n- [ ] T-2 Two (depends on: T-1)\n';

test.each<[string, (rig: Rig) => unknown, RegExp, string[]?]>([
  ['an edited file', (rig) => rig.write({ 'README.md': 'mine\n' }), /README\.md/],
  ['an untracked file', (rig) => rig.write({ 'mine.txt': 'mine\n' }), /mine\.txt/],
  ['a detached HEAD', (rig) => rig.git('checkout', '-q', '--detach'), /branch/i],
  [
    'no git identity',
    (rig) => rig.write({ '../home/.gitconfig': '[user]\nuseConfigOnly = true\n' }),
    /user\.(name|email)/,
  ],
  ['a cycle', relist(CYCLE), /tasks\.md:\d.*T-\d.*T-\d/],
  ['an unknown dependency', relist('- [ ] T-1 One\n- [ ] T-2 Two (depends on: T-9)\n'), /tasks\.md:2.*T-9/],
  ['approval with no terminal', () => {}, /terminal/, ['--require-approval']],
  ['an unknown phase', () => {}, /Billing/, ['--phase', 'Billing']],
  ['a missing list', () => {}, /gone\.md/, ['--tasks', 'gone.md']],
  ['a MAX that is no number', () => {}, /many/, ['many']],
])('%s is refused, and nothing changes', async (_name, arrange, message, flags = []) => {
  const rig = backlog(['T-1']);
  arrange(rig);
  const state = () => [
    Object.entries(rig.everything()).filter(([path]) => !path.startsWith('.git/')),
    rig.git('for-each-ref'),
    rig.git('status', '--porcelain', '--branch'),
  ];
  const before = state();

  const run = await rig.run('work', ...flags);

  expect(run).toExit(2);
  expect(run.stderr).toMatch(message);
  expect(rig.agent.calls).toEqual([]);
  expect(state()).toEqual(before);
});

test('a red baseline calls no agent', async () => {
  const rig = backlog(['T-1'], { files: BREAK.write });
  const start = head(rig);

  const run = await rig.run('work');

  expect(run).toExit(1);
  expect(run.output).toContain('test ! -e broken.txt');
  expect(ending(rig)?.kind).toBe('red-baseline');
  expect(rig.agent.calls).toEqual([]);
  expectClean(rig, start);
});

test('a dry run and `check` need no agent and write nothing', async () => {
  const rig = backlog([
    { id: 'T-1', depends: 'T-2' },
    { id: 'T-2', detail: '## Acceptance Criteria\n\n- [ ] It adds\n' },
  ]);
  rig.write({ '../cycle/tasks.md': CYCLE, 'untitled.md': '- [ ] T-9 Add a part\n' });
  const before = rig.everything();

  const [text, untitled, json, good, bad] = await Promise.all([
    rig.cli('work', '--dry-run'),
    rig.cli('work', '--dry-run', '--tasks', 'untitled.md'),
    rig.cli('work', '--dry-run', '--json'),
    rig.cli('check', 'tasks.md'),
    rig.cli('check', '../cycle/tasks.md'),
  ]);

  for (const outcome of [text, json, good]) expect(outcome).toExit(0);
  expect(text.stdout).toMatch(/^.+ \(tasks\.md\)$/m);
  expect(untitled.stdout).toMatch(/^untitled\.md$/m);
  expect(text.stdout).toMatch(/T-2[\s\S]*T-1/);
  expect(text.stdout).toContain('test ! -e broken.txt');
  expect(JSON.parse(json.stdout)).toMatchObject({
    waves: [['T-2'], ['T-1']],
    units: [
      { id: 'T-1', title: 'Build a part', state: 'open', dependsOn: ['T-2'], tasks: [{ n: 1, status: 'open' }] },
      { id: 'T-2', dependsOn: [], criteria: ['It adds'] },
    ],
    warnings: [],
  });
  expect(bad).toExit(2);
  expect(bad.output).toMatch(/tasks\.md:\d.*T-\d.*T-\d/);
  expect(rig.everything()).toEqual(before);
});
