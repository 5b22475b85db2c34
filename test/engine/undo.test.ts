import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { faultEnv, readReport } from '../support/kill.ts';
import { Rig } from '../support/rig.ts';
import { FeatureRig } from '../workflows/feature/support.ts';

const LIST = { 'tasks.md': '- [ ] T-1 Build it\n' };
const gitCommand = ({ output }) => /git -C .*/.exec(output)[0];
const visible = (rig: Rig) => ({
  files: Object.fromEntries(Object.entries(rig.everything()).filter(([path]) => !/^\.git\b|\.runs/.test(path))),
  status: rig.git('status', '--porcelain'),
  subjects: rig.git('log', '--format=%s'),
});

test.each([
  ['a signer', 'git config commit.gpgsign true; git config gpg.program false', 'git config commit.gpgsign false'],
  [
    'a hook, at the second commit,',
    `printf '! grep -q ^Revert..T-1 "$1"' > .git/hooks/prepare-commit-msg; chmod +x .git/hooks/prepare-commit-msg`,
    'rm .git/hooks/prepare-commit-msg',
  ],
  ['a locked index', 'touch .git/index.lock', 'rm .git/index.lock'],
  ['a locked branch', 'touch .git/refs/heads/main.lock', 'rm .git/refs/heads/main.lock'],
])('%s refuses the undo of a queued task, and nothing changes', async (_, block, unblock) => {
  const rig = new Rig({ files: LIST });
  const start = visible(rig);
  expect(await rig.run('work', '--no-review', '--check', 'true')).toExit(0);
  const built = visible(rig);
  expect(await rig.sh(`mkdir -p .git/hooks; ${block}`)).toExit(0);

  const refused = await rig.cli('undo');

  expect(refused).toExit(1);
  expect(refused.output).toContain('nothing was changed');
  expect(visible(rig)).toEqual(built);
  await rig.sh(unblock);
  expect(await rig.cli('undo')).toExit(0);
  expect(visible(rig)).toMatchObject({ status: '', subjects: expect.stringMatching(/^Revert "T-1.*\nRevert "Close/) });
  expect(visible(rig).files).toEqual(start.files);
});

test.each([
  ['committed', ['--commit']],
  ['uncommitted', []],
])('undo of a wave that is %s goes on after a kill at any step', { timeout: 240_000 }, async (_, flags) => {
  const rig = new Rig({ phases: { 4: ['4.1'] }, files: { 'old.txt': '1\n2\n3\n4\n5\n6\n' } });
  rig.agent.on({}, { write: { 'src/4.1/new.txt': 'new\n', 'old.txt': 'one\n2\n3\n4\n5\n6\n' } });
  expect(await rig.run('4', '--no-review', ...flags)).toExit(0);
  rig.edit('old.txt', '6', 'mine');
  const [template, report] = [join(rig.dir, 'template'), join(rig.dir, 'report')];
  cpSync(rig.root, template, { recursive: true });
  const undoWith = (fault) =>
    rig.spawn(['env', ...Object.entries(faultEnv(fault)).map((pair) => pair.join('=')), 'phase-run', 'undo']).ended();
  expect(await undoWith({ report })).toExit(0);
  const undone = visible(rig);
  expect([rig.read('old.txt'), rig.statuses(4)]).toEqual(['1\n2\n3\n4\n5\nmine\n', { '4.1': ['—'] }]);
  // Before the intent, the second line of its journal, nothing has changed.
  const { gitsAtLine, gitReads } = readReport(report);
  const kills = gitReads.flatMap((reads, at) => (at < gitsAtLine[1] || (reads && gitReads[at - 1]) ? [] : at + 1));
  expect(kills.length).toBeGreaterThan(3);

  for (const beforeGit of kills) {
    rmSync(rig.root, { recursive: true });
    cpSync(template, rig.root, { recursive: true });
    expect((await undoWith({ beforeGit })).code).not.toBe(0);
    if (beforeGit === kills[0]) expect((await rig.run('4')).output).toContain('Finish it: phase-run undo');
    expect(await rig.cli('undo')).toExit(0);
    expect(visible(rig), `killed before git command ${beforeGit}`).toEqual(undone);
  }
});

test('undo refuses when an ignored file or folder stands where a file would come back', async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] }, files: { 'src/4.1/a/b.txt': 'b', 'src/4.1/c': 'c' } });
  rig.agent.on({}, { remove: ['src/4.1/a/b.txt', 'src/4.1/c'], write: { 'src/4.1/new.txt': 'new' } });
  expect(await rig.run('4', '--no-review', '--commit')).toExit(0);
  rmSync(rig.path('src/4.1/a'), { recursive: true, force: true });
  rig.write({ '.git/info/exclude': 'a\nc\n', 'src/4.1/a': 'mine', 'src/4.1/c/d.txt': 'mine too' });
  const before = visible(rig);

  const refused = await rig.cli('undo');

  expect(refused).toExit(1);
  expect(refused.output).toContain('src/4.1/a, src/4.1/c');
  expect(visible(rig)).toEqual(before);
});

test('parking saves an ignored file that it replaces, and prints the command that brings it back', async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] }, files: { '.gitignore': '*.d\n!*.d/\n', 'src/4.1/x.d/a.txt': 'a' } });
  rig.agent.on({}, { sh: 'rm -r src/4.1/x.d' });
  expect(await rig.run('4', '--no-review', '--check', 'test -d src/4.1/x.d', '--max-attempts', '1')).toExit(1);
  rig.write({ 'src/4.1/x.d': 'mine' });

  const abandoned = await rig.cli('abandon');

  expect(abandoned).toExit(0);
  expect(rig.read('src/4.1/x.d/a.txt')).toBe('a');
  expect(await rig.sh(gitCommand(abandoned))).toExit(0);
  expect(rig.read('src/4.1/x.d')).toBe('mine');
});

test("a revert takes commit.subject, and a feature's reverted group is open again", async () => {
  const rig = new FeatureRig({}, { 'phase-run.yaml': 'commit: { subject: "{type}({id}): {title}" }\n' });
  expect(await rig.feature('--only-phases', '1')).toExit(0);

  expect(await rig.cli('undo')).toExit(0);

  expect(rig.git('log', '-1', '--format=%s')).toBe('revert(F03.1): revert "feat(F03): Storage"');
  const { waves } = JSON.parse((await rig.cli('feature', 'F03', '--dry-run', '--json')).stdout);
  expect(waves).toEqual([['F03.1'], ['F03.2']]);
});

test('undo and parking work beside a conflict that `git stash pop` left in the index', async () => {
  const rig = new Rig({ files: { 'tasks.md': '- [ ] T-1 Build it\n', 'mine.txt': 'old\n' } });
  const conflict = (text) =>
    `echo stashed > mine.txt; git stash -q; echo ${text} > mine.txt; git commit -qm Mine mine.txt; git stash pop; true`;
  expect(await rig.run('work', '--no-review', '--check', 'true')).toExit(0);
  await rig.sh(conflict('one'));

  expect(await rig.cli('undo')).toExit(0);
  expect(rig.git('status', '--short')).toBe('UU mine.txt');

  rig.git('reset', '-q', '--hard');
  rig.agent.on({ role: 'implement' }, { sh: conflict('two'), write: { 'broken.txt': '' } });
  await rig.run('work', '--no-review', '--check', 'test ! -f broken.txt', '--max-attempts', '1');
  const parked = rig.journal().find(({ type }) => type === 'park.finished')?.parked;
  expect(rig.git('show', `${parked?.branch}:mine.txt`)).toContain('stashed');
  expect(rig.git('status', '--short')).toBe('');
});
