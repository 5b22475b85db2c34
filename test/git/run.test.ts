import { writeFileSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { directGit } from '../../src/git/run/direct.ts';
import { encodeNames } from '../../src/git/run/names.ts';
import { gitLine, gitList } from '../../src/git/run/run.ts';
import { Rig } from '../support/rig.ts';

function setEnv(variables: Record<string, string>) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

const WAYS = Object.entries({ 'simple-git': gitLine, 'the direct path': directGit });

test.each(WAYS)("%s keeps the user's git settings, and drops those that name another repository", async (_, git) => {
  const rig = new Rig();
  setEnv({
    EDITOR: 'vi',
    PAGER: 'less',
    GIT_SSH_COMMAND: 'ssh -v',
    GIT_CONFIG_COUNT: '1',
    GIT_CONFIG_KEY_0: 'credential.helper',
    GIT_CONFIG_VALUE_0: 'cache',
    GIT_CONFIG_PARAMETERS: "'core.hooksPath'='my/hooks'",
    GIT_DIR: rig.path('elsewhere'),
  });

  expect(await git(rig.root, ['config', '--get', 'credential.helper'])).toBe('cache');
  expect(await git(rig.root, ['config', '--get', 'core.hooksPath'])).toBe('my/hooks');
  expect(await git(rig.root, ['rev-parse', '--absolute-git-dir'])).toBe(rig.path('.git'));
});

test.each(WAYS)('%s fails on every exit code that is not allowed, and says why', async (_, git) => {
  const rig = new Rig();
  const silent = ['config', '--get', 'no.such'];

  expect(await git(rig.root, silent, { allow: [1] })).toBe('');
  await expect(git(rig.root, silent)).rejects.toThrow('git config failed: exit code 1');
  await expect(git(rig.root, ['-c', 'a.b=c', 'log', 'nowhere', '--'])).rejects.toThrow('git log failed: fatal: bad');
  await expect(git(rig.path('gone'), ['status'])).rejects.toMatchObject({ kind: 'git' });
  setEnv({ PATH: rig.root });
  await expect(git(rig.root, ['status'])).rejects.toThrow(/^git status failed: spawn git ENOENT$/);
});

test('a command that a Ctrl-C ends is run again', async () => {
  const rig = new Rig();
  const alias = 'alias.once=!test -e seen && echo answer || { : > seen; kill -INT $PPID; }';

  expect(await gitLine(rig.root, ['-c', alias, 'once'])).toBe('answer');
  expect(rig.exists('seen')).toBe(true);
});

test('a file name that is not UTF-8 keeps its bytes', async () => {
  const rig = new Rig();
  const name = Buffer.from('caf\xe9', 'latin1');
  writeFileSync(Buffer.concat([Buffer.from(`${rig.root}/`), name]), '');

  expect((await gitList(rig.root, ['ls-files', '-z', '--others'])).map(encodeNames)).toEqual([name]);
});

test("DEBUG=* does not make simple-git print the user's environment", async () => {
  const rig = new Rig({ phases: { 1: '# Phase 1 — Work\n' } });
  Object.assign(rig.env, { DEBUG: '*', MY_TOKEN: 'not-for-the-terminal' });

  const { output } = await rig.cli('doctor');

  expect(output).toMatch(/git.* \d+\.\d+/i);
  expect(output).not.toMatch(/simple-git|not-for-the-terminal/);
});
