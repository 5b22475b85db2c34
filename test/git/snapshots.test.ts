import { chmodSync, mkdirSync, rmSync, statSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { openRepo } from '../../src/git/repo.ts';
import { decodeNames, encodeNames } from '../../src/git/run/names.ts';
import { GitTree } from '../../src/git/snapshots/git-tree.ts';
import { anchor } from '../../src/git/snapshots/ignore.ts';
import { LARGE_INDEX_BYTES } from '../../src/git/snapshots/private-index.ts';
import { Rig } from '../support/rig.ts';

async function watch(rig, name = 'scratch') {
  const tree = new GitTree(await openRepo(rig.root), join(rig.dir, name));
  const { base } = await tree.openBase();
  const since = async (from = tree) => {
    const snapshot = await from.snapshot(base);
    const changes = await from.changes(base.tree, snapshot.tree);
    return { ...snapshot, changes: changes.map(({ status, path }) => `${status} ${path}`) };
  };
  return { tree, base, since };
}

/** Long paths make a large index of few files. */
const BALLAST = Object.fromEntries(
  Array.from({ length: Math.ceil(LARGE_INDEX_BYTES / 600) }, (_, n) => [
    `${'b'.repeat(200)}/${'c'.repeat(200)}/${'d'.repeat(200)}${n}`,
    '',
  ]),
);

describe.each([
  ['small', {}],
  ['large', BALLAST],
])('with a %s index', (_, ballast) => {
  const project = (files) => new Rig({ files: { ...ballast, ...files } });

  test('an edit of the same size, in the same second as the index, is seen', async () => {
    const rig = project({ 'a.txt': 'one\n' });
    const { mtime } = statSync(rig.path('a.txt'));
    utimesSync(rig.path('.git/index'), mtime, mtime);
    rig.write({ 'a.txt': 'two\n' });
    utimesSync(rig.path('a.txt'), mtime, mtime);

    expect(rig.git('show', `${(await watch(rig)).base.tree}:a.txt`)).toBe('two');
  });

  test.each(['--assume-unchanged', '--skip-worktree'])('a file marked %s is still looked at', async (flag) => {
    const rig = project({ 'a.txt': 'one\n' });
    rig.git('update-index', flag, 'a.txt');
    const { since } = await watch(rig);
    rig.write({ 'a.txt': 'changed\n' });

    expect((await since()).changes).toEqual(['modified a.txt']);
  });

  test('what was ignored stays out and what was captured stays in, whatever happens to the rules', async () => {
    const rig = project({ '.gitignore': '.env*\n', 'pkg/.gitignore': '/out\n*.log\n!keep.log\n' });
    rig.write({ '.env': 'x', 'notes.txt': 'mine', 'cache/.gitignore': '*\n', 'cache/old': 'x' });
    const { since } = await watch(rig);
    rig.write({ '.gitignore': 'notes.txt\nsly.js\n', 'pkg/.gitignore': '', '.env.new': 'x', 'notes.txt': 'edited' });
    rig.write({ 'pkg/out/a': 'x', 'pkg/in/a.log': 'x', 'pkg/in/keep.log': 'x', 'pkg/in/out': 'x', 'cache/new': 'x' });
    rig.write({ 'sly.js': 'x', 'lair/.gitignore': '*\n', 'lair/b.js': 'x' });
    rig.git('add', '-f', '.env');

    const expected = {
      changes: [
        'modified .gitignore',
        'modified notes.txt',
        'modified pkg/.gitignore',
        'added pkg/in/keep.log',
        'added pkg/in/out',
      ],
      hidden: ['lair/.gitignore', 'lair/b.js', 'sly.js'],
    };
    expect(await since()).toMatchObject(expected);
    // A later run starts from the user's index, which by now holds .env.
    expect(await since(new GitTree(await openRepo(rig.root), join(rig.dir, 'later')))).toMatchObject(expected);
  });

  test('a tracked file that matches an ignore rule stays in view, even after it was gone for a while', async () => {
    const rig = project({ 'kept.log': 'one\n' });
    rig.write({ '.gitignore': '*.log\n' });
    const { since } = await watch(rig);
    rmSync(rig.path('kept.log'));
    expect((await since()).changes).toEqual(['deleted kept.log']);

    rig.write({ 'kept.log': 'two\n' });
    expect((await since()).changes).toEqual(['modified kept.log']);
  });

  test('dependencies and build output are left out with no .gitignore, and source with such a name is not', async () => {
    const rig = project({ 'package.json': '{}', 'build/tool.js': 'x' });
    const { since } = await watch(rig);
    rig.write({
      'node_modules/a/i.js': 'x',
      'dist/i.js': 'x',
      'src/dist/i.js': 'x',
      'build/more.js': 'x',
      'a/.venv/b': 'x',
    });

    expect((await since()).changes).toEqual(['added build/more.js', 'added src/dist/i.js']);
  });

  test('links, modes, odd names, a file that became a folder and a nested repository are all told apart', async () => {
    const rig = project({ was: 'a file', 'dir/a': 'x', 'run.sh': 'x' });
    const { since } = await watch(rig);
    rmSync(rig.path('was'));
    rmSync(rig.path('dir'), { recursive: true });
    rig.write({ 'was/now': 'x', ':(top) "é"\n*.txt': 'x', 'real/a': 'other' });
    symlinkSync('real', rig.path('dir'));
    chmodSync(rig.path('run.sh'), 0o644);
    chmodSync(rig.path('README.md'), statSync(rig.path('README.md')).mode ^ 0o111);
    rig.git('init', '-q', 'inner');

    const snapshot = await since();

    expect(snapshot).toMatchObject({ nested: ['inner'], unreadable: [] });
    expect(snapshot.changes).toEqual(
      expect.arrayContaining([
        'added :(top) "é"\n*.txt',
        'modified README.md',
        'added dir',
        'deleted dir/a',
        'deleted was',
        'added was/now',
      ]),
    );
  });

  test('a file that was only touched, an unmerged one and a submodule change the tree only with their content', async () => {
    const rig = project({ 'touched.txt': 'same', 'both.txt': 'base\n' });
    const commit = 'git -C sub -c user.name=a -c user.email=a@example.com commit -q --allow-empty -m more';
    await rig.sh(`git init -q sub && ${commit} && git add sub && git commit -qm sub
    git switch -qc side && echo side > both.txt && git commit -qam side
    git switch -q main && echo main > both.txt && git commit -qam main && git merge side`);
    const { base, since } = await watch(rig);
    expect(rig.git('show', `${base.tree}:both.txt`)).toContain('<<<<<<<');
    utimesSync(rig.path('touched.txt'), 1, 1);
    rig.write({ 'sub/inside.txt': 'x' });
    expect((await since()).changes).toEqual([]);

    await rig.sh(`${commit} && echo mended > both.txt`);
    expect((await since()).changes).toEqual(['modified both.txt', 'modified sub']);
  });
});

test('names that mean something to a shell reach the snapshot as they are, and run nothing', async () => {
  const rig = new Rig();
  const { since } = await watch(rig);
  const names = [
    '$(touch ran)',
    '%s\\0',
    '*',
    '-n',
    '`touch ran`',
    'a b',
    'a=b',
    "it's",
    'x;touch ran',
    '"',
    '~',
  ].sort();
  rig.write(Object.fromEntries(names.map((name) => [name, 'x'])));

  expect((await since()).changes).toEqual(names.map((name) => `added ${name}`));
  expect(rig.exists('ran')).toBe(false);
});

test('an unreadable index costs nothing but time', async () => {
  const rig = new Rig({ files: { 'a.txt': 'one\n' } });
  const head = rig.git('rev-parse', 'HEAD^{tree}');
  writeFileSync(rig.path('.git/index'), 'not an index');

  expect((await watch(rig)).base.tree).toBe(head);
});

test('more than 5,000 new files are refused, naming their folder', async () => {
  const rig = new Rig();
  const { since } = await watch(rig);
  mkdirSync(rig.path('data/rows'), { recursive: true });
  for (let n = 0; n <= 5000; n++) writeFileSync(rig.path(`data/rows/${n}`), '');

  await expect(since()).rejects.toMatchObject({ folder: 'data/rows', count: 5001 });
});

test.each([
  ['*.log', '/pkg/**/*.log'],
  ['out/', '/pkg/**/out/'],
  ['/out', '/pkg/out'],
  ['a/b', '/pkg/a/b'],
  ['!keep', '!/pkg/**/keep'],
])('the rule %s of pkg/.gitignore is %s from the root', (rule, expected) => {
  expect(anchor(rule, 'pkg')).toBe(expected);
});

test('any bytes survive as a file name', () => {
  fc.assert(
    fc.property(fc.uint8Array(), (bytes) => encodeNames(decodeNames(Buffer.from(bytes))).equals(bytes)),
    { seed: 1 },
  );
});

test('a base that goes on from the last one is the base that a fresh start would take', async () => {
  const path = fc.constantFrom('a.txt', 'b.log', 'lib/c.txt', 'lib/d.log', 'lib/deep/e.txt');
  const ignoreFile = fc.constantFrom('.gitignore', 'lib/.gitignore', '.git/info/exclude');
  const change = fc.oneof(
    path.map((name) => `mkdir -p lib/deep; echo more >> ${name}`),
    fc.oneof(path, ignoreFile).map((name) => `rm -f ${name}`),
    fc
      .tuple(ignoreFile, fc.constantFrom('*.log', '*', 'deep/', ''))
      .map(([name, rule]) => `mkdir -p lib .git/info; echo '${rule}' > ${name}`),
    fc.constant('git add -A'),
  );
  const rig = new Rig({ files: { 'a.txt': 'one\n', 'b.log': 'tracked\n' } });
  const { tree } = await watch(rig);
  let { base } = await tree.openBase();
  for (const [at, changes] of fc
    .sample(fc.array(change, { minLength: 1, maxLength: 2 }), { numRuns: 60, seed: 11 })
    .entries()) {
    expect(await rig.sh(changes.join('; '))).toExit(0);
    if (at % 2) await tree.snapshot(base);
    ({ base } = await tree.openBase());
    const fresh = await watch(rig, `fresh-${at}`);
    expect([changes, await tree.changes(fresh.base.tree, base.tree)]).toEqual([changes, []]);
    expect(base.ignoreRules).toBe(fresh.base.ignoreRules);
  }
});

test.each([
  ['untracked and ignored', 'git rm -q --cached d/a; echo a > .gitignore'],
  ['put behind a link', 'mv d e; ln -s e d'],
  ['turned into a folder', 'rm d/a; mkdir d/a; echo x > d/a/b'],
  ['put in a repository of its own', 'git rm -qr --cached d; git init -q d'],
])('a file that the user had %s is no change of a resumed wave', async (_, command) => {
  const rig = new Rig({ files: { 'd/a': 'a\n' } });
  expect(await rig.sh(command)).toExit(0);
  const { since } = await watch(rig);

  const later = new GitTree(await openRepo(rig.root), join(rig.dir, 'later'));

  expect(await since(later)).toMatchObject({ changes: [], unreadable: [] });
});
