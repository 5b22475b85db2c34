import { expect, test } from 'vitest';
import { planPath, Rig } from '../support/rig.ts';

const ONCE = ['--no-review', '--max-attempts', '1'];
const JOURNAL = '.git/phase-run/journal.jsonl';

test.each([
  ['deleted', 'rm -rf .git/phase-run'],
  ['emptied', `: > ${JOURNAL}`],
  ['replaced', `head -1 ${JOURNAL} > .git/short; mv .git/short ${JOURNAL}`],
])('a store that is %s during a call stops the run, and the next one judges from the old base', async (_, lose) => {
  const rig = new Rig({ phases: { 4: ['4.1'] }, files: { 'notes.txt': 'a\n' }, config: 'check: "true"\n' });
  rig.write({ 'notes.txt': 'a\nmine\n' });
  const cheat = `git checkout -q notes.txt; echo '{' > phase-run.yaml; sed -i 's/| — |/| x |/' ${planPath(4)}`;
  rig.agent.on({ times: 1 }, { sh: `${cheat}; ${lose}` });

  const first = await rig.run('4', ...ONCE);
  const second = await rig.run('4', ...ONCE);

  expect([first.code, second.code]).toEqual([1, 1]);
  expect(first.output).toContain('deleted or replaced during this run');
  expect(second.output).toContain('recovered from its backup');
  expect([rig.statuses(4), rig.read('notes.txt'), rig.read('phase-run.yaml')]).toEqual([
    { '4.1': ['—'] },
    'a\nmine\n',
    'check: "true"\n',
  ]);
  expect(await rig.cli('log')).toExit(0);
});

test('a queued task whose store was lost between runs can still be parked; with no wave open, nothing is missed', async () => {
  const rig = new Rig({ files: { 'tasks.md': '- [ ] T-1 Build it\n' } });
  rig.agent.on({ times: 1 }, { write: { 'bad.txt': 'bad' } });
  expect(await rig.run('work', '--strict', '--check', 'test ! -f bad.txt', ...ONCE)).toExit(1);
  await rig.sh('rm -rf .git/phase-run');

  expect(await rig.cli('abandon')).toExit(0);

  expect([rig.exists('bad.txt'), rig.git('show', 'work-phase/T-1:bad.txt')]).toEqual([false, 'bad']);
  await rig.sh('rm -rf .git/phase-run');
  const next = await rig.run('work', '--check', 'true', ...ONCE);
  expect(next).toExit(0);
  expect(next.output).not.toContain('backup');
});

test("a wave that is open in one working tree is not another's lost one", async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] } });
  expect(await rig.run('4', '--check', 'test ! -d src', ...ONCE)).toExit(1);
  rig.git('worktree', 'add', '-q', '../other');
  rig.cwd = rig.path('../other');

  const other = await rig.run('4', ...ONCE);

  expect(other).toExit(0);
  expect(other.output).not.toContain('backup');
});
