import { expect, test } from 'vitest';
import { Rig } from '../../support/rig.ts';
import { built, expectNothingLeft, TREE } from './finish-support.ts';

test('a conflict is aborted and listed, and a merge by hand is checked', async () => {
  const { rig, write, git, expectWhole } = built();
  write({ 'README.md': 'theirs\n' });
  rig.write({ 'README.md': 'ours\n' });
  rig.commit('Meanwhile');

  const conflict = await rig.cli('finish', '4', '--cleanup', '--json');
  expect(conflict).toExit(1);
  expect(JSON.parse(conflict.stdout)).toMatchObject({ status: 'CONFLICT', files: ['README.md'] });
  expectWhole();
  expect([rig.read('README.md'), rig.read(`${TREE}/README.md`)]).toEqual(['ours\n', 'theirs\n']);

  expect(() => git('merge', 'main')).toThrow();
  write({ 'README.md': 'both\n' });
  expect((await rig.cli('finish', '4')).stdout).toContain('BLOCKED: a merge is under way in the worktree');
  git('commit', '-qam', 'Resolve');
  expect((await rig.cli('finish', '4', '--check', 'false')).stdout).toContain('CHECK_FAILED');
  expect(await rig.follow(conflict, /finish/)).toExit(0);
  expect(rig.read('README.md')).toBe('both\n');
  expectNothingLeft(rig);
});

test("failed checks run again, a sprint's too, and what they leave is never committed", async () => {
  const { rig, write, expectWhole } = built({
    config: 'check: test -n "$PORT" && echo x > report.txt\ntrailer: "Made-By: a test"\n',
    phases: {
      4: [
        { id: '4.1', tasks: [{ status: 'x' }], checks: ['test ! -f broken || test -f mended'] },
        { id: '4.2', checks: ['test -f not-built-yet'] },
      ],
    },
  });
  rig.write({ broken: '' });
  rig.commit('Meanwhile');

  for (const _ of ['first', 'again']) {
    const failed = await rig.cli('finish', '4', '--cleanup');
    expect(failed).toExit(1);
    expect(failed.stdout).toMatch(/CHECK_FAILED.* 1 check.*\n.*test ! -f broken/);
    expectWhole();
  }
  write({ mended: '' });
  expect(await rig.cli('finish', '4', '--yes')).toExit(0);
  expect(rig.git('log', '-1', '--format=%B')).toBe('Phase 4: Work\n\nMade-By: a test');
  expect([rig.exists('mended'), rig.exists('report.txt'), rig.exists(TREE)]).toEqual([true, false, true]);
});

test('the main checkout blocks only with what is in the way', async () => {
  const { rig, expectWhole } = built();
  const blocked = async (expected) => {
    const outcome = await rig.cli('finish', '4', '--cleanup', '--json');
    expect(outcome).toExit(1);
    expect(JSON.parse(outcome.stdout)).toMatchObject({ status: 'BLOCKED', ...expected });
    expectWhole();
  };
  rig.git('config', 'merge.autoStash', 'true');
  rig.git('switch', '-qc', 'other');
  await blocked({ reason: 'other-branch', on: 'other' });
  rig.git('switch', '-q', 'main');
  rig.write({ 'late.txt': 'mine\n' });
  await blocked({ reason: 'uncommitted', files: ['late.txt'] });
  rig.write({ '.git/info/exclude': '/.claude/worktrees/\nlate.txt\n' });
  await blocked({ reason: 'git' });
  expect(rig.read('late.txt')).toBe('mine\n');

  rig.git('clean', '-fXq', 'late.txt');
  rig.write({ 'README.md': 'staged\n' });
  rig.git('add', 'README.md');
  rig.write({ 'README.md': 'unstaged\n' });
  rig.cwd = rig.dir;
  expect(await rig.run('finish', '4')).toExit(0);
  expect([rig.git('show', ':README.md'), rig.read('README.md')]).toEqual(['staged', 'unstaged\n']);
  expect(rig.read('late.txt')).toBe('late\n');
});

test('a silent hook is a failure, and one that rewrites a file gets a second try', async () => {
  const { rig, expectWhole } = built();
  rig.write({ '.git/hooks/pre-commit': '#!/bin/sh\nexit 1\n' });
  const refused = await rig.cli('finish', '4', '--cleanup');
  expect(refused).toExit(1);
  expect(refused.stdout).toContain('refused the commit on phase/4, and gave no reason');
  expectWhole();

  rig.write({ '.git/hooks/pre-commit': '#!/bin/sh\ngrep -q tidy late.txt && exit 0\necho tidy > late.txt\nexit 1\n' });
  expect(await rig.follow(refused)).toExit(0);
  expect(rig.git('show', 'main:late.txt')).toBe('tidy');
});

test('cleanup from inside the worktree keeps logs and a changed env file, and can be repeated', async () => {
  const { rig, write } = built({ files: { '.gitignore': '.env*\n' }, config: 'worktree:\n  copy: ["*.pem"]\n' });
  rig.write({ 'key.pem': 'key\n' });
  write({ 'key.pem': 'key\n' });
  const logs = { 'docs/phases/.runs/.gitignore': '*\n' };
  rig.write({ '.env': 'A=1\n', '.env.same': 'B=1\n', ...logs, 'docs/phases/.runs/phase-4.jsonl': '{"n":1}\n' });
  write({ '.env': 'A=2\n', '.env.same': 'B=1\n', ...logs, 'docs/phases/.runs/phase-4.jsonl': '{"n":1}\n{"n":2}\n' });
  write({ '.gitignore': '', 'node_modules/a/index.js': '' });
  rig.cwd = rig.path(`${TREE}/docs`);

  const merged = await rig.cli('finish', '4', '--cleanup', '--json');
  expect(merged).toExit(0);
  expect(JSON.parse(merged.stdout).cleanup.saved.map((path) => rig.read(path))).toEqual(['A=2\n']);
  expect(rig.git('ls-files')).not.toMatch(/\.env|node_modules|\.pem/);
  expect(rig.runLog(4)).toEqual([{ n: 1 }, { n: 2 }]);
  expectNothingLeft(rig);

  rig.cwd = rig.path('docs');
  const again = await rig.cli('finish', '4');
  expect(again).toExit(0);
  expect(again.stdout).toContain('already finished');
  expect(await rig.cli('finish', '5')).toExit(2);
  expect(await rig.run('4', '--merge')).toExit(2);
});

test('a damaged or newer memo is named and changes nothing, and one with no version is read', async () => {
  const { rig, expectWhole } = built();
  const memo = '.git/phase-run/finish/phase-4.json';
  for (const text of ['{"unchec', '{"leftovers":3}', '{"version":2}']) {
    rig.write({ [memo]: text });
    const refused = await rig.cli('finish', '4');
    expect(refused).toExit(2);
    expect(refused.stderr).toMatch(/phase-4\.json.*is damaged/s);
    expectWhole();
  }
  rig.write({ [memo]: '{"unchecked":true}' });
  expect((await rig.cli('finish', '4', '--check', 'false')).stdout).toContain('CHECK_FAILED');
  expect(JSON.parse(rig.read(memo)).version).toBe(1);
});

test.each([
  ['the work', 'late.txt', ''],
  ['what a check wrote', 'README.md', 'echo formatted > README.md'],
])("a hook's rewrite of %s is checked before it lands", async (_, file, rewrite) => {
  const { rig } = built();
  if (rewrite) {
    rig.write({ 'other.txt': '' });
    rig.commit('Meanwhile');
  }
  const hook = `git diff --cached --name-only | grep -q ${file} || exit 0\necho broken > ${file}\ngit add ${file}\n`;
  rig.write({ '.git/hooks/pre-commit': `#!/bin/sh\n${hook}` });
  const main = rig.git('rev-parse', 'main');
  for (const _ of ['first', 'again']) {
    const failed = await rig.cli('finish', '4', '--check', `! grep -q broken ${file} || exit 1; ${rewrite}`);
    expect(failed.stdout).toContain('CHECK_FAILED');
    expect(rig.git('rev-parse', 'main')).toBe(main);
  }
});

test('a commit that no hook rewrote runs no checks, also where files and folders swap places', async () => {
  const { rig, write, git } = built({ files: { 'folder/a.txt': '' } });
  git('rm', '-qr', 'README.md', 'folder');
  git('reset', '-q');
  write({ 'README.md/inside.txt': '', folder: '' });
  rig.write({ '.git/hooks/pre-commit': '#!/bin/sh\n' });
  expect(await rig.cli('finish', '4', '--check', 'false')).toExit(0);
  expect(rig.git('ls-files', 'README.md', 'folder')).toBe('README.md/inside.txt\nfolder');
  expect(git('status', '--porcelain')).toBe('');
});

test('what was edited after the last wave passed is checked before it is merged, and verified work is not', async () => {
  const rig = new Rig({ phases: { 4: ['4.1'], 5: ['5.1'] }, config: 'check: touch left.out\n' });
  for (const phase of ['4', '5']) expect(await rig.run(phase, '--worktree')).toExit(0);
  rig.write({ '.claude/worktrees/phase-5/by-hand.txt': '' });

  expect((await rig.cli('finish', '5', '--check', 'false')).stdout).toContain('CHECK_FAILED');
  expect(await rig.cli('finish', '4', '--check', 'false')).toExit(0);
});

test('a merge hook that hangs is ended, and the merge is taken back', async () => {
  const { rig, expectWhole } = built();
  rig.write({ 'other.txt': '' });
  rig.commit('Meanwhile');
  rig.write({ '.git/hooks/pre-merge-commit': '#!/bin/sh\nsleep 600\n' });

  const refused = await rig.cli('finish', '4', '--check-timeout', '3s');

  expect(refused).toExit(1);
  expect(refused.stdout).toContain('It timed out.');
  expectWhole();
  expect(rig.exists(`${TREE}/other.txt`)).toBe(false);
});
