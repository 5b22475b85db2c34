import { expect, test } from 'vitest';
import { planPath, Rig } from '../support/rig.ts';
import { STEPS } from '../support/step-plan.ts';
import { evalResult, FeatureRig } from '../workflows/feature/support.ts';

const FILES = { 'old.txt': 'old\n', 'notes.txt': 'one\n2\n3\n4\n5\n6\nseven\n' };
const CONFIG = 'check: "true"\ntrailer: "Made-By: an agent"\n';
const MINE = `${CONFIG}# mine\n`;
const FAILING = { verdicts: { '1.1 | 1': 'NOT_MET | README.md:1 wrong' } };
const phase = (options = {}) => new Rig({ phases: { 1: ['1.1'] }, files: FILES, config: CONFIG, ...options });
const queue = () => new Rig({ files: { ...FILES, 'PRD.md': '- [ ] One\n' }, config: CONFIG });
const WORK = { write: { 'one.txt': 'one\n' }, work: false };
const startQueue = (rig: Rig, ...args: string[]) =>
  rig.spawn(['work-phase', ...args, '--agent-command', 'scripted-agent']);
const verdicts = (rig: Rig) =>
  rig
    .journal()
    .flatMap((entry) => (entry.type === 'gate.finished' && entry.result.gate === 'verify' ? entry.result : []));

/** The user deletes a file, changes the config, and adds a file that an ignore rule covers. */
const CHANGE = `git rm -q old.txt; echo '# mine' >> phase-run.yaml; mkdir -p dist; echo x > dist/x; echo '*.tmp' > .gitignore; git add -f dist phase-run.yaml .gitignore`;
const UPSTREAM = `git worktree add -q -b up ../up && (cd ../up; ${CHANGE}; git commit -qm Mine)`;
const MOVES = {
  commit: `${CHANGE}; git commit -qm Mine; touch a.tmp`,
  amend: `${CHANGE}; git commit -q --amend -m Mine`,
  pull: `${UPSTREAM} && git pull -q --ff-only . up`,
  rebase: `${UPSTREAM} && git commit -q --allow-empty -m Local && git rebase -q up`,
};

async function move(rig: Rig, how: keyof typeof MOVES) {
  expect(await rig.sh(MOVES[how])).toExit(0);
  return rig.git('rev-parse', 'HEAD');
}

function expectKept(rig: Rig, commit: string) {
  expect(rig.git('rev-list', 'HEAD')).toContain(commit);
  expect(rig.git('diff', commit, '--', 'old.txt', 'phase-run.yaml', 'dist', '.gitignore')).toBe('');
  expect(rig.read('phase-run.yaml')).toBe(MINE);
  expect(rig.exists('old.txt')).toBe(false);
}

test.each([
  ['commit', 'implement', []],
  ['pull', 'review', ['--commit']],
  ['amend', 'review', []],
  ['rebase', 'implement', ['--commit']],
] as const)("the user's %s during a call to %s is no part of a phase's work %j", async (how, role, flags) => {
  const rig = phase();
  const held = rig.agent.hold({ role });
  const running = rig.start('1', ...flags);
  await held.reached();
  const commit = await move(rig, how);
  held.release();

  const outcome = await running.ended();

  expect(outcome).toExit(0);
  expectKept(rig, commit);
  expect(outcome.output).toContain('Taken as your own changes');
  expect(outcome.output).not.toMatch(/An agent made a commit|taken off this branch/);
  expect(verdicts(rig)).toMatchObject([{ findings: [], changed: [expect.stringContaining('src/')] }]);
});

test('a commit during a check has the checks run again, and is no leftover', async () => {
  const wait = 'echo ran >> ../ran; until [ -e ../go ]; do sleep 0.05; done';
  const rig = phase({ phases: { 1: [{ id: '1.1', checks: ['held-check'] }] } });
  rig.program('held-check', `[ -d src ] || exit 0; ${wait}`);
  const running = rig.start('1');
  await rig.sh('until [ -e ../ran ]; do sleep 0.05; done');
  const commit = await move(rig, 'commit');
  rig.write({ '../go': '' });

  const outcome = await running.ended();

  expect(outcome).toExit(0);
  expectKept(rig, commit);
  expect(rig.read('../ran')).toBe('ran\nran\n');
  expect(outcome.output).not.toContain('left files behind');
});

test.each(['SIGKILL', 'SIGTERM'] as const)('abandon after %s parks the work and not a pull', async (signal) => {
  const rig = phase();
  await (await rig.heldAt({ role: 'review' }, '1')).kill(signal);
  const commit = await move(rig, 'pull');

  const outcome = await rig.cli('abandon');

  expect(outcome).toExit(0);
  expectKept(rig, commit);
  expect(outcome.output).toMatch(/Taken out of the tree: src\/[^,\n]+\n/);
  expect(rig.git('status', '--porcelain')).toBe('');
});

test('a commit that rewords the open sprint after a kill is not put back', async () => {
  const rig = phase();
  await (await rig.heldAt({ role: 'implement' }, '1')).kill('SIGKILL');
  rig.edit(planPath(1), '### Goal\n', '### Goal\n\nIn my words.\n');
  rig.git('commit', '-qm', 'Reword', planPath(1));

  expect(await rig.run('1')).toExit(0);
  expect(rig.plan(1)).toContain('In my words.');
  expect(verdicts(rig)).toMatchObject([{ findings: [] }]);
});

test("work that the user's `git add -A` commits after a kill is still reviewed", async () => {
  const rig = phase();
  await (await rig.heldAt({ role: 'implement' }, '1')).kill('SIGKILL');
  rig.write({ 'notes.txt': 'mine\n' });
  rig.commit('All of it');

  expect(await rig.run('1')).toExit(0);
  expect(verdicts(rig)).toMatchObject([{ changed: [expect.stringContaining('src/')] }]);
});

test("an agent's commit under the user's is still the agent's work", async () => {
  const rig = phase();
  const held = rig.agent.hold(
    { role: 'implement' },
    { sh: 'git rm -q old.txt; echo "# agent" >> phase-run.yaml; git commit -qam Agent' },
  );
  const running = rig.start('1', '--max-attempts', '1');
  await held.reached();
  await rig.sh('echo mine >> notes.txt; git commit -qm Mine notes.txt');
  held.release();

  expect(await running.ended()).toExit(1);
  expect(rig.read('phase-run.yaml')).toBe(CONFIG);
  const blamed = verdicts(rig)[0].findings.map(({ file }) => file);
  expect(blamed.sort()).toEqual(['old.txt', 'phase-run.yaml']);
});

test("parking keeps the user's commit and their uncommitted lines in the same file", async () => {
  const rig = phase();
  rig.edit('notes.txt', 'seven', 'draft');
  rig.agent.on({ role: 'review' }, FAILING);
  const held = rig.agent.hold({ role: 'implement' });
  const running = rig.start('1', '--keep-going', '--max-attempts', '1');
  await held.reached();
  await rig.sh(
    'git stash -q && sed s/one/mine/ notes.txt > n && mv n notes.txt && git commit -qam Mine && git stash pop',
  );
  held.release();

  expect(await running.ended()).toExit(1);
  expect(rig.read('notes.txt')).toBe('mine\n2\n3\n4\n5\n6\ndraft\n');
  expect(rig.exists('src')).toBe(false);
});

test.each([
  ['closes its task with no word of a trailer', 'true', 0],
  ['parks its task', 'test ! -e one.txt', 1],
])("a queue keeps the user's commit when it %s", async (_, check, code) => {
  const rig = queue();
  const held = rig.agent.hold({ role: 'implement' }, WORK);
  const running = startQueue(rig, '--check', check, '--max-attempts', '1', '--no-review');
  await held.reached();
  const commit = await move(rig, 'commit');
  held.release();

  expect(await running.ended()).toExit(code);
  expectKept(rig, commit);
  expect(rig.git('status', '--porcelain')).toBe('');
});

test("the hint for a dirty tree stashes only the user's files", async () => {
  const rig = phase();
  await (await rig.heldAt({ role: 'review' }, '1', '--commit')).kill('SIGTERM');
  rig.write({ 'my [draft].txt': 'mine\n', 'notes.txt': 'mine\n' });
  const refused = await rig.run('1', '--commit');

  expect(await rig.sh(/git stash push.*/.exec(refused.output)?.[0] ?? 'false')).toExit(0);

  expect(rig.git('status', '--porcelain')).toBe('?? src/');
  expect(await rig.run('1', '--commit')).toExit(0);
  expect(rig.agent.find({ role: 'implement' })).toHaveLength(1);
});

test.each(['SIGKILL', 'SIGTERM'] as const)('work that is stashed after %s is implemented again', async (signal) => {
  const rig = phase();
  await (await rig.heldAt({ role: 'review' }, '1')).kill(signal);
  rig.git('stash', '-u');

  const outcome = await rig.run('1');

  expect(outcome).toExit(0);
  expect(outcome.output).toContain('The work on 1.1 is no longer in the tree');
  expect(rig.agent.trace(2)).toEqual(['implement 1.1', 'review 1.1']);
  expect(verdicts(rig)).toHaveLength(1);
});

test("a step plan's commits leave out what the user pulled after a kill", async () => {
  const rig = new Rig({ files: { ...FILES, 'plan.md': STEPS }, config: CONFIG });
  rig.agent.on({ role: 'implement' }, (call) => ({ write: { [`${call.units[0]}.txt`]: 'x\n' } }));
  const command = ['steps', 'plan.md', '--commit'];
  await (await rig.heldAt({ role: 'implement' }, ...command)).kill('SIGKILL');
  const commit = await move(rig, 'pull');

  expect(await rig.run(...command)).toExit(0);
  expectKept(rig, commit);
  expect(verdicts(rig)[0].findings).toEqual([]);
});

test("a commit during a feature's evaluation has it evaluated again, with no fix", async () => {
  const rig = new FeatureRig({}, { ...FILES, 'phase-run.yaml': CONFIG });
  const held = rig.agent.hold({ role: 'evaluate' }, { answer: evalResult() });
  const running = rig.start('feature', 'F03', '--no-pr');
  await held.reached();
  const commit = await move(rig, 'pull');
  const calls = rig.agent.calls.length;
  held.release();

  expect(await running.ended()).toExit(0);
  expectKept(rig, commit);
  expect(rig.roles(calls)).toEqual(['evaluate']);
});

test("verify --fix does not charge the user's commit to its implementer", async () => {
  const rig = phase();
  rig.write({ 'src/1.1/task-1.txt': 'begun\n' });
  rig.agent.on({ role: 'review', times: 1 }, FAILING);
  const held = rig.agent.hold({ role: 'implement' });
  const running = rig.start('verify', '1.1', '--fix');
  await held.reached();
  const commit = await move(rig, 'commit');
  held.release();

  expect(await running.ended()).toExit(0);
  expectKept(rig, commit);
  expect(verdicts(rig).at(-1)?.findings).toEqual([]);
});

test("a feature's audit does not blame it for a test that the user removed meanwhile", async () => {
  const rig = new FeatureRig({}, { 'test/old.test.js': "test('old', () => {\n  expect(f()).toBe(1);\n});\n" });
  rig.agent.on({ role: 'implement' }, (call) => ({ write: { [`${call.units[0]}.txt`]: 'x\n' } }));
  const held = rig.agent.hold({ role: 'evaluate' }, { answer: evalResult() });
  const running = rig.start('feature', 'F03', '--no-pr');
  await held.reached();
  await rig.sh('git rm -q test/old.test.js && git commit -qm Mine');
  const calls = rig.agent.calls.length;
  held.release();

  expect(await running.ended()).toExit(0);
  expect(rig.roles(calls)).toEqual(['evaluate']);
  expect(rig.exists('test/old.test.js')).toBe(false);
});

test("the reviewer sees an implementer's file that the user's `git add -A` committed during the call", async () => {
  const rig = queue();
  const held = rig.agent.hold({ role: 'implement' }, { write: { 'swept.txt': 'written by the agent\n' }, work: false });
  const running = startQueue(rig, '--check', 'true');
  await held.reached();
  rig.commit('All of it');
  rig.write({ 'later.txt': 'later\n' });
  held.release();

  expect(await running.ended()).toExit(0);
  const [{ prompt }] = rig.agent.find({ role: 'review' });
  expect(prompt).toContain('+written by the agent');
  expect(prompt).toMatch(/The user committed.*swept\.txt/);
});

test.each(['goes on', 'is killed'])(
  "an agent's tick that the user commits does not stand when the run %s",
  async (how) => {
    const rig = phase({ phases: { 1: [{ id: '1.1', checks: ['test ! -e broken'] }] } });
    const held = rig.agent.hold({ role: 'implement' }, { write: { broken: '' } });
    const command = ['1', '--max-attempts', '1'];
    const running = rig.start(...command);
    await held.reached();
    rig.edit(planPath(1), '| — |', '| x |');
    if (how === 'is killed') await running.kill('SIGKILL');
    rig.commit('All of it');
    held.release();

    expect(await (how === 'is killed' ? rig.run(...command) : running.ended())).toExit(1);
    expect(rig.plan(1)).not.toContain('| x |');
  },
);

test("a parked task stays open although the user committed its agent's tick", async () => {
  const rig = queue();
  const held = rig.agent.hold(
    { role: 'implement' },
    { write: { 'PRD.md': '- [x] One\n', 'one.txt': '' }, work: false },
  );
  const running = startQueue(rig, '--check', 'test ! -e one.txt', '--max-attempts', '1');
  await held.reached();
  rig.commit('All of it');
  held.release();

  expect(await running.ended()).toExit(1);
  expect(rig.read('PRD.md')).toBe('- [ ] One\n');
});

test("a commit of the user's that an implementer resets away is kept and named", async () => {
  const rig = phase();
  const sh = 'touch ../waiting; until [ -e ../go ]; do sleep 0.05; done; git reset -q --hard HEAD~1';
  rig.agent.on({ role: 'implement' }, { sh });
  const running = rig.start('1');
  await rig.sh('until [ -e ../waiting ]; do sleep 0.05; done; echo mine >> notes.txt; git commit -qm Mine notes.txt');
  const commit = rig.git('rev-parse', 'HEAD');
  rig.write({ '../go': '' });

  expect((await running.ended()).output).toContain(`git branch kept ${commit}`);
  expect(rig.git('rev-list', '--all')).toContain(commit);
});
