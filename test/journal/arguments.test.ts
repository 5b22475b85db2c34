import { expect, test } from 'vitest';
import { upgrader } from '../../src/journal/upgrade.ts';
import { argvFrom, withoutFlag } from '../../src/state/resume-command.ts';
import { shellJoin } from '../../src/system/text.ts';

test.each([
  [['4']],
  [['--note', "it's a 'quoted' word", '--note', '']],
  [['--check', 'make -C api && echo "$HOME" \\ \n done', '--model=a b']],
])('a format 1 entry gets back the arguments %j', (args) => {
  const argv = ['phase-run', ...args];
  const stored = { v: 1, type: 'run.started', command: shellJoin(argv), flags: shellJoin(args), root: '/p' };
  expect(upgrader()(stored)).toEqual({ ...stored, v: 2, argv, flagArgs: args, cwd: '/p' });
});

test.each([
  ['work -C app --yes', 'work --yes'],
  ['work -Capp --yes', 'work --yes'],
  ['work --note -Careful', 'work --note -Careful'],
])('without -C, `%s` is `%s`', (given, left) => {
  expect(withoutFlag({ argv: given.split(' ') }, '-C', true).argv).toEqual(left.split(' '));
});

test.each([
  ['/p', 'feature docs/billing', 'feature ../docs/billing'],
  ['/p', 'feature billing --note billing', 'feature ../docs/billing --note billing'],
  ['/p/docs/billing', 'feature .', 'feature ../docs/billing'],
])('typed in %s, `%s` is `%s` in /p/src', (cwd, given, wanted) => {
  const argv = argvFrom('/p/src', { argv: ['phase-run', ...given.split(' ')], cwd }, ['/p/docs/billing']);
  expect(argv).toEqual(['phase-run', ...wanted.split(' ')]);
});
