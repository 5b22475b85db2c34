import { realpathSync } from 'node:fs';
import { expect, test } from 'vitest';
import { withFolders } from '../../src/engine/executors/messages.ts';
import { absoluteUrl, repositoryName, withoutPassword, withoutRepoPassword } from '../../src/git/remotes/url.ts';
import { checkTask, TaskRefused, VERSIONS } from '../../src/remote/task-context.ts';

const HERE = realpathSync('.');

test.each([
  ['https://git.example/team/app.git', 'git.example/team/app'],
  ['https://me:word@GIT.example:8443/team/app/', 'git.example/team/app'],
  ['ssh://git@git.example:22/team/app.git/', 'git.example/team/app'],
  ['git@git.example:team/app.git', 'git.example/team/app'],
  ['git.example:/team/app', 'git.example/team/app'],
  ['https://git.example/team/App.github', 'git.example/team/App.github'],
  ['file:///no-such/app.git', '/no-such/app'],
  ['/no-such/app/.git', '/no-such/app'],
  ['no-such.git', `${HERE}/no-such`],
])('the repository at %s is named %s', (url, name) => {
  expect(repositoryName(url)).toBe(name);
});

test.each([
  ['git@git.example:app.git', 'git@git.example:app.git'],
  ['https://git.example/app', 'https://git.example/app'],
  ['./no:such', `${HERE}/no:such`],
  ['/no-such/a/../b', '/no-such/b'],
])('%s is %s from any folder', (url, absolute) => {
  expect(absoluteUrl(url)).toBe(absolute);
});

test.each([
  ['https://me:word@git.example/app', 'https://git.example/app'],
  ['HTTP://token@git.example:80/app', 'HTTP://git.example:80/app'],
  ['https://me:w@rd@git.example/app@2', 'https://git.example/app@2'],
  ['ssh://git:word@git.example:22/app', 'ssh://git@git.example:22/app'],
  ['ssh://git@git.example:22/app', 'ssh://git@git.example:22/app'],
  ['git@git.example:app', 'git@git.example:app'],
])('%s is shown as %s', (url, shown) => {
  expect(withoutPassword(url)).toBe(shown);
  expect(withoutRepoPassword(['4', '--repo', url, `--repo=${url}`, '--check', url])).toEqual([
    ...['4', '--repo', shown, `--repo=${shown}`],
    ...['--check', url],
  ]);
});

test.each([
  ['/a/app', '/w/1'],
  ['/a/app/src/x.ts', '/w/1/src/x.ts'],
  ['/a/app/.git/store/log', '/s/log'],
  ['See /a/app/x and /a/app.', 'See /w/1/x and /w/1.'],
  ['/a/app-2/x /a/apple', '/a/app-2/x /a/apple'],
  ['/w/1/x', '/a/app/x'],
  ['/o (1)/"<q>"/x', '/$&\\/x'],
  ['/a/app.old/x', '/a/app.old/x'],
  ['**/a/app/** src/(x)/a/app', '**/a/app/** src/(x)/a/app'],
  ['\x1b[31m/a/app/x', '\x1b[31m/w/1/x'],
  ['/backup/a/app/x', '/backup/a/app/x'],
  ['Wrote:\n/a/app/x file:///a/app/y', 'Wrote:\n/w/1/x file:///w/1/y'],
])('on another machine, %j is %j', (text, moved) => {
  const holding = (one) => ({ one, map: new Map([[one, new Set([one])]]), n: 1, none: undefined });
  const pairs: [string, string][] = [
    ['/a/app', '/w/1'],
    ['/a/app/.git/store', '/s'],
    ['/w/1', '/a/app'],
    ['/o (1)/"<q>"', '/$&\\'],
  ];
  expect(withFolders(holding(text), pairs)).toEqual(holding(moved));
});

const WORKER = { name: 'w1', repository: 'git.example/app' };
const TASK = {
  ...VERSIONS,
  repository: WORKER.repository,
  ref: 'refs/phase-run/remote/0a/1b',
  commit: 'c'.repeat(40),
  heartbeatTimeoutMs: 30_000,
};

test.each([40, 64])('a worker takes a task whose commit has %i digits', (digits) => {
  const task = { ...TASK, commit: 'c'.repeat(digits) };
  expect(checkTask(task, WORKER)).toEqual(task);
});

test.each([
  [undefined, /not valid/],
  ['text', /not valid/],
  [{ version: 99, release: VERSIONS.release }, /\(protocol 99\)\. Install one release/],
  [{ ...TASK, release: '0.0.0-other' }, /from phase-run 0\.0\.0-other/],
  [{ ...TASK, version: undefined }, /not valid.*version/s],
  [{ ...TASK, ref: 'refs/heads/main' }, /not valid.*ref/s],
  [{ ...TASK, ref: `${TASK.ref}/../x` }, /not valid.*ref/s],
  [{ ...TASK, commit: 'HEAD' }, /not valid.*commit/s],
  [{ ...TASK, repository: 'git.example/other' }, /serves git\.example\/app, and the task is for git\.example\/other/],
])('a worker refuses %j', (task, why) => {
  expect(() => checkTask(task, WORKER)).toThrow(TaskRefused);
  expect(() => checkTask(task, WORKER)).toThrow(why);
});
