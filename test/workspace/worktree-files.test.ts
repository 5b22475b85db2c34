import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Rig } from '../support/rig.ts';
import { TREE } from '../workflows/worktree/finish-support.ts';

test('a worktree gets submodules and agent config, and its cleanup loses nothing', async () => {
  const ignored = 'CLAUDE*.md\n.claude/\n.mcp.json\n.codex/\nlib/\n.cache/\n';
  const rig = new Rig({
    phases: { 4: ['4.1'] },
    files: { '.gitignore': ignored },
    config: 'check: test -f sub/a.txt\n',
  });
  const commitInSubmodule = (folder: string, text: string) => {
    rig.write({ [`${folder}/a.txt`]: text });
    rig.git('-C', folder, 'add', '-A');
    rig.git('-C', folder, 'commit', '-qm', text);
  };
  rig.git('init', '-q', '../remote');
  commitInSubmodule('../remote', 'first');
  rig.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', `${rig.dir}/remote`, 'sub');
  rig.commit('Add a submodule');
  rmSync(`${rig.dir}/remote`, { recursive: true });
  const config = ['CLAUDE.md', 'CLAUDE.local.md', '.claude/commands/go.md', '.mcp.json', '.codex/config.toml'];
  rig.write(
    Object.fromEntries([...config, '.claude/worktrees/old/CLAUDE.md', 'lib/CLAUDE.md'].map((path) => [path, '{}'])),
  );

  const run = await rig.run('4', '--worktree');
  expect(run).toExit(0);
  expect(run.stderr).toMatch(/Checked out submodules: sub\n.*Copied .*CLAUDE\.md/);
  expect(config.filter((path) => !rig.exists(`${TREE}/${path}`))).toEqual([]);
  expect([rig.exists(`${TREE}/.claude/worktrees`), rig.exists(`${TREE}/lib`)]).toEqual([false, false]);
  expect(rig.git('-C', `${TREE}/sub`, 'config', 'remote.origin.url')).toBe(`${rig.dir}/remote`);

  commitInSubmodule('sub', 'second');
  rig.commit('Update the submodule');
  rig.git(
    '-C',
    `${TREE}/sub`,
    'branch',
    'only-here',
    rig.git('-C', `${TREE}/sub`, 'commit-tree', '-m', 'Work', 'HEAD^{tree}'),
  );
  const written = ['CLAUDE.md', 'lib/source.js', 'sub/new.txt'];
  rig.write(
    Object.fromEntries([...written, '.cache/a', 'node_modules/a/b.js'].map((path) => [`${TREE}/${path}`, path])),
  );

  const kept = await rig.cli('finish', '4', '--cleanup', '--json', '--check', 'grep -q second sub/a.txt');
  expect(kept).toExit(0);
  expect(JSON.parse(kept.stdout).cleanup).toEqual({ removed: false, why: 'nested', files: ['sub'] });
  expect(rig.git('rev-parse', 'main:sub')).toBe(rig.git('-C', 'sub', 'rev-parse', 'HEAD'));

  rig.git('-C', `${TREE}/sub`, 'branch', '-D', 'only-here');
  const { cleanup } = JSON.parse((await rig.cli('finish', '4', '--cleanup', '--json')).stdout);
  expect(cleanup.saved.map((path) => rig.read(path))).toEqual(written);
  expect(rig.exists(TREE)).toBe(false);
});

test('a diff names a file that is too large to compare, and shows the rest', async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] } });
  rig.program(
    'scripted-agent',
    `cat >/dev/null; seq 800000 > big.txt; echo small > a.txt; printf 'SPRINT RESULT:\\nCOMPLETED: 1\\n'`,
  );
  await rig.run('4', '--no-review', '--check', 'true', '--max-attempts', '1');

  const { stdout } = await rig.cli('diff', '4.1');
  expect(stdout).toContain('+small\n');
  expect(stdout).toContain(
    `b/big.txt\nToo large to compare: no file before, ${rig.read('big.txt').length} bytes after.`,
  );
});
