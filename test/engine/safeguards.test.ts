import { expect, test } from 'vitest';
import { Rig, until } from '../support/rig.ts';

const ONCE = ['--no-review', '--max-attempts', '1'];
const TOKEN = ['ghp', 'wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx'].join('_');
const LIST = { 'tasks.md': '- [ ] T-1 Build it\n' };

test('undo refuses to remove a file that has been ignored since, as no snapshot holds it', async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] } });
  expect(await rig.run('4', ...ONCE)).toExit(0);
  rig.write({ '.gitignore': 'task-1.txt\n', 'src/4.1/task-1.txt': 'mine' });

  expect(await rig.cli('undo')).toExit(1);
  expect(rig.read('src/4.1/task-1.txt')).toBe('mine');
});

test("low confidence excuses what was there before, and not the agent's own doing", async () => {
  const rig = new Rig({
    phases: { 4: [{ id: '4.1', tasks: [{ status: '~' }] }] },
    files: { 'a.txt': 'a', 'b.txt': 'b' },
  });
  await rig.sh('rm a.txt');
  rig.agent.on({}, { remove: ['b.txt'] });

  const { findings } = JSON.parse((await rig.run('4', ...ONCE, '--json')).stdout);

  expect(findings.filter(({ file }) => file)).toMatchObject([
    { file: 'a.txt', blocking: false },
    { file: 'b.txt', blocking: true },
  ]);
});

test("a check's leftover counts as source once it is committed", async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] }, files: LIST, config: 'check: touch gen.txt\n' });
  expect(await rig.run('4', ...ONCE)).toExit(0);
  rig.commit('Keep it');
  rig.write({ 'gen.txt': 'mine' });

  const refused = await rig.run('work');

  expect(refused).toExit(2);
  expect(refused.output).toContain('gen.txt');
});

test("parking after a kill leaves the user's commit on the branch", async () => {
  const rig = new Rig({ files: LIST, config: 'check: test ! -d work\n' });
  const held = rig.agent.hold({});
  const first = rig.start('work', ...ONCE);
  await held.reached();
  await first.kill('SIGKILL');
  await rig.sh('echo mine > mine.txt && git add mine.txt && git commit -qm Mine');

  expect(await rig.run('work', ...ONCE)).toExit(1);

  expect([rig.git('log', '-1', '--format=%s'), rig.read('mine.txt'), rig.git('status', '--porcelain')]).toEqual([
    'Mine',
    'mine\n',
    '',
  ]);
  expect(rig.git('show', 'work-phase/T-1:work/T-1/task-1.txt')).toContain('T-1');
});

test('a commit whose hook broke the checks does not stay', async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] }, config: 'check: "! grep -rq broken src"\n' });
  rig.write({ '.git/hooks/pre-commit': '#!/bin/sh\necho broken > src/4.1/task-1.txt; git add src\n' });

  expect(await rig.run('4', '--commit', ...ONCE)).toExit(1);

  expect([rig.git('log', '--format=%s'), rig.statuses(4)]).toEqual(['Start', { '4.1': ['—'] }]);
});

test('a file that a Module cell names is judged even in a folder called build', async () => {
  const rig = new Rig({
    phases: { 4: [{ id: '4.1', module: 'src/, build/release.js' }] },
    files: { 'package.json': '{}' },
  });
  rig.agent.on({}, { write: { 'build/release.js': TOKEN } });

  const run = await rig.run('4', ...ONCE);

  expect(run).toExit(1);
  expect(run.output).toContain('build/release.js:1 adds a credential');
});

test('a credential that a worker commits and then removes keeps its commits off the branch', async () => {
  const rig = new Rig({ files: LIST });
  rig.agent.on(
    {},
    { write: { key: TOKEN }, sh: 'git add -A && git commit -qm a && git rm -q key && git commit -qm b' },
  );

  expect(await rig.run('work', ...ONCE)).toExit(1);

  expect(rig.git('log', '--format=%s')).toBe('Start');
});

test('waiving a task that nobody did does not run its sprint for ever', async () => {
  const rig = new Rig({ phases: { 4: [{ id: '4.1', tasks: ['One', 'Two'] }] } });
  rig.agent.on({}, { claim: { completed: [1] } });
  const { findings } = JSON.parse((await rig.run('4', ...ONCE, '--json')).stdout);
  rig.write({ 'phase-run.yaml': `waive: [${findings.find(({ kind }) => kind === 'unaccounted').id}]\n` });

  expect(await rig.run('4', ...ONCE)).toExit(1);

  expect([rig.statuses(4), rig.agent.calls.length]).toEqual([{ '4.1': ['x', '—'] }, 1]);
});

test('verify --strict --sync ticks nothing on PARTIAL', async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] } });
  rig.write({ 'src/4.1/a.txt': 'x' });

  const run = await rig.cli('verify', '4.1', '--no-review', '--strict', '--sync');
  expect(run).toExit(1);
  expect(run.stdout).toMatch(/^STATUS: PARTIAL\nMEANING: nothing failed, .*--strict does not accept that$/m);

  expect(rig.statuses(4)).toEqual({ '4.1': ['—'] });
});

test('after a pause on too many files, ignoring their folder lets the wave pass', async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] } });
  rig.agent.on({}, { sh: `mkdir out && node -e "for (let n = 0; n < 5100; n++) fs.writeFileSync('out/' + n, '')"` });
  const paused = await rig.run('4', ...ONCE);
  expect(paused).toExit(3);
  rig.write({ '.gitignore': 'out/\n' });

  expect(await rig.follow(paused, /^phase-run 4/)).toExit(0);
});

test('an ignored env file that agents overwrite or delete is reported once, and the printed command brings it back', async () => {
  const rig = new Rig({
    phases: { 4: ['4.1', '4.2'] },
    files: { '.gitignore': '.env*\n' },
  });
  const mine = { '.env': 'KEY=only-copy\n', 'src/.env.local': 'B=2\n' };
  rig.write({ ...mine, '.env.test': 'C=3\n', '.env.other': 'D=never-stored\n' });
  expect(await rig.sh('mkfifo .env.pipe')).toExit(0);
  rig.agent.on(
    { unit: '4.1' },
    { sh: 'echo KEY= > .env; rm src/.env.local; echo E=5 >> .env.test; mkdir -p src/4.1; echo a > src/4.1/a.txt' },
  );
  // The files are looked at when a call ends, so the other call must not end among those edits.
  rig.agent.on({ unit: '4.2' }, { wait: () => until(() => rig.exists('src/4.1/a.txt')) });

  const outcome = await rig.run('4', ...ONCE);

  expect(outcome).toExit(0);
  expect(outcome.output.match(/\S+(?=: warning: This file was \w+ while an agent)/g)).toEqual([
    '.env',
    '.env.test',
    'src/.env.local',
  ]);
  expect(outcome.output).not.toContain('only-copy');
  const commands = outcome.output.match(/(?<=To restore it: )cp .*/g);
  expect(commands).toHaveLength(2);
  await rig.sh(commands.join(' && '));
  for (const [name, text] of Object.entries(mine)) expect(rig.read(name)).toBe(text);
  expect((await rig.sh('grep -rl never-stored .git')).stdout).toBe('');
});

test('undo says in its JSON why it refuses commits that have left the branch', async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] } });
  expect(await rig.run('4', ...ONCE, '--commit')).toExit(0);
  rig.git('reset', '-q', '--hard', 'HEAD~');

  const outcome = await rig.cli('undo', '--json');

  expect(outcome).toExit(1);
  expect(JSON.parse(outcome.stdout).ending.detail).toBe('Its commits are not on this branch.');
});

test('a note on an overwritten file that held uncommitted work says how to see it again', async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] }, files: { 'clean.txt': 'committed' } });
  rig.write({ 'notes.txt': 'mine\n' });
  rig.agent.on({}, { write: { 'notes.txt': '', 'clean.txt': '' } });

  const { stdout } = await rig.run('4', ...ONCE);

  const commands = new Set(stdout.match(/git show \w+/g));
  expect(commands.size).toBe(1);
  expect((await rig.sh([...commands][0])).stdout).toBe('mine\n');
});
