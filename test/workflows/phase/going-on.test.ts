import { expect, test } from 'vitest';
import { planPath, Rig } from '../../support/rig.ts';

const GO = ['4', '--keep-going', '--max-attempts', '1'];
const fail = (unit) => ({ verdicts: { [`${unit} | 1`]: 'NOT_MET | README.md:1 no' } });
const branches = (rig) => rig.git('for-each-ref', '--format=%(refname:short)', 'refs/heads/phase-run');
const gitCommand = ({ output }) => /^ +(git .*)$/m.exec(output)[1];
const LINES = 'one\n2\n3\n4\n5\n6\n7\n8\nnine\n';

test("a failed sprint is parked and the user's edit in its file stays; siblings pass, dependents wait, later runs skip it", async () => {
  const phases = { 4: ['4.1', '4.2', { id: '4.3', depends: 'Sprint 4.2' }] };
  const rig = new Rig({ phases, files: { 'src/4.2/a.txt': LINES } });
  const mine = LINES.replace('one', 'mine');
  rig.write({ 'src/4.2/a.txt': mine });
  rig.git('add', 'src');
  const before = [rig.git('rev-parse', 'HEAD'), rig.git('ls-files', '-s')];
  rig.agent.on(
    { role: 'implement', unit: '4.2', times: 1 },
    { write: { 'src/4.2/a.txt': mine.replace('nine', 'theirs') } },
  );
  rig.agent.on({ role: 'review', unit: '4.2', times: 1 }, fail('4.2'));

  const run = await rig.run(...GO);

  expect(run).toExit(1);
  expect(rig.agent.trace(2)).toEqual(['review 4.1,4.2', 'review 4.1']);
  expect(rig.statuses(4)).toEqual({ '4.1': ['x'], '4.2': ['—'], '4.3': ['—'] });
  expect([rig.read('src/4.2/a.txt'), rig.exists('src/4.2/task-1.txt'), branches(rig)]).toEqual([
    mine,
    false,
    'phase-run/parked/4.2',
  ]);
  expect([rig.git('rev-parse', 'HEAD'), rig.git('ls-files', '-s')]).toEqual(before);
  expect((await rig.cli('diff', '4.2')).stdout).toMatch(/parked[\s\S]*\+theirs/);

  expect(JSON.parse((await rig.cli('4', '--dry-run', '--json')).stdout).waves).toEqual([]);
  expect(await rig.run('4')).toExit(1);
  expect(rig.agent.calls).toHaveLength(4);
  expect(await rig.sh(gitCommand(run))).toExit(0);
  expect(rig.read('src/4.2/a.txt')).toBe(mine.replace('nine', 'theirs'));
  expect(await rig.run('4', '--retry-parked')).toExit(0);
});

test('with a file that nobody owns the whole wave is parked, and the passing sprints run again one by one', async () => {
  const rig = new Rig({ phases: { 4: ['4.1', '4.2', '4.3'] } });
  rig.agent.on({ role: 'implement', unit: '4.2' }, { write: { 'stray.txt': 'x' } });
  rig.agent.on({ role: 'review', unit: '4.2' }, fail('4.2'));

  expect(await rig.run(...GO)).toExit(1);

  expect(rig.agent.trace(4)).toEqual(['implement 4.1', 'review 4.1', 'implement 4.3', 'review 4.3']);
  expect(rig.git('show', '--name-only', '--format=', 'phase-run/parked/4.2').split('\n')).toHaveLength(4);
  expect(rig.exists('stray.txt')).toBe(false);
});

test('two parked waves in a row trip the breaker; a blocked sprint only holds up its dependents', async () => {
  const broken = new Rig({ phases: { 4: ['4.1', '4.2', '4.3'] } });
  broken.agent.on({}, { exit: 1 });
  const tripped = await broken.run(...GO, '--sequential');
  expect(tripped).toExit(1);
  expect(tripped.output).toMatch(/The run stopped after \d+ waves parked in a row/);
  expect(branches(broken)).toBe('phase-run/parked/4.1\nphase-run/parked/4.2');

  const rig = new Rig({ phases: { 4: ['4.1', { id: '4.2', depends: 'Sprint 4.1' }, '4.3'] } });
  rig.agent.on({ unit: '4.1' }, { work: false, claim: { blocked: { 1: 'no key' } } });
  expect(await rig.run(...GO, '--sequential', '--no-review', '--commit')).toExit(3);
  expect(rig.statuses(4)).toEqual({ '4.1': ['BLOCKED'], '4.2': ['—'], '4.3': ['x'] });
  expect(rig.git('status', '--porcelain')).toBe('');
});

test('--commit refuses a dirty start, commits each wave with its ticks past a rewriting hook, and undo reverts', async () => {
  const rig = new Rig({
    phases: { 4: ['4.1', '4.2'] },
    config: 'trailer: "Made-By: a script"\ncheck: touch left.out\n',
  });
  const hook = 'grep -q tidy src/4.1/task-1.txt && exit 0; echo tidy >> src/4.1/task-1.txt; exit 1';
  rig.write({ '.git/hooks/pre-commit': `#!/bin/sh\n${hook}\n`, 'mine.txt': 'x' });
  const args = ['4', '--commit', '--sequential', '--no-review'];
  expect(await rig.run(...args)).toExit(2);
  await rig.sh('rm mine.txt');

  expect(await rig.run(...args)).toExit(0);

  expect(rig.agent.calls).toHaveLength(2);
  expect(rig.git('log', '-1', '--name-only', '--format=%B', 'HEAD^').split(/\n+/)).toEqual([
    'Sprint 4.1: Part 4.1',
    'Made-By: a script',
    planPath(4),
    'src/4.1/task-1.txt',
  ]);
  expect(rig.git('show', 'HEAD^:src/4.1/task-1.txt')).toContain('tidy');
  expect(rig.git('status', '--porcelain')).toBe('?? left.out');

  const head = rig.git('rev-parse', 'HEAD');
  const undone = await rig.cli('undo');
  expect(undone).toExit(0);
  expect([rig.git('rev-parse', 'HEAD^'), rig.statuses(4)['4.2'], rig.exists('src/4.2')]).toEqual([head, ['—'], false]);
  expect(await rig.sh(gitCommand(undone))).toExit(0);
  expect(rig.git('diff', head)).toBe('');
});

test("a hook that refuses silently is the implementer's failure, and nothing is ticked", async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] }, files: {} });
  rig.write({ '.git/hooks/pre-commit': '#!/bin/sh\nexit 1\n' });

  expect(await rig.run('4', '--commit', '--no-review', '--max-attempts', '2')).toExit(1);

  expect(rig.agent.calls[1].prompt).toContain('commit was refused');
  expect([rig.statuses(4), rig.git('status', '--porcelain'), rig.git('rev-list', '--count', 'HEAD')]).toEqual([
    { '4.1': ['—'] },
    '?? src/',
    '1',
  ]);
});

test('diff shows one sprint; undo leaves earlier and later edits, refuses a collision, and can be undone', async () => {
  const rig = new Rig({
    phases: { 4: [{ id: '4.1', tasks: [{ status: 'todo' }] }, '4.2'] },
    files: { 'src/4.1/a.txt': LINES },
  });
  const mine = LINES.replace('one', 'before');
  rig.write({ 'src/4.1/a.txt': mine });
  const plan = rig.plan(4);
  rig.agent.on({ unit: '4.1' }, { write: { 'src/4.1/a.txt': mine.replace('5', '\x1b[31mtheirs'), 'both.txt': 'x\n' } });
  expect(await rig.run('4', '--no-review')).toExit(0);

  const { stdout } = await rig.cli('diff', '4.1');
  expect(stdout).toMatch(/shared with 4\.2: both\.txt[\s\S]*\+theirs/);
  expect(stdout).not.toMatch(/src\/4\.2|\+before|Phase-4/);
  expect((await rig.cli('diff', '4.2', '--stat')).stdout).toMatch(/src\/4\.2\/task-1\.txt +\| 1 \+/);

  rig.edit('src/4.1/a.txt', 'theirs', 'collides');
  expect(await rig.cli('undo')).toExit(1);
  expect([rig.statuses(4)['4.1'], rig.exists('both.txt')]).toEqual([['x'], true]);
  rig.edit('src/4.1/a.txt', 'collides', 'theirs');
  rig.edit('src/4.1/a.txt', 'nine', 'after');
  const files = () =>
    Object.entries(rig.everything())
      .filter(([path]) => !/^\.git|\.runs/.test(path))
      .sort();
  const whole = files();

  const undone = await rig.cli('undo');

  expect(undone).toExit(0);
  expect([rig.read('src/4.1/a.txt'), rig.plan(4), rig.exists('src/4.2')]).toEqual([
    mine.replace('nine', 'after'),
    plan,
    false,
  ]);
  expect(await rig.cli('undo')).toExit(2);
  expect(await rig.sh(gitCommand(undone))).toExit(0);
  expect(files()).toEqual(whole);
});

test('abandon parks the open wave, and leaves what the user did since', async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] }, git: 'no-commits' });
  expect(await rig.run('4', '--check', 'test ! -d src', '--max-attempts', '1')).toExit(1);
  rig.write({ 'since.txt': 'mine' });

  const abandoned = await rig.cli('abandon');

  expect(abandoned).toExit(0);
  expect([rig.exists('src'), rig.read('since.txt'), branches(rig)]).toEqual([false, 'mine', 'phase-run/parked/4.1']);
  expect(await rig.sh(gitCommand(abandoned))).toExit(0);
  expect(rig.exists('src/4.1/task-1.txt')).toBe(true);
  expect(JSON.parse((await rig.cli('4', '--dry-run', '--json')).stdout).waves).toEqual([['4.1']]);
});
