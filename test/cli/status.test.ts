import { expect, test } from 'vitest';
import { fakeClaude } from '../support/fake-claude.ts';
import { FEATURE_FOLDER, PROGRESS_FILE } from '../support/feature.ts';
import { addOrigin } from '../support/real-gh.ts';
import { AGENT, phaseFile, planPath, Rig } from '../support/rig.ts';
import { STEPS } from '../support/step-plan.ts';
import { FeatureRig } from '../workflows/feature/support.ts';
import { BREAK, backlog, ONE_GO } from '../workflows/queue/backlog.ts';

const WITH_AGENT = ['--agent-command', AGENT];
const json = async (rig) => JSON.parse((await rig.cli('status', '--json')).stdout);

test('with no plan it welcomes, even outside git and with a broken config', async () => {
  const rig = new Rig({ git: 'none', config: 'chekc: [' });
  const shown = await rig.cli();
  expect(shown).toExit(0);
  for (const word of ['demo', 'init', 'new', '--help', 'check']) expect(shown.stdout).toContain(`phase-run ${word}`);
  expect(shown.stdout).toContain('phase-run.yaml');
});

test('every kind of plan has its progress and its command, from a subfolder, and nothing is written', async () => {
  const built = (n) => [{ id: `${n}.1`, tasks: [{ status: 'x' }] }];
  const tasks = [{ status: 'x' }, { status: 'MANUAL', text: 'Ring \u001b[31mthe bank with s3cret-value-1' }];
  const rig = new Rig({
    phases: {
      ...Object.fromEntries([1, 2, 3, 4].map((n) => [n, built(n)])),
      5: [{ id: '5.1', tasks }, '5.2', { id: '5.3', tasks: [{ status: 'BLOCKED' }] }],
      6: phaseFile(6, [{ id: '6.1', tasks: [{ status: 'maybe' }] }]),
    },
    files: { 'tasks.md': '- [x] T-1 One\n- [ ] T-2 Two\n', 'docs/plans/search.md': STEPS, 'src/a.txt': '' },
  });
  rig.cwd = rig.path('src');
  rig.env.BANK_TOKEN = 's3cret-value-1';
  const before = rig.everything();
  const shown = await rig.cli('status');

  expect(shown).toExit(0);
  expect(shown.stdout).toContain('✓ 4 finished: Phase 1, Phase 2, Phase 3, Phase 4\n');
  expect(shown.stdout).toContain('███░░░░░░░ 1/3 sprints  phase-run 5\n');
  expect(shown.stdout).toContain('█████░░░░░ 1/2 tasks  phase-run work\n');
  expect(shown.stdout).toContain('MANUAL 5.1 task 2: Ring the bank with [masked]\n');
  expect(shown.stdout).toContain('BLOCKED 5.3 task 1');
  expect(shown.stdout).toMatch(/\nNext: phase-run 5\n$/);
  const { status, plans, waiting } = await json(rig);
  expect(status).toBe('waiting');
  expect(plans.slice(4).map(({ workflow, state, done, total }) => [workflow, state, done, total])).toEqual([
    ['phase', 'open', 1, 3],
    [null, 'unreadable', 0, 0],
    ['queue', 'open', 1, 2],
    ['steps', 'open', 0, 2],
  ]);
  expect(waiting.map(({ kind }) => kind)).toEqual(['manual', 'blocked']);
  expect(rig.everything()).toEqual(before);

  expect((await rig.follow(shown, /check/)).output).toContain('maybe');
  expect(await rig.follow(shown, /steps/, ...WITH_AGENT)).toExit(0);
  expect((await json(rig)).plans.at(-1)).toMatchObject({
    done: 1,
    next: 'phase-run steps ../docs/plans/search.md --agent-command scripted-agent',
  });
});

test('a run in a worktree is live, then killed with a command that resumes, then ready to finish', async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] }, config: 'check: "true"\n' });
  rig.agent.on({ role: 'review' }, { verdicts: { '4.1 | 1': 'UNVERIFIED | try it on a phone' } });
  fakeClaude(rig, 0.5);
  const held = rig.agent.hold({ role: 'review' });
  const run = rig.spawn(['phase-run', '4', '--worktree', '--agent', 'claude', '--max-cost', '5']);
  await held.reached();

  const live = await json(rig);
  expect(live).toMatchObject({ status: 'running', open: [], worktrees: [{ phase: 4, state: 'running' }] });
  expect(live.runs).toMatchObject([{ pid: run.pid, costUsd: 0.5, agents: [{ role: 'review', units: ['4.1'] }] }]);
  expect((await rig.cli('status')).stdout).toMatch(/\$0\.50 of \$5\.00, in the worktree \S+\n +… reviewer on 4\.1/);

  await run.kill('SIGKILL');
  const killed = await rig.cli('status');
  expect(killed.stdout).toContain(`Interrupted: its process (pid ${run.pid}) is gone.`);
  expect(await rig.follow(killed)).toExit(0);

  const ready = await rig.cli('status');
  expect(ready.stdout).toContain('Phase 4, ready to merge');
  expect(ready.stdout).toContain('UNVERIFIED 4.1 criterion 1');
  expect((await rig.cli('report')).stdout).toMatch(/in the worktree \S+\n {2}No run has ended in this tree/);
  expect(await rig.follow(ready, /finish/, '--cleanup')).toExit(0);

  expect(await json(rig)).toMatchObject({
    plans: [{ path: rig.path(planPath(4)), state: 'done' }],
    worktrees: [],
    waiting: [{ kind: 'unverified', unit: '4.1' }],
  });
  const log = (await rig.cli('log', '4.1')).stdout;
  expect(log).toMatch(/since removed[\s\S]*COMPLETED: 1[\s\S]*It never answered[\s\S]*UNVERIFIED/);
});

test('parked work has its branch and a recovery that works, until the branch is gone', async () => {
  const rig = backlog(['T-1', 'T-2'], { files: { 'src/a.txt': '' } });
  rig.agent.on({ role: 'implement', unit: 'T-1' }, BREAK);
  expect(await rig.run('work', ...ONE_GO)).toExit(1);
  rig.cwd = rig.path('src');

  const { stdout } = await rig.cli('status');
  expect(stdout).toContain('1/2 tasks');
  expect(stdout).toContain('T-1 (tests failed), on work-phase/T-1');
  expect(stdout).toContain('Next: phase-run work --max-attempts 1 --agent-command scripted-agent --retry-parked');
  expect((await rig.cli('log', 't-1')).stdout).toMatch(/✗ Verify \(attempt 1\): FAIL[\s\S]*T-1 — parked/);
  expect(await rig.sh(/Recover: (.*)/.exec(stdout)[1])).toExit(0);
  expect(rig.exists('broken.txt')).toBe(true);
  rig.git('branch', '-D', 'work-phase/T-1');
  expect((await json(rig)).parked).toEqual([]);
});

test('a paused step plan gives its cause, and a resume command that fits the current folder', async () => {
  const rig = new Rig({ files: { 'notes/my plan.md': STEPS, 'src/a.txt': '' } });
  rig.agent.on({ role: 'implement', times: 1 }, { work: false, claim: { blocked: { 1: 'no database' } } });
  expect(await rig.run('steps', 'notes/my plan.md')).toExit(3);
  rig.cwd = rig.path('src');

  const shown = await rig.cli('status');
  expect(shown.stdout).toMatch(/Paused: Phase Index waits for you[\s\S]*no database/);
  expect((await json(rig)).waiting).toMatchObject([{ kind: 'paused' }]);
  expect(await rig.follow(shown)).toExit(0);
  expect(await json(rig)).toMatchObject({ status: 'open', plans: [{ done: 1 }], open: [], waiting: [] });
  expect((await rig.cli('report')).stdout).toMatch(/1 of 2 steps done[\s\S]*\n {2}Index +2 /);

  rig.write({ '.git/phase-run/journal.jsonl': `nonsense\n${rig.read('.git/phase-run/journal.jsonl')}` });
  const damaged = await rig.cli('status');
  expect(damaged).toExit(0);
  expect(damaged.stdout).toContain('journal.jsonl:1: This line of the journal is damaged.');
});

test('a feature counts its committed groups, and then goes by its progress file', async () => {
  const rig = new FeatureRig({ manual: true });
  expect(await rig.feature('--only-phases', '1')).toExit(0);
  const shown = await rig.cli('status');
  expect((await json(rig)).plans).toMatchObject([
    {
      workflow: 'feature',
      path: rig.path(`${FEATURE_FOLDER}/plan.md`),
      done: 1,
      next: 'phase-run feature F03 --no-pr --agent-command scripted-agent',
    },
  ]);
  await rig.follow(shown, /feature/);
  const pending = (await rig.cli('status')).stdout;
  expect(pending).toMatch(/F03: judge UI-LOOK-01, then commit its reports\n +git add .*\n +git commit /);
  expect(pending).not.toMatch(/git push|gh pr/);
  expect((await rig.cli('log', 'F03')).stdout).toMatch(/The evaluator[\s\S]*API-UPLOAD-01[\s\S]*cycle 0: manual-/);
  expect((await rig.cli('report', '--markdown')).stdout).toMatch(/F03: manual-pending[\s\S]*\| evaluate \| 1 \|/);

  const withStatus = (status) => {
    const progress = JSON.parse(rig.read(PROGRESS_FILE));
    progress.features.F03.status = status;
    rig.write({ [PROGRESS_FILE]: JSON.stringify(progress) });
    return json(rig);
  };
  expect((await withStatus('pr-blocked')).waiting).toMatchObject([
    { kind: 'pr-blocked', next: 'phase-run feature F03' },
  ]);
  expect(await withStatus('done')).toMatchObject({ status: 'done', plans: [{ state: 'done', next: null }] });
});

test('a sprint or a task that is all MANUAL waits for a person, and is not built', async () => {
  const sprintOf = (id, ...statuses) => ({ id, tasks: statuses.map((status) => ({ status })) });
  const rig = new Rig({
    phases: {
      1: [sprintOf('1.1', 'MANUAL'), sprintOf('1.2', 'MANUAL', 'CUT')],
      2: [sprintOf('2.1', 'x', 'MANUAL')],
    },
    files: { 'tasks.md': '- [x] T-1 One\n- [MANUAL] T-2 Two\n' },
  });
  const { stdout } = await rig.cli('status');

  expect(stdout).toMatch(/! Phase 1.*\n.*░{10} 0\/2 sprints, the rest is MANUAL\n/);
  expect(stdout).toMatch(/✓ Phase 2/);
  expect(stdout).toContain('Next: do the MANUAL tasks');
  expect((await json(rig)).plans).toMatchObject([
    { state: 'waiting', done: 0, left: ['1.1', '1.2'], next: null },
    { state: 'done', done: 1 },
    { state: 'waiting', done: 1, left: ['T-2'], next: null },
  ]);
});

test('a feature that waits for another is not what is next, unless its run ignores that', async () => {
  const rig = new FeatureRig({ dependency: 'pending' });
  const next = async () => /^Next: (.*)/m.exec((await rig.cli('status')).stdout)[1];
  expect(await next()).toBe('finish F02, which F03 waits for.');
  expect(await rig.feature()).toExit(1);
  expect(await next()).toBe('finish F02, which F03 waits for.');
  expect(await rig.feature('--ignore-deps', '--only-phases', '1')).toExit(0);
  expect(await next()).toMatch(/^phase-run feature F03 .*--ignore-deps/);
});

test.each([
  ['on a branch', 'upload', true, 'upload'],
  ['on the default branch', 'main', true, 'feature/f03-video-upload'],
  ['with no remote', 'upload', false, 'upload'],
])('manual items %s leave commands that commit, push and open the pull request', async (_, on, hasRemote, pushed) => {
  const rig = new FeatureRig({ manual: true });
  rig.git('switch', '-q', on);
  let origin = hasRemote && addOrigin(rig);
  const run = await rig.run('feature', 'F03');
  expect(run).toExit(3);
  expect(run.stdout.includes('git remote add origin URL')).toBe(!hasRemote);
  const commands = (output) => output.match(/(?<=^ +)(?:git|gh) .*/gm);
  expect(commands((await rig.cli('status')).stdout)).toEqual(commands(run.stdout));

  origin ||= addOrigin(rig);
  expect(origin.branches()).toEqual(['main']);
  rig.program('gh', 'echo "gh $*"');
  rig.cwd = rig.path('docs');
  const done = await rig.sh((await json(rig)).waiting[0].next);
  expect(done).toExit(0);
  expect(done.stdout).toMatch(new RegExp(`^gh pr create .*${pushed}`, 'm'));
  expect(rig.git('status', '--porcelain')).toBe('');
  expect(origin.git('rev-parse', pushed)).toBe(rig.git('rev-parse', 'HEAD'));
});
