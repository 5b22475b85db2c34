import { expect, test } from 'vitest';
import { Rig } from '../support/rig.ts';

const STATES = {
  'no commits yet': 'git update-ref -d HEAD && git rm -rq --cached .',
  'a detached HEAD': 'git checkout -q --detach',
  'staged and unstaged changes to one file, and a stash':
    'echo s > a.txt && git stash -q && echo staged > a.txt && git add a.txt && echo unstaged >> a.txt',
  'an open merge':
    'git checkout -qb side && echo side > a.txt && git commit -qam side && git checkout -q main && echo main > a.txt && git commit -qam main; ! git merge side',
  'a stale index.lock': 'touch .git/index.lock',
  'a submodule with changes':
    'git init -q ../sub && git -C ../sub commit -q --allow-empty -m s && git -c protocol.file.allow=always submodule -q add ../sub sub && git commit -qm sub && echo x > sub/new',
  'a linked worktree':
    'mv .git ../repo.git && git -C ../repo.git config core.bare true && cd .. && rm -r project && git -C repo.git worktree add -q ../project main',
  autocrlf: 'git config core.autocrlf true && git config core.safecrlf true && rm a.txt && git checkout -q a.txt',
  'an external diff driver, and attributes that call everything binary':
    "git config diff.external false && git config diff.noprefix true && git config color.ui always && echo '* -diff' > .gitattributes",
};

test.each(Object.entries(STATES))('a phase runs, and leaves git as it was, with %s', async (_, setUp) => {
  const rig = new Rig({ phases: { 4: ['4.1'] }, files: { 'a.txt': 'a\n' } });
  Object.assign(rig.env, { EDITOR: 'false', PAGER: 'false', GIT_PAGER: 'false', GIT_EXTERNAL_DIFF: 'false' });
  expect(await rig.sh(setUp)).toExit(0);
  const state = async () =>
    (
      await rig.sh(
        'git ls-files -s; git for-each-ref refs/heads refs/stash; git rev-parse -q --verify MERGE_HEAD; cat a.txt; ls "$(git rev-parse --git-dir)"/*.lock',
      )
    ).stdout;
  const before = await state();
  const odd = 'src/4.1/it\'s "é" $x.txt';
  const sh =
    "ln -s task-1.txt src/4.1/link && printf '\\0\\377\\1' > src/4.1/data.bin && head -c 5000000 /dev/zero > src/4.1/huge.bin";
  rig.agent.on({ role: 'implement' }, { write: { [odd]: 'an odd name\n' }, sh });

  expect(await rig.run('4', '--check', 'true')).toExit(0);

  expect(await state()).toBe(before);
  expect(rig.agent.trace()).toEqual(['implement 4.1', 'review 4.1']);
  expect(rig.agent.calls[1].prompt).toContain('+an odd name');
  expect(rig.runLog(4).at(-1).files).toEqual([
    'src/4.1/data.bin',
    'src/4.1/huge.bin',
    odd,
    'src/4.1/link',
    'src/4.1/task-1.txt',
  ]);
  expect(rig.statuses(4)).toEqual({ '4.1': ['x'] });
});

test('a file that git cannot capture is named, and the work is judged against HEAD', async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] } });
  await rig.sh('git config filter.bad.clean false; git config filter.bad.required true');
  rig.write({ '.gitattributes': '*.big filter=bad\n', 'a.big': 'x' });

  const run = await rig.run('4');

  expect(run).toExit(0);
  expect(run.output).toMatch(/\(low confidence\)\.\n.*a\.big/);
});
