import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Rig } from '../support/rig.ts';
import { findProgram, writeFiles } from '../support/scratch.ts';

const workspaces = (rig) =>
  [...rig.git('worktree', 'list', '--porcelain').matchAll(/^worktree (.*)$/gm)].map(([, path]) => path).slice(1);
const savedRefs = (rig, ...at) =>
  rig
    .git(...at, 'for-each-ref', '--format=%(refname)', 'refs/phase-run/saved')
    .split('\n')
    .filter(Boolean);
const isolated = (rig, unit, check, ...flags) => rig.run(unit, '--isolate', '--no-review', '--check', check, ...flags);
const cleaned = async (rig) => JSON.parse((await rig.cli('clean', '--json')).stdout);

test("a workspace has the checkout's local files and hooks, and prompts lead into it", async () => {
  const rig = new Rig({
    phases: { 4: ['4.1'] },
    config: 'app_root: app\nworktree: { copy: ["certs/**"] }\n',
    files: { '.gitignore': '.env\n.claude\ncerts\n', 'app/AGENTS.md': 'Be brief.\n' },
  });
  rig.write({
    'app/.env': 'KEY=1\n',
    'certs/dev.pem': 'pem\n',
    '.claude/skills/tidy/SKILL.md': '---\nname: tidy\n---\n',
    '.husky/_/.gitignore': '*\n',
    '.husky/_/pre-commit': `#!/bin/sh\npwd >> ${rig.dir}/hook.log\n`,
  });
  rig.git('config', 'core.hooksPath', '.husky/_');
  rig.env.NODE_PATH = rig.path('lib');
  const check = 'test -f .env -a -f ../certs/dev.pem -a -f ../.claude/skills/tidy/SKILL.md -a -n "$PORT"';

  expect(
    await isolated(rig, '4', `${check} && echo $NODE_PATH > ${rig.dir}/path`, '--commit', '--skill', 'tidy'),
  ).toExit(0);

  const [root] = workspaces(rig);
  expect(rig.read('../hook.log').split('\n')).toContain(root);
  expect(rig.read('../path')).toBe(`${root}/lib\n`);
  const { prompt } = rig.agent.find({ role: 'implement' })[0];
  expect(prompt).toContain(`${root}/.claude/skills/tidy/SKILL.md`);
  expect(prompt).not.toContain(rig.root);
});

test('edits that the user hides from git are in the workspace, and in none of its commits', async () => {
  const rig = new Rig({ phases: { 4: ['4.1', '4.2'] }, files: { 'a.conf': 'public\n', 'b.conf': 'public\n' } });
  rig.write({ 'a.conf': 'SECRET\n', 'b.conf': 'SECRET\n', 'draft.txt': 'mine\n' });
  rig.git('update-index', '--assume-unchanged', 'a.conf');
  rig.git('update-index', '--skip-worktree', 'b.conf');

  expect(await isolated(rig, '4.1', 'grep -q SECRET a.conf && grep -q SECRET b.conf')).toExit(0);

  const [root] = workspaces(rig);
  expect(rig.git('-C', root, 'show', 'HEAD:a.conf', 'HEAD:b.conf', 'HEAD:draft.txt')).toBe('public\npublic\nmine');
  expect(rig.git('-C', root, 'diff')).not.toContain('SECRET');

  rig.write({ 'a.conf': 'public\n', 'b.conf': 'public\n' });
  expect(await isolated(rig, '4.2', '! grep -q SECRET a.conf b.conf')).toExit(0);
});

test('nothing that was left in a workspace reaches the next unit, and what nothing holds is saved', async () => {
  const rig = new Rig({ phases: { 4: ['4.1', '4.2', '4.3'] }, files: { '.gitignore': 'out\n' } });
  const library = join(rig.dir, 'library');
  writeFiles(library, { 'lib.txt': 'one\n' });
  for (const args of ['init -q', 'add .', 'commit -qm One']) rig.git('-C', library, ...args.split(' '));
  rig.git('-c', 'protocol.file.allow=always', 'submodule', '-q', 'add', library, 'lib');
  rig.commit('Add a submodule');
  rig.write({ 'lib/lib.txt': 'edited\n' });
  const first = await isolated(rig, '4.1', 'grep -q one lib/lib.txt');
  expect(first).toExit(0);
  expect(first.output.split('inside a submodule are not copied to workspaces: lib/lib.txt')).toHaveLength(2);

  const [root] = workspaces(rig);
  const gitDir = rig.git('-C', root, 'rev-parse', '--absolute-git-dir');
  writeFiles(root, { 'notes.txt': 'by hand\n', 'out/a': '', '.turbo/a': '', 'lib/extra.txt': 'extra\n' });
  writeFiles(gitDir, {
    index: 'damaged',
    'index.lock': '',
    'HEAD.lock': '',
    'rebase-merge/onto': '',
    MERGE_HEAD: rig.git('rev-parse', 'HEAD'),
  });
  rig.write({ 'lib/lib.txt': 'two\n' });
  rig.git('-C', 'lib', 'commit', '-qam', 'Two');
  const isClean = 'grep -q two lib/lib.txt && test ! -e notes.txt -a ! -e out -a ! -e .turbo -a ! -e lib/extra.txt';

  const second = await isolated(rig, '4.2', isClean);

  expect(second).toExit(0);
  expect(second.output).not.toContain('are not copied to workspaces');
  expect(second.output).toContain('Work that was left in a workspace has been saved: notes.txt');
  expect(savedRefs(rig).map((ref) => rig.git('show', `${ref}:notes.txt`))).toEqual(['by hand']);
  expect(savedRefs(rig, '-C', 'lib').map((ref) => rig.git('-C', 'lib', 'show', `${ref}:extra.txt`))).toEqual(['extra']);

  // What a kill during `git worktree add` leaves.
  rmSync(join(gitDir, 'HEAD'));
  writeFileSync(join(gitDir, 'locked'), 'initializing');
  expect(await isolated(rig, '4.3', isClean)).toExit(0);
  expect(workspaces(rig)).toEqual([root]);
  expect(savedRefs(rig)).toHaveLength(1);
});

test('a repository with no commit gets a workspace', async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] }, git: 'no-commits' });

  expect(await isolated(rig, '4', 'test -f README.md')).toExit(0);

  expect(rig.statuses(4)).toEqual({ 4.1: ['x'] });
  expect(rig.git('branch', '--list')).toBe('');
});

test('a workspace is as sparse as the checkout is now', async () => {
  const rig = new Rig({ phases: { 4: ['4.1', '4.2'] }, files: { 'big/a.txt': 'a', 'other/a.txt': 'a' } });
  rig.git('sparse-checkout', 'set', 'docs', 'src', 'other');
  rig.write({ 'outside/draft.txt': 'mine\n' });
  expect(await isolated(rig, '4.1', 'test ! -e big -a -e other -a -f outside/draft.txt')).toExit(0);

  rig.git('sparse-checkout', 'set', 'docs', 'src', 'big');
  expect(await isolated(rig, '4.2', 'test -e big -a ! -e other')).toExit(0);
  expect(rig.git('status', '--short')).toBe(' M docs/phases/Phase-4-Work.md\n?? outside/\n?? src/');
});

test('a baseline that fails in the workspace names what it lacks, before any call', async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] }, files: { '.gitignore': 'local.json\n' } });
  rig.write({ 'local.json': '{}' });

  const outcome = await isolated(rig, '4', 'test -f local.json');

  expect(outcome.code).not.toBe(0);
  expect(outcome.output).toContain('the workspace lacks them: local.json\n');
  expect(outcome.output).toContain('worktree: { copy:');
  expect(rig.agent.trace()).toEqual([]);
});

test('clean keeps the workspace of an open job, and saves its work once the journal is lost', async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] } });
  rig.agent.on({ role: 'implement' }, { write: { 'src/4.1/a.txt': 'work\n' } });
  expect(await isolated(rig, '4', 'test ! -d src', '--max-attempts', '1')).toExit(1);
  const [root] = workspaces(rig);

  expect(await cleaned(rig)).toEqual({ status: 'ok', removed: [], kept: [{ root, why: 'open' }], saved: [] });

  for (const name of readdirSync(rig.path('.git')))
    if (name.startsWith('phase-run')) rmSync(rig.path(`.git/${name}`), { recursive: true });
  const { removed, saved } = await cleaned(rig);

  expect(removed).toEqual([root]);
  expect(rig.git('show', `${saved[0].ref}:src/4.1/a.txt`)).toBe('work');
  expect(workspaces(rig)).toEqual([]);
  expect(existsSync(join(root, '..'))).toBe(false);
});

test('clean refuses while a run is at work', async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] } });
  await rig.heldAt({ role: 'implement' }, '4', '--isolate', '--check', 'true');

  expect((await rig.cli('clean')).output).toContain('Another run is working in this tree');
  expect(readFileSync(join(workspaces(rig)[0], 'README.md'), 'utf8')).toBe(rig.read('README.md'));
});

test("finish --cleanup removes the pool of a phase's worktree", async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] } });
  expect(await isolated(rig, '4', 'true', '--worktree', '--yes')).toExit(0);
  const pooled = workspaces(rig).filter((path) => !path.startsWith(rig.root));
  expect(pooled).toHaveLength(1);

  expect(await rig.cli('finish', '4', '--cleanup', '--yes')).toExit(0);

  expect(workspaces(rig)).toEqual([]);
  expect(existsSync(pooled[0])).toBe(false);
});

test.each([
  ['git is too old', 'committed', 'git 2.38 or later, and this is git 2.37.1'],
  ['there is no repository', 'none', 'needs a git repository'],
] as const)('doctor and a run refuse isolation when %s', async (_, git, message) => {
  const rig = new Rig({ phases: { 4: ['4.1'] }, config: 'isolate: true\n', git });
  rig.program('git', `case "$*" in *" version") echo git version 2.37.1;; *) exec ${findProgram('git')} "$@";; esac`);

  for (const outcome of [await rig.cli('doctor'), await rig.run('4')]) {
    expect(outcome.code).not.toBe(0);
    expect(outcome.output).toContain(message);
  }
});
