import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fakeClaude } from '../support/fake-claude.ts';
import { addOrigin, realGh } from '../support/real-gh.ts';
import { planPath, Rig } from '../support/rig.ts';
import { quote } from '../support/scratch.ts';

async function hosted(options) {
  const rig = new Rig(options);
  return { rig, github: await realGh(rig), origin: addOrigin(rig) };
}

test('--pr opens a draft for parked work, and a rerun updates it and makes it ready', async () => {
  const { rig, github, origin } = await hosted({
    config: 'check: "true"\n',
    phases: {
      4: [
        {
          id: '4.1',
          title: 'Stars, fixes #12 for @ann',
          criteria: ['A clip can be starred'],
          tasks: ['Add the star', { text: 'Buy the icon', status: 'MANUAL' }],
        },
        { id: '4.2', title: 'Starred list', depends: 'Sprint 4.1' },
      ],
    },
  });
  const main = origin.git('rev-parse', 'main');
  const token = rig.env.GH_TOKEN;
  rig.env.GH_TOKEN = 'expired';
  const refused = await rig.run('4', '--pr');
  expect(refused).toExit(2);
  expect(refused.stderr).toContain('gh auth login');
  rig.env.GH_TOKEN = token;
  rig.write({ 'mine.txt': 'mine' });
  expect(await rig.run('4', '--pr')).toExit(2);
  expect(rig.git('branch', '--format=%(refname:short)')).toBe('main');
  expect(rig.journal().filter(({ type }) => type === 'call.started')).toEqual([]);
  rig.git('clean', '-fq', 'mine.txt');

  rig.agent.on({ role: 'review', unit: '4.2' }, { verdicts: { '4.2 | 1': 'NOT_MET | README.md:1 wrong' } });
  const first = await rig.run('4', '--pr', '--keep-going', '--max-attempts', '1');
  expect(first).toExit(1);
  expect(first.stdout).toContain('Opened the pull request');
  const [pull] = github.pulls;
  const commit = origin.git('rev-parse', 'feature/phase-4-work');
  expect(pull).toMatchObject({ draft: true, headRefName: 'feature/phase-4-work', baseRefName: 'main' });
  expect(pull.body).toContain('**4.2** is parked (criteria not met: ');
  expect(pull.title).toBe('Phase 4 — Work');
  expect(pull.body).toContain('**4.1** Buy the icon');
  expect(pull.body).toContain(`/blob/${commit}/src/4.1/task-1.txt#L1)`);
  expect(pull.body + origin.git('log', '--format=%B', commit)).not.toMatch(/#12|@ann/);

  rig.git('switch', '-q', 'main');
  expect((await rig.run('4', '--pr')).stderr).toContain('git switch feature/phase-4-work');
  rig.git('switch', '-q', 'feature/phase-4-work');
  pull.body = `Please look at the icon.\n\n${pull.body}`;
  fakeClaude(rig, 0.5);
  rig.agent.on({ role: 'review', unit: '4.2' }, {});
  const second = await rig.cli('4', '--pr', '--retry-parked', '--agent', 'claude', '--json');
  expect(JSON.parse(second.stdout).pullRequest).toEqual({ status: 'updated', url: pull.url, draft: false });
  expect(github.pulls).toMatchObject([{ draft: false }]);
  expect(pull.body).toMatch(
    /^Please look at the icon[\s\S]*### 4\.1[\s\S]*### 4\.2[\s\S]*Cost of 2 runs\n[\s\S]*\| total \| 6 \|/,
  );
  const [body, ofRun] = (await rig.cli('report', '--markdown')).stdout.split('\n# Run: ');
  expect(pull.body).toContain(body);
  expect(ofRun).toContain('phase-run status');

  expect(await rig.run('redo', '4.1', '--note', 'use hearts', '--pr', '--isolate')).toExit(0);
  const amendment = origin.git('rev-parse', pull.headRefName);
  expect(pull.body).toContain(`/commit/${amendment})\n- It amends [\`${commit.slice(0, 7)}\`]`);
  expect(pull.body).toContain(`/blob/${amendment}/src/4.1/task-3.txt#L1)`);
  expect(origin.git('rev-parse', 'main')).toBe(main);
});

test("pr commits the work that passed, and none of the user's", async () => {
  const { rig, github, origin } = await hosted({ phases: { 4: ['4.1', { id: '4.2', depends: 'Sprint 4.1' }] } });
  expect(await rig.cli('pr')).toExit(2);
  rig.write({ 'before.txt': 'mine\n' });
  rig.edit(planPath(4), 'What phase 4 is for.', 'My private remark.');
  expect(await rig.run('4')).toExit(0);
  rig.write({ 'staged.txt': 'mine\n', 'src/4.1/task-1.txt': 'my later edit\n' });
  rig.git('add', 'staged.txt');

  const opened = await rig.cli('pr', '4');
  expect(opened).toExit(0);
  const branch = 'feature/phase-4-work';
  expect(origin.git('log', '--format=%s', `main..${branch}`)).toBe('Sprint 4.2: Part 4.2\nSprint 4.1: Part 4.1');
  expect(origin.git('diff', '--name-only', 'main', branch).split('\n')).toEqual([
    planPath(4),
    'src/4.1/task-1.txt',
    'src/4.2/task-1.txt',
  ]);
  const pushed = origin.git('diff', 'main', branch);
  expect(pushed.match(/^\+\| *x /gm)).toHaveLength(2);
  expect(pushed).not.toMatch(/private|later edit/);
  expect(rig.git('status', '--short', '--', '.', ':!docs/phases/.runs').split('\n')).toEqual([
    ` M ${planPath(4)}`,
    ' M src/4.1/task-1.txt',
    'A  staged.txt',
    '?? before.txt',
  ]);
  expect(github.pulls[0].body).toContain(`/commit/${origin.git('rev-parse', `${branch}~`)})`);
  expect(github.pulls[0].draft).toBeFalsy();

  rig.git('commit', '-q', '--amend', '--only', '--date=2001-01-01T00:00:00', '--no-edit');
  expect((await rig.cli('report', '--markdown')).stdout).toContain(`/commit/${rig.git('rev-parse', 'HEAD')})`);
  rig.git('reset', '-q', '--soft', `origin/${branch}`);

  const tip = origin.git('rev-parse', branch);
  rig.write({ 'key.txt': `ghp_${'wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx'}\n` });
  rig.git('add', 'key.txt');
  rig.git('commit', '-q', '-m', 'Key', 'key.txt');
  const leaking = await rig.cli('pr');
  expect(leaking).toExit(1);
  expect(leaking.output).toContain('adds a credential at key.txt:1');
  expect(origin.git('rev-parse', branch)).toBe(tip);
});

test('pr needs a remote and gh, leaves out discarded work, survives a kill, and goes back to a draft', async () => {
  const rig = new Rig({ phases: { 4: ['4.1', '4.2'] } });
  expect(await rig.run('4.1')).toExit(0);
  const refusal = async () => {
    const result = await rig.cli('pr');
    expect(result).toExit(2);
    return result.stderr;
  };
  expect(await refusal()).toContain('no remote');
  const origin = addOrigin(rig);
  expect(await refusal()).toContain('gh is not installed');
  const github = await realGh(rig);

  rig.git('checkout', '.');
  rig.write({ 'src/4.1/task-1.txt': 'mine\n' });
  rig.write({ '.git/phase-run/user-config.yaml': 'as a killed run found it' });
  expect(await refusal()).toContain('--yes');
  expect(await rig.cli('pr', '--yes')).toExit(1);
  expect(origin.branches()).toEqual(['main']);
  rig.git('clean', '-fdq', 'src');
  rig.agent.on({ role: 'implement', unit: '4.1' }, { write: { 'src/4.1/task-1.txt': 'second try\n' } });
  expect(await rig.run('4.1')).toExit(0);

  // The hook kills phase-run once the branch has moved, before the index has followed.
  const hook = `[ "$1" = committed ] && git log -1 --format=%s | grep -q '^Sprint' || exit 0
rm "$0"
kill -9 $(cat ${quote(join(rig.dir, 'pid'))})`;
  writeFileSync(rig.path('.git/hooks/reference-transaction'), `#!/bin/sh\n${hook}\n`, { mode: 0o755 });
  const killed = rig.spawn(['phase-run', 'pr']);
  writeFileSync(join(rig.dir, 'pid'), String(killed.pid));
  await killed.ended();
  expect(rig.journal().at(-1).type).toBe('pr.committing');
  expect(await rig.cli('pr')).toExit(0);
  const branch = 'feature/phase-4-work';
  expect(origin.git('log', '--format=%s', `main..${branch}`)).toBe('Sprint 4.1: Part 4.1');
  expect(origin.git('show', `${branch}:src/4.1/task-1.txt`)).toBe('second try');
  expect(rig.git('status', '--short', '--', '.', ':!docs/phases/.runs')).toBe('');
  expect(github.pulls[0].draft).toBeFalsy();

  expect(await rig.run('4', '--pr', '--no-review')).toExit(0);
  expect(github.pulls).toMatchObject([{ draft: true }]);
});

test("pr finds a worktree's run", async () => {
  const { rig, github, origin } = await hosted({ phases: { 4: ['4.1'] } });
  expect(await rig.run('4', '--worktree', '--yes')).toExit(0);
  expect(await rig.cli('pr', '4')).toExit(0);
  expect(origin.git('show', `${github.pulls[0].headRefName}:src/4.1/task-1.txt`)).toContain('work of 4.1');
  expect(github.pulls[0].body).toContain('task-1.txt#L1)');
  expect(rig.git('branch', '--show-current')).toBe('main');
});

test('work --worktree --pr opens a draft for work that no reviewer judged', async () => {
  const { rig, github, origin } = await hosted({
    files: { 'tasks.md': '# Tasks\n\n- [ ] Add stars, closes #7\n- [ ] Add hearts\n' },
  });
  expect(await rig.run('work', '1', '--worktree', '--pr', '--no-review', '--check', 'true')).toExit(0);
  expect(github.pulls).toMatchObject([{ draft: true, baseRefName: 'main' }]);
  expect(rig.git('branch', '--show-current')).toBe('main');
  expect(github.pulls[0].body).toMatch(/no reviewer judged it[\s\S]*Commit: \[[\s\S]*not built yet: Add hearts/);
  expect(origin.git('log', '--format=%B', github.pulls[0].headRefName)).not.toContain('#7');
});

test('--pr gives each sprint a wave, and so a commit, unless --parallel is given', async () => {
  const rig = new Rig({ phases: { 4: ['4.1', '4.2'] } });
  const waves = async (...flags) =>
    JSON.parse((await rig.run('4', '--pr', '--dry-run', '--json', ...flags)).stdout).waves;

  expect(await waves()).toEqual([['4.1'], ['4.2']]);
  expect(await waves('--parallel', '2')).toEqual([['4.1', '4.2']]);
});
