import { symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { openProject } from '../../src/workspace/open-project.ts';
import { folderWith } from '../system/support.ts';

afterEach(() => vi.unstubAllEnvs());

const tree = (names, more = {}) => folderWith({ ...Object.fromEntries(names.split(' ').map((n) => [n, ''])), ...more });
const within = (root) => (path) => path && (relative(root, path) || '.');

test.each([
  ['from deep in a repository', '.git/ docs/phases/ package.json src/a/', 'src/a', ['.', '.', '.']],
  ['in a linked worktree', '.git/ docs/phases/ w/.git w/docs/phases/', 'w', ['w', 'w', 'w']],
  ['with the app in a child', '.git/ docs/phases/ docs/package.json Makefile app/go.mod', '.', ['.', 'app', '.']],
  ['with plans above the repository', 'docs/phases/ app/.git/ app/Cargo.toml', 'app', ['.', 'app', 'app']],
  ['with plans beside an empty repository', 'docs/phases/ app/.git/', 'docs/phases', ['.', 'app', 'app']],
  ['with plans too far above', 'docs/phases/ a/b/.git/', 'a/b', ['a/b', 'a/b', 'a/b']],
  ['with the workspace in a child', '.git/ site/docs/phases/', '.', ['site', 'site', '.']],
  ['with no plans', '.git/ src/', 'src', ['.', '.', '.']],
  ['outside git', 'docs/phases/ src/', 'src', ['.', '.', null]],
])('the roots are found %s', async (_, names, cwd, roots) => {
  const root = tree(names);
  const { workspaceRoot, appRoot, repoRoot } = await openProject({ cwd: join(root, cwd), phases: true });
  expect([workspaceRoot, appRoot, repoRoot].map(within(root))).toEqual(roots);
});

test('other workflows use the repository root, by its real path', async () => {
  const root = tree('repo/.git/ repo/site/docs/phases/');
  symlinkSync(join(root, 'repo/site'), join(root, 'link'));
  expect((await openProject({ cwd: join(root, 'link'), phases: false })).workspaceRoot).toBe(join(root, 'repo'));
});

test('several apps are asked about, or named with the fix', async () => {
  const cwd = tree('.git/ api/pyproject.toml web/package.json node_modules/package.json');
  const chooseAppRoot = vi.fn(async (candidates) => candidates[1]);
  expect((await openProject({ cwd, phases: true, chooseAppRoot })).appRoot).toBe(join(cwd, 'web'));
  expect(chooseAppRoot.mock.calls).toEqual([[['api', 'web']]]);
  for (const decline of [undefined, async () => null]) {
    await expect(openProject({ cwd, phases: true, chooseAppRoot: decline })).rejects.toMatchObject({
      exitCode: 2,
      problems: [{ message: expect.stringContaining('api, web'), hint: expect.stringContaining('app_root: api') }],
    });
  }
});

test('app_root decides, and must exist', async () => {
  const open = (setting) =>
    openProject({ cwd: tree('.git/ a/go.mod b/go.mod', { 'phase-run.yaml': `app_root: ${setting}` }), phases: true });
  expect((await open('b/')).appRoot).toMatch(/\/b$/);
  await expect(open('c')).rejects.toThrow('app_root is "c"');
});

test('several workspaces, or a missing folder, are refused', async () => {
  const cwd = tree('a/docs/phases/ b/docs/phases/');
  await expect(openProject({ cwd, phases: true })).rejects.toThrow('a, b');
  await expect(openProject({ cwd: join(cwd, 'c'), phases: true })).rejects.toThrow('no folder');
});

test('convention files come nearest first and once each, and not from the home folder', async () => {
  const home = tree(
    'CLAUDE.md .claude/CLAUDE.md code/AGENTS.md code/r/.git/ code/r/AGENTS.md code/r/.cursor/rules/ui/a.mdc code/r/app/go.mod code/r/app/CONTRIBUTING.md',
  );
  vi.stubEnv('HOME', home);
  symlinkSync('AGENTS.md', join(home, 'code/r/CLAUDE.md'));
  const { conventionFiles } = await openProject({ cwd: join(home, 'code/r'), phases: true });
  expect(conventionFiles.map(within(home))).toEqual([
    'code/r/app/CONTRIBUTING.md',
    'code/r/AGENTS.md',
    'code/r/.cursor/rules/ui/a.mdc',
    'code/AGENTS.md',
  ]);
});

test("a worktree inside the main checkout does not get that checkout's convention files", async () => {
  const root = tree('AGENTS.md r/.git/worktrees/w/ r/AGENTS.md r/trees/w/AGENTS.md', {
    'r/trees/w/.git': 'gitdir: ../../.git/worktrees/w\n',
  });
  const { conventionFiles } = await openProject({ cwd: join(root, 'r/trees/w'), phases: true });
  expect(conventionFiles.map(within(root))).toEqual(['r/trees/w/AGENTS.md', 'AGENTS.md']);
});
