import { expect, test } from 'vitest';
import { planPath, Rig, until } from '../support/rig.ts';

const after = (id: string, other: string) => ({ id, depends: `Sprint ${other}` });
const implemented = (rig: Rig) => rig.agent.find({ role: 'implement' }).flatMap(({ units }) => units);

test('a sprint starts while a slower one is still at work, and the run log gives its depth', async () => {
  const rig = new Rig({
    phases: { 4: ['4.1', '4.2', after('4.3', '4.2')] },
    config: 'suite: test -d src/4.1 -a -d src/4.3\n',
  });
  rig.agent.on({ role: 'implement', unit: '4.1' }, { wait: () => until(() => implemented(rig).includes('4.3')) });

  expect(await rig.run('4', '--isolate', '--check', 'true')).toExit(0);

  expect(Object.fromEntries(rig.runLog(4).map(({ sprint, wave }) => [sprint, wave]))).toEqual({
    4.1: 1,
    4.2: 1,
    4.3: 2,
  });
  expect(rig.journal()[0]).toMatchObject({ flagArgs: expect.not.arrayContaining(['--no-isolate']) });
});

test('the dry run shows the graph, and why each sprint waits', async () => {
  const sprints = [
    '4.1',
    { id: '4.2', module: 'src/4.1/a.js' },
    { id: '4.3', module: 'package.json' },
    after('4.4', '4.1'),
  ];
  const rig = new Rig({ phases: { 4: sprints }, config: 'isolate: true\n' });
  const wavesOf = async (...flags) => JSON.parse((await rig.run('4', '--dry-run', '--json', ...flags)).stdout).waves;

  expect((await rig.run('4', '--dry-run')).stdout).toMatch(
    /Depth 1\n.*4\.1.*\n.*4\.2.*\n +waits: it overlaps with 4\.1 in src\/4\.1\/a\.js\n.*4\.3.*\n +Depth 2\n.*4\.4.*\n +waits: it depends on 4\.1\n/,
  );
  expect(await wavesOf()).toEqual([['4.1', '4.2', '4.3'], ['4.4']]);
  expect(await wavesOf('--no-isolate')).toEqual([['4.1'], ['4.2', '4.4'], ['4.3']]);
});

test('after a failure nothing new starts and the others land; the next run resumes it without the flag', async () => {
  const rig = new Rig({ phases: { 4: ['4.1', '4.2', '4.3'] } });
  rig.agent.on({ role: 'review', unit: '4.1' }, { verdicts: { '4.1 | 1': 'NOT_MET | README.md:1 wrong' } });
  const hasFailed = () => rig.journal().some(({ type }) => type === 'wave.suspended');
  rig.agent.on({ role: 'implement', unit: '4.2' }, { wait: () => until(hasFailed) });

  expect(await rig.run('4', '--isolate', '--parallel', '2', '--max-attempts', '1', '--check', 'true')).toExit(1);
  expect([rig.exists('src/4.1'), rig.exists('src/4.2'), rig.exists('src/4.3')]).toEqual([false, true, false]);

  rig.agent.reset();
  expect(await rig.run('4', '--check', 'true')).toExit(0);
  expect(implemented(rig).sort()).toEqual(['4.1', '4.2', '4.3']);
  expect(rig.agent.find({ role: 'implement', unit: '4.3' })[0].cwd).toBe(rig.root);
});

test('with --keep-going, a parked sprint holds up only its dependents', async () => {
  const rig = new Rig({ phases: { 4: ['4.1', after('4.2', '4.1'), '4.3'] } });
  const flags = ['--isolate', '--sequential', '--keep-going', '--max-attempts', '1', '--no-review'];

  expect(await rig.run('4', ...flags, '--check', 'test ! -d src/4.1')).toExit(1);

  expect(implemented(rig)).toEqual(['4.1', '4.3']);
  expect(rig.statuses(4)['4.3']).toEqual(['x']);
  expect(rig.git('ls-tree', '-r', '--name-only', 'phase-run/parked/4.1')).toContain('src/4.1/');
});

test("--on-blocked commits its marks, and none of the user's edits", async () => {
  const rig = new Rig({ phases: { 4: [{ id: '4.1', tasks: [{ status: 'BLOCKED' }] }] } });
  rig.edit(planPath(4), 'What phase 4 is for.', 'MINE');

  expect(await rig.run('4', '--isolate', '--commit', '--on-blocked', 'cut')).toExit(0);

  expect(rig.git('show', `HEAD:${planPath(4)}`)).toBe(rig.plan(4).replace('MINE', 'What phase 4 is for.').trimEnd());
  expect(rig.statuses(4)).toEqual({ 4.1: ['CUT'] });
  expect(rig.git('status', '--short')).toBe(` M ${planPath(4)}`);
});

test('the synced design gets a commit of its own, and the sprint is built on it', async () => {
  const files = { 'docs/design/DESIGN.md': '- **Design canvas:** the shop canvas\n' };
  const rig = new Rig({ phases: { 4: ['4.1'] }, files });
  const answer = 'DESIGN SYNC RESULT:\nSTATUS: synced\nTOKENS_CHANGED: accent\n';
  rig.agent.on({ role: 'design-check' }, { write: { 'docs/design/tokens.css': 'new' }, answer });
  rig.agent.on({ role: 'implement' }, { sh: 'test -f docs/design/tokens.css' });
  rig.write({ 'draft.txt': 'mine\n' });

  expect(await rig.run('4', '--isolate', '--commit', '--no-review', '--check', 'true')).toExit(0);

  expect(rig.git('log', '--format=%s')).toBe('Sprint 4.1: Part 4.1\nSync the design\nStart');
  expect(rig.git('status', '--short')).toBe('?? draft.txt');
});

test('a sprint that was sent back for breaking the check of one that landed must pass that check', async () => {
  const rig = new Rig({ phases: { 4: [{ id: '4.1', checks: ['test ! -d src/4.2'] }, '4.2'] } });
  const hasLanded = () => rig.journal().some(({ type }) => type === 'wave.closed');
  rig.agent.on({ role: 'implement', unit: '4.1' }, { wait: () => until(() => implemented(rig).includes('4.2')) });
  rig.agent.on({ role: 'implement', unit: '4.2' }, { wait: () => until(hasLanded) });

  expect(await rig.run('4', '--isolate', '--no-review', '--max-attempts', '1', '--check', 'true')).toExit(1);

  expect([rig.exists('src/4.1'), rig.exists('src/4.2')]).toEqual([true, false]);
});

const building = ({ units }) => ({ write: { [`src/${units[0]}.txt`]: 'built\n' } });

test('work-phase --parallel archives tasks that ran together, within the max and beside uncommitted work', async () => {
  const ids = ['T-001', 'T-002', 'T-003'];
  const rig = new Rig({
    config: 'queue:\n  close: agent\n',
    files: {
      'tasks.md': ids.map((id) => `- [ ] ${id} Build it — [details](tasks/${id}.md)\n`).join(''),
      ...Object.fromEntries(ids.map((id) => [`tasks/${id}.md`, `# ${id}\n\nBuild it.\n`])),
    },
  });
  rig.write({ 'draft.txt': 'mine\n' });
  rig.agent.on({ role: 'implement' }, (call) => ({
    ...building(call),
    wait: () => until(() => implemented(rig).length > 1),
  }));

  const outcome = await rig.run('work', '2', '--parallel', '3', '--check', 'true', '--json');

  expect(outcome).toExit(0);
  const { completed, left } = JSON.parse(outcome.stdout);
  expect(left).toEqual(['T-003']);
  expect(completed).toHaveLength(2);
  for (const { unit, from, to } of completed)
    expect(rig.git('log', '--format=%s', `${from}..${to}`)).toBe(`Close ${unit}\n${unit}: Build it`);
  expect(completed.map(({ to }) => to)).toContain(rig.git('rev-parse', 'HEAD'));
  expect(rig.git('ls-files', 'tasks')).toBe('tasks/T-003.md\ntasks/_done.md');
  expect(rig.git('status', '--short')).toBe('?? draft.txt');
  expect(outcome.stderr).toContain('queue.close: agent does not apply');
});

test('work-phase --strict lets a task under way land, and the next run resumes the one that failed', async () => {
  const rig = new Rig({ files: { 'tasks.md': '- [ ] T-001 One\n- [ ] T-002 Two\n- [ ] T-003 Three\n' } });
  rig.agent.on({ role: 'implement' }, building);
  rig.agent.on(
    { role: 'review', unit: 'T-001', times: 1 },
    { verdicts: { 'T-001 | 1': 'NOT_MET | README.md:1 wrong' } },
  );
  const hasFailed = () => rig.journal().some(({ type }) => type === 'wave.suspended');
  rig.agent.on({ role: 'implement', unit: 'T-002' }, (call) => ({ ...building(call), wait: () => until(hasFailed) }));

  expect(await rig.run('work', '--parallel', '2', '--strict', '--check', 'true')).toExit(1);
  expect(rig.read('tasks.md')).toBe('- [ ] T-001 One\n- [x] T-002 Two\n- [ ] T-003 Three\n');

  expect(await rig.run('work', '1', '--check', 'true')).toExit(0);
  expect(rig.read('tasks.md')).toBe('- [x] T-001 One\n- [x] T-002 Two\n- [ ] T-003 Three\n');
  expect(implemented(rig)).toHaveLength(2);
});

test.each([
  [
    'phases and dependencies',
    '## Phase 1\n### Front\n- [ ] T1 a\n### Back\n- [ ] T2 b\n- [ ] T3 c (depends on: T1)\n## Phase 2\n- [ ] T4 d\n',
    'T1,T2 T3 T4',
  ],
  [
    '[P] marks',
    '## Phase 1\n- [ ] T1 a\n- [ ] T2 [P] b\n- [ ] T3 [P] [US1] c\n## Phase 2\n- [ ] T4 [P] d\n- [ ] T5 e\n',
    'T1 T2,T3 T4 T5',
  ],
])('%s decide which tasks may run together', async (_, list, expected) => {
  const rig = new Rig({ files: { 'tasks.md': list } });

  const { stdout } = await rig.run('work', '--parallel', '4', '--dry-run', '--json');

  expect(JSON.parse(stdout).waves.join(' ')).toBe(expected);
});

test('work-phase refuses --parallel with --no-isolate', async () => {
  const outcome = await new Rig({ files: { 'tasks.md': '- [ ] T1 a\n' } }).run(
    'work',
    '--parallel',
    '2',
    '--no-isolate',
  );

  expect(outcome).toExit(2);
  expect(outcome.stderr).toContain('cannot be used with --no-isolate');
});
