import { expect, test } from 'vitest';
import { Rig } from '../support/rig.ts';

const CHAIN = ['4.1', { id: '4.2', depends: 'Sprint 4.1' }];

test('a file that one wave lays open stays out of the next run, its prompts and its parked branch', async () => {
  const rig = new Rig({ phases: { 4: CHAIN }, files: { '.gitignore': '.env\n', '.env': 'MODE=private\n' } });
  rig.agent.on({ role: 'implement', unit: '4.1' }, { write: { '.gitignore': '' } });
  const first = await rig.run('4.1');
  expect(first).toExit(0);
  expect(first.output).toContain('.env was ignored and no longer is');

  rig.agent.on({ role: 'implement' }, { sh: 'echo MORE=1 >> .env' });
  rig.agent.on({ role: 'review' }, { verdicts: { '*': 'NOT_MET | README.md:1 no' } });
  expect(await rig.run('4.2', '--max-attempts', '1')).toExit(1);
  expect(await rig.cli('abandon')).toExit(0);
  expect(rig.agent.calls.filter(({ prompt }) => prompt.includes('MODE=private'))).toEqual([]);
  expect(rig.git('ls-tree', '-r', '--name-only', 'phase-run/parked/4.2')).not.toContain('.env');
  expect(rig.read('.env')).toContain('MODE=private');
});

test("a new rule that hides the user's uncommitted file is flagged", async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] } });
  rig.write({ 'notes.txt': 'mine\n' });
  rig.agent.on({ role: 'implement' }, { write: { '.gitignore': 'notes.txt\n' } });
  const outcome = await rig.run('4', '--max-attempts', '1');
  expect(outcome).toExit(1);
  expect(outcome.output).toContain('notes.txt is uncommitted work');
});

test('source in a folder called build is protected in a later run, and committed where a task names it', async () => {
  const phases = { 4: [{ id: '4.1', module: 'build/' }, CHAIN[1]] };
  const rig = new Rig({ phases, files: { 'package.json': '{}\n', 'tasks.md': '- [ ] Add dist/release.js\n' } });
  rig.agent.on({ role: 'implement', times: 1 }, { write: { 'dist/release.js': 'export {};\n' } });
  expect(await rig.run('work')).toExit(0);
  expect(rig.git('ls-files', 'dist')).toBe('dist/release.js');

  expect(await rig.run('4.1')).toExit(0);
  rig.agent.on({ role: 'implement' }, { remove: ['build'] });
  expect(await rig.run('4.2', '--max-attempts', '1')).toExit(1);
  expect(rig.exists('build/task-1.txt')).toBe(true);
});

test("an agent that drops the user's commit is not said to have made one", async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] } });
  rig.write({ 'mine.txt': 'mine\n' });
  rig.commit('Mine');
  const head = rig.git('rev-parse', 'HEAD');
  rig.agent.on({ role: 'implement' }, { sh: 'git reset -q --soft HEAD~' });
  const { output } = await rig.run('4');
  expect(output).not.toContain('made a commit');
  expect(await rig.sh(/git branch kept \w+/.exec(output)[0])).toExit(0);
  expect(rig.git('rev-parse', 'kept')).toBe(head);
});
