import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Rig } from '../support/rig.ts';

const ONCE = ['--no-review', '--max-attempts', '1'];
const LIST = { 'tasks.md': '- [ ] T-1 Build it\n' };
const SUBMODULE = `git init -q ../sub && echo a > ../sub/a.txt && git -C ../sub add . && git -C ../sub commit -qm s &&
  git -c protocol.file.allow=always submodule -q add ../sub sub && git commit -qm sub`;

const restore = (rig, { output }) => rig.sh(/git -C .* (restore|stash apply) .*/.exec(output)[0]);

test('an ignored file that the work uses is named, whatever it is called, but not private settings', async () => {
  const rig = new Rig({ files: { ...LIST, '.gitignore': 'lib/\n*.local.js\n' } });
  const imported = ['lib/local-storage.js', 'lib/cities.json', 'config.local.js'];
  const main = `${imported.map((path) => `require('./${path}');\n`).join('')}read('lib/mail.hbs');\n`;
  const write = Object.fromEntries([...imported, 'lib/mail.hbs', 'lib/unused.bin'].map((path) => [`src/${path}`, '1']));
  rig.agent.on({ role: 'implement' }, { write: { ...write, 'src/main.js': main } });

  const run = await rig.run('work', ...ONCE, '--json');

  expect(run).toExit(1);
  const named = new Set([...run.output.matchAll(/src\/([\w./-]+) looks like source/g)].map(([, path]) => path));
  expect([...named].sort()).toEqual(['lib/cities.json', 'lib/local-storage.js', 'lib/mail.hbs']);
});

test("a check that rewrites the user's work in a submodule says how to bring it back", async () => {
  const rig = new Rig({ phases: { 4: [{ id: '4.1' }] } });
  await rig.sh(SUBMODULE);
  rig.write({ 'sub/a.txt': 'mine\n' });

  const run = await rig.run('4', ...ONCE, '--check', 'echo fixed > sub/a.txt');

  expect(run.output).toContain('changed or deleted uncommitted work: sub/a.txt');
  await restore(rig, run);
  expect(rig.read('sub/a.txt')).toBe('mine\n');
});

test("parking takes a task's work out of a submodule, and says how to bring it back", async () => {
  const rig = new Rig({ files: LIST });
  await rig.sh(SUBMODULE);
  rig.agent.on({ role: 'implement' }, { write: { 'sub/a.txt': 'edited\n', 'sub/new/b.txt': 'new\n' } });

  const run = await rig.run('work', ...ONCE);

  expect(run).toExit(1);
  expect(rig.git('status', '--porcelain')).toBe('');
  await restore(rig, run);
  expect([rig.read('sub/a.txt'), rig.read('sub/new/b.txt')]).toEqual(['edited\n', 'new\n']);
});

test('a commit hook that rewrites a private edit says how to bring it back', async () => {
  const rig = new Rig({ files: { ...LIST, 'settings.ini': 'shared\n' } });
  rig.write({ 'settings.ini': 'mine\n' });
  rig.git('update-index', '--skip-worktree', 'settings.ini');
  await rig.sh(`mkdir -p .git/hooks && cd .git/hooks &&
    printf '#!/bin/sh\\necho formatted > settings.ini\\n' > pre-commit && chmod +x pre-commit`);

  const run = await rig.run('work', ...ONCE);

  expect(run.output).toContain('changed or deleted uncommitted work: settings.ini');
  await restore(rig, run);
  expect(rig.read('settings.ini')).toBe('mine\n');
});

test('cleanup saves a private edit in the worktree', async () => {
  const rig = new Rig({ phases: { 4: [{ id: '4.1' }] }, files: { 'settings.ini': 'shared\n' } });
  expect(await rig.run('4', '--worktree', ...ONCE)).toExit(0);
  const [, worktree] = rig.git('worktree', 'list', '--porcelain').match(/(?<=^worktree ).*/gm);
  await rig.sh(`cd '${worktree}' && echo mine > settings.ini && git update-index --skip-worktree settings.ini`);

  const finish = await rig.cli('finish', '4', '--cleanup');

  expect(finish).toExit(0);
  const saved = readdirSync(rig.path('.git'), { recursive: true, encoding: 'utf8' });
  const copies = saved.filter((path) => path.endsWith('/files/settings.ini'));
  expect(copies.map((path) => rig.read(`.git/${path}`))).toEqual(['mine\n']);
});
