import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Rig, until } from '../support/rig.ts';

const savedIn = ({ output }) => /refs\/phase-run\/saved\/\w+/.exec(output)?.[0];
const ONCE = ['--isolate', '--no-review', '--max-attempts', '1'];

test("an agent's files in build folders land, output does not, and an edit made in the queue is saved", async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] }, files: { 'package.json': '{}' } });
  const write = { 'build/run.js': 'run', 'dist/notes.txt': 'notes', 'dist/out.txt': '', 'dist/a.min.js': '' };
  rig.agent.on({ role: 'implement' }, { write });
  // Only the merge queue's check runs without the build output, and it edits the unit's workspace.
  const edit = `if [ -f dist/a.min.js ]; then pwd > ${rig.dir}/at; else echo fix > "$(cat ${rig.dir}/at)/fix.txt"; fi`;
  const check = `test ! -d src || { test -f build/run.js && echo out > dist/out.txt && ${edit}; }`;

  const outcome = await rig.run('4', ...ONCE, '--commit', '--check', check);

  expect(outcome).toExit(0);
  expect(rig.git('ls-files', 'build', 'dist')).toBe('build/run.js\ndist/notes.txt');
  expect(rig.git('status', '--short')).toBe('');
  expect(outcome.output).toContain('has been saved: fix.txt\n');
  expect(rig.git('show', `${savedIn(outcome)}:fix.txt`)).toBe('fix');
});

test.each(['--keep-going', 'abandon'])(
  "a branch parked by %s holds none of the user's uncommitted work",
  async (how) => {
    const lines = '1\n2\n3\n4\n5\n';
    const rig = new Rig({ phases: { 4: ['4.1'] }, files: { 'package.json': '{}', 'src/4.1/both.txt': lines } });
    const mine = lines.replace('1', 'PRIVATE');
    rig.write({ 'notes.txt': 'PRIVATE\n', 'src/4.1/draft.txt': 'PRIVATE\n', 'src/4.1/both.txt': mine });
    const write = {
      'src/4.1/new.txt': 'agent\n',
      'src/4.1/draft.txt': 'PRIVATE\nagent\n',
      'src/4.1/both.txt': mine.replace('5', 'agent'),
    };
    rig.agent.on({ role: 'implement' }, { write: { ...write, 'dist/run.js': 'run' } });
    const flags = [...ONCE, '--check', 'test ! -f src/4.1/new.txt'];

    const outcome = await rig.run('4', ...flags, ...(how === 'abandon' ? [] : [how]));
    const parked = how === 'abandon' ? await rig.cli(how) : outcome;

    expect(rig.git('log', '--branches', '-p')).not.toContain('PRIVATE');
    expect(rig.git('rev-parse', 'phase-run/parked/4.1^')).toBe(rig.git('rev-parse', 'HEAD'));
    expect(rig.git('show', 'phase-run/parked/4.1:src/4.1/both.txt')).toBe('1\n2\n3\n4\nagent');
    const saving = how === 'abandon' ? await rig.cli('clean') : outcome;
    expect(rig.git('show', `${savedIn(saving)}:dist/run.js`)).toBe('run');
    if (how !== 'abandon') {
      expect(outcome.output).toContain('has been saved: dist/run.js\n');
      await rig.run('4', ...flags, how, '--retry-parked');
      expect(rig.agent.trace()).toEqual(['implement 4.1', 'implement 4.1']);
    }
    expect(await rig.sh(/git diff-tree .*git apply/.exec(parked.output)?.[0] as string)).toExit(0);
    for (const [path, text] of Object.entries(write)) expect(rig.read(path)).toBe(text);
  },
);

test('work that passes only beside build output does not land, until a fix is made while the question waits', async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] }, files: { 'package.json': '{}' } });
  rig.agent.on({ role: 'implement' }, { write: { 'dist/a.min.js': 'built' } });
  const check = 'test ! -d src -o -f dist/a.min.js -o -f src/4.1/fix.txt';
  const terminal = rig.terminal('4', ...ONCE, '--commit', '--check', check);
  const merges = () => rig.journal().filter((entry) => entry.type === 'gate.finished' && entry.result.gate === 'merge');
  await until(() => merges().length === 2, 'two failed merges');
  writeFileSync(rig.inWorkspace('4.1', 'src/4.1/fix.txt'), 'by hand');

  await terminal.choose(/keep trying/i);

  expect(await terminal.ended()).toExit(0);
  expect(rig.git('show', 'HEAD:src/4.1/fix.txt')).toBe('by hand');
  expect(rig.agent.trace()).toEqual(['implement 4.1', 'implement 4.1']);
});
