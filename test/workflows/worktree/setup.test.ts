import { chmodSync, rmSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { toolConflicts } from '../../../src/commands/worktree/findings.ts';
import { faultEnv } from '../../support/kill.ts';
import { phaseFile, planPath, Rig, until } from '../../support/rig.ts';

const TREE = '.claude/worktrees/phase-4';
const RUN = ['4', '--worktree', '--no-review'];
const phases = { 4: ['4.1'] };

describe('setting up a worktree', () => {
  it("gives the worktree's port and virtual environment to its checks, hooks and notify command", async () => {
    const rig = new Rig({
      phases: { 4: [{ id: '4.1', checks: ['record check'] }] },
      files: {
        '.gitignore': '.venv\n',
        'record.sh': '#!/bin/sh\necho "$1 $PORT $VIRTUAL_ENV" >> "$HOME/seen"\n',
      },
      config:
        'notify: record notify\nworktree: { install: "mkdir -p .venv/bin && cp record.sh .venv/bin/record && chmod +x .venv/bin/record" }\n',
    });
    rig.write({ '.git/hooks/pre-commit': '#!/bin/sh\nrecord hook\n' });
    chmodSync(rig.path('.git/hooks/pre-commit'), 0o755);
    const run = await rig.run(...RUN, '--commit');
    expect(run).toExit(0);

    const seen = new Set(rig.read(`${rig.env.HOME}/seen`).trim().split('\n'));
    const env = `${rig.agent.calls[0].env.PORT} ${rig.path(TREE)}/.venv`;
    expect([...seen]).toEqual([`check ${env}`, `hook ${env}`, `notify ${env}`]);
    expect(run.stdout + run.stderr).not.toContain('needs the program');
  });

  it('builds there from a subfolder, with its own env files and port, and resumes from above and from inside', async () => {
    const rig = new Rig({
      phases: { 4: [{ id: '4.1', checks: ['echo "port $PORT" > "$HOME/port"'] }] },
      files: { '.gitignore': '.env*\n*.pem\n', 'AGENTS.md': 'Be brief.\n', 'api/a.txt': 'a\n' },
      config: "worktree: { copy: ['*.pem'] }\n",
    });
    rig.write({ '.env': 'A=1\n', 'api/.env.local': 'B=2\n', 'dev.pem': 'pem\n', 'node_modules/x/.env': 'C=3\n' });
    rig.env.PORT = '3000';
    rig.cwd = rig.path('api');
    expect(await rig.run('4', '--worktree')).toExit(0);

    const [call] = rig.agent.calls;
    expect(call.cwd).toBe(rig.path(TREE));
    expect(call.prompt).toContain('AGENTS.md');
    expect(call.prompt.replaceAll(rig.path(TREE), '')).not.toContain(rig.root);
    expect(call.env.PORT).toMatch(/^\d{4,5}$/);
    expect(call.env.PORT).not.toBe('3000');
    expect(rig.read(`${rig.env.HOME}/port`)).toBe(`port ${call.env.PORT}\n`);
    expect(['.env', 'api/.env.local', 'dev.pem'].map((name) => rig.read(`${TREE}/${name}`))).toEqual([
      'A=1\n',
      'B=2\n',
      'pem\n',
    ]);
    expect(rig.exists(`${TREE}/node_modules`)).toBe(false);
    expect(rig.read(`${TREE}/${planPath(4)}`)).toContain('| x |');
    expect(rig.git('status', '--porcelain', '--', ':!node_modules')).toBe('');
    expect(rig.git('-C', TREE, 'branch', '--show-current')).toBe('phase/4');

    rig.write({ [`${TREE}/.env`]: 'A=mine\n', 'README.md': 'dirty\n' });
    for (const cwd of [rig.dir, rig.path(TREE)]) {
      rig.cwd = cwd;
      const again = await rig.run(...RUN, '--json');
      expect(again).toExit(0);
      expect(again.output).toContain(`Going on in the worktree ${rig.path(TREE)},`);
      expect(JSON.parse(again.stdout).exitCode).toBe(0);
    }
    expect(rig.read(`${TREE}/.env`)).toBe('A=mine\n');
    expect(rig.agent.calls).toHaveLength(2);
  });

  it('a plain run of a phase that has a worktree is warned of it, and the run there is not', async () => {
    const rig = new Rig({ phases });
    const there = await rig.run(...RUN);
    expect(there).toExit(0);
    expect(there.output).not.toContain('has a worktree');
    for (const flags of [['--dry-run'], ['--no-review']])
      expect((await rig.run('4', ...flags)).output).toContain(`Phase 4 has a worktree, ${rig.path(TREE)}.`);
  });

  it('refuses what one worktree cannot hold, and a dry run makes nothing', async () => {
    const rig = new Rig({ phases });
    rig.write({ [planPath(5)]: phaseFile(5, ['5.1']) });
    const before = rig.everything();
    const beside = new Rig({ phases, files: { 'app/package.json': '{}' }, git: 'none' });
    beside.git('init', '-q', 'app');
    for (const [outcome, code, words] of [
      [await rig.run(...RUN, '--continue'), 2, 'cannot take --continue'],
      [await rig.run('5', ...RUN), 2, 'cannot take several phases'],
      [await rig.run('5', '--worktree'), 2, 'Git does not track this plan'],
      [await rig.run(...RUN, '--dry-run'), 0, 'Would make the worktree'],
      [await new Rig({ phases, git: 'none' }).run(...RUN), 2, 'needs a git repository'],
      [await beside.run(...RUN), 2, 'The plan is outside the repository'],
    ]) {
      expect(outcome).toExit(code);
      expect(outcome.output).toContain(words);
    }
    expect(rig.everything()).toEqual(before);
  });

  it('stops on a failed install, tries it again, and then no more', async () => {
    const rig = new Rig({ phases, files: { 'package-lock.json': '{}' } });
    rig.program('npm', 'echo registry down; exit 7');
    const failed = await rig.run(...RUN);
    expect(failed).toExit(1);
    expect(failed.output).toMatch(/install failed \(exit code 7\): npm ci\s+registry down/);
    expect(rig.read(/output is in (.*)/.exec(failed.output)[1])).toContain('registry down');
    expect(rig.agent.calls).toEqual([]);

    rig.program('npm', `echo "$PWD $*" >> ${rig.dir}/installs`);
    expect(await rig.run(...RUN)).toExit(0);
    expect(await rig.run(...RUN)).toExit(0);
    expect(rig.read('../installs')).toBe(`${rig.path(TREE)} ci\n`);
  });

  it('asks about a dirty checkout and a config that reaches in, and warns of a shared database', async () => {
    const sprint = (id) => [{ id, module: 'db/migrations/' }];
    const rig = new Rig({
      phases: { 4: sprint('4.1'), 5: sprint('5.1') },
      files: { 'eslint.config.js': 'export default [];\n' },
    });
    rig.write({ 'README.md': 'dirty\n' });
    const before = rig.everything();
    const asked = await rig.run(...RUN);
    expect(asked).toExit(2);
    expect(asked.output).toContain('will not see the uncommitted work in the main checkout: README.md');
    expect(asked.output).toMatch(/eslint\.config\.js: warning.*\n.*ignores: \['\.claude\/worktrees\/\*\*'\]/);
    expect(rig.everything()).toEqual(before);

    expect(await rig.run(...RUN, '--yes')).toExit(0);
    expect((await rig.run('5', '--worktree', '--dry-run')).output).toContain('they share a database');
  });

  it('refuses a phase that is under way in another worktree', async () => {
    const rig = new Rig({ phases: { 4: ['4.1', '4.2'] } });
    rig.git('worktree', 'add', '-q', '-b', 'phase/4', '../other');
    const held = await rig.run(...RUN, '--yes');
    expect(held).toExit(2);
    expect(held.output).toContain('it has the branch phase/4');

    rig.git('branch', '-m', 'phase/4', 'mine');
    rig.edit(`../other/${planPath(4)}`, '| — |', '| x |');
    const ahead = await rig.run(...RUN, '--yes');
    expect(ahead).toExit(2);
    expect(ahead.output).toContain('its copy of the plan is further on');
  });

  it('points a second plain run to --worktree, and neither run is charged with the other', async () => {
    const rig = new Rig({ phases: { 4: ['4.1'], 5: ['5.1'] } });
    let written = false;
    let over = false;
    rig.agent.on({ unit: '5.1' }, async () => {
      await until(() => rig.agent.calls.length === 2);
      const wait = () => {
        written = true;
        return until(() => over);
      };
      return { wait };
    });
    rig.agent.on({ unit: '4.1' }, { wait: () => until(() => written) });
    const plain = rig.start('5', '--no-review', '--max-attempts', '1');
    await until(() => rig.agent.calls.length === 1);
    const second = await rig.run('4');
    expect(second).toExit(2);
    expect(second.output).toContain('add --worktree');
    expect(await rig.run(...RUN, '--yes', '--max-attempts', '1')).toExit(0);
    over = true;
    const outcome = await plain.ended();
    expect(outcome).toExit(0);
    expect(outcome.output).not.toContain('phase-4');
  });

  it('sets two up at once in worktree.dir, and makes a lost folder again from its branch', async () => {
    const rig = new Rig({
      phases: { 4: ['4.1'], 5: ['5.1'] },
      config: 'worktree: { dir: my trees, install: exit 9 }\n',
    });
    for (const outcome of await Promise.all([rig.run('4', '--worktree'), rig.run('5', '--worktree')]))
      expect(outcome.output).toContain('install failed (exit code 9)');
    expect(rig.git('status', '--porcelain')).toBe('');

    rig.git('-C', 'my trees/phase-5', 'commit', '-qm', 'Kept', '--allow-empty');
    rmSync(rig.path('my trees/phase-5'), { recursive: true });
    expect((await rig.run('5', '--worktree')).output).toContain('install failed (exit code 9)');
    expect(rig.git('-C', 'my trees/phase-5', 'log', '-1', '--format=%s')).toBe('Kept');
    expect(rig.read('my trees/phase-5/README.md')).toBe(rig.read('README.md'));
  });

  it('recovers from a kill before each of its git commands', async () => {
    // The install fails on purpose: it is the last step, and so the run ends there.
    const config = 'worktree: { install: "test -f README.md && test -f .env && exit 9" }\n';
    const rig = new Rig({ phases, config, files: { '.gitignore': '.env\n' } });
    rig.write({ '.env': 'A=1\n' });
    let kills = 0;
    for (let beforeGit = 1; ; beforeGit++) {
      Object.assign(rig.env, faultEnv({ beforeGit }));
      if ((await rig.run(...RUN)).code !== 137) break;
      // Until the record is written, set-up has only been reading.
      if (!rig.exists('.git/phase-run/worktrees/phase-4.json')) continue;
      kills++;
      Object.assign(rig.env, faultEnv({}));
      expect((await rig.run(...RUN)).output).toContain('install failed (exit code 9)');
      expect(rig.git('status', '--porcelain') + rig.git('-C', TREE, 'status', '--porcelain')).toBe('');
      rig.git('worktree', 'remove', '--force', TREE);
      rig.git('branch', '-D', 'phase/4');
      for (const name of ['.git/phase-run', '.git/info/exclude']) rmSync(rig.path(name), { recursive: true });
    }
    expect(kills).toBeGreaterThan(4);

    // Git itself was cut off while it filled the folder.
    for (const name of ['.git/worktrees/phase-4/index', `${TREE}/README.md`]) rmSync(rig.path(name));
    expect((await rig.run(...RUN)).output).toContain('install failed (exit code 9)');
    expect(rig.git('-C', TREE, 'status', '--porcelain')).toBe('');
  }, 180_000);
});

it.each([
  ['tsconfig.json', '{}', '.claude/worktrees', []],
  ['tsconfig.json', '{}', 'trees', ['tsc']],
  ['tsconfig.json', '{"include":["src"]}', 'trees', []],
  ['package.json', '{"scripts":{"test":"jest"}}', '.claude/worktrees', ['jest']],
  ['package.json', '{"scripts":{"test":"node --test"}}', '.claude/worktrees', []],
  ['vitest.config.ts', "test: { include: ['**/*.test.ts'] }", '.claude/worktrees', ['vitest']],
  ['vitest.config.ts', "test: { exclude: ['.claude/**'] }", '.claude/worktrees', []],
  ['eslint.config.js', '[]', '../trees', []],
])('%s with %s and worktrees in %s is named for %j', (name, text, dir, tools) => {
  const rig = new Rig({ files: { [name]: text }, git: 'none' });
  expect(toolConflicts([rig.root], rig.path(dir)).map(({ tool }) => tool)).toEqual(tools);
});
