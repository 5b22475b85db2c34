import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sprintResult } from '../support/answers.ts';
import { planPath, Rig, until } from '../support/rig.ts';

const FAILING = ['4', '--isolate', '--no-review', '--max-attempts', '1', '--check', 'test ! -d src'];
const PASSING = ['4', '--isolate', '--no-review', '--check', 'true'];

function twoSprints(files = {}) {
  const rig = new Rig({ phases: { 4: ['4.1', '4.2'] }, files });
  for (const unit of ['4.1', '4.2'])
    rig.agent.on({ role: 'implement', unit }, { write: { [`src/${unit}/a.txt`]: `${unit}\n` } });
  return rig;
}

async function openUnits(rig) {
  const { open } = JSON.parse((await rig.cli('status', '--json')).output);
  return Object.fromEntries(open.map((one) => [one.units[0], one]));
}

function gitApplyCommands({ output }) {
  return output.match(/git diff-tree .*/g) ?? [];
}

test('two failed sprints are both named, shown by status and diff, and parked by abandon', async () => {
  const rig = twoSprints();
  rig.write({ 'draft.txt': 'mine\n' });

  const outcome = await rig.run(...FAILING);
  const open = await openUnits(rig);

  expect(outcome).toExit(1);
  expect(outcome.output).not.toMatch(/Wave \d+ — /);
  expect(outcome.output).toMatch(/None of the work of 4.\d.* 4.\d is in your checkout/);
  for (const unit of ['4.1', '4.2']) {
    expect(outcome.output.split(`Verify failed for ${unit},`)).toHaveLength(2);
    expect(outcome.output).toContain(`Check of ${unit} — test ! -d src`);
    expect(outcome.output).toContain(`${unit}: ${open[unit].workspace}`);
    expect(open[unit].cause).toContain(`Verify failed for ${unit},`);
  }

  writeFileSync(join(open['4.1'].workspace, 'src/4.1/fix.txt'), 'by hand\n');
  rmSync(open['4.2'].workspace, { recursive: true });
  expect((await rig.cli('diff', '4.1')).output).toMatch(/^# 4.1 \(open\): 3 files changed[\s\S]*\+by hand/);
  const verify = await rig.cli('verify', '4.1', '--no-review');
  expect(verify).toExit(2);
  expect(verify.output).toContain(open['4.1'].workspace);

  const abandoned = await rig.follow(outcome, /abandon/);
  expect(abandoned).toExit(0);
  expect(rig.git('status', '--short')).toBe('?? draft.txt');
  expect((await rig.cli('diff', '4.2')).output).toMatch(/^# 4.2 \(parked\): 2 files changed/);
  for (const command of gitApplyCommands(abandoned)) expect(await rig.sh(command)).toExit(0);
  expect(['4.1/a', '4.1/fix', '4.2/a'].map((name) => rig.read(`src/${name}.txt`))).toEqual([
    '4.1\n',
    'by hand\n',
    '4.2\n',
  ]);
});

test("abandon --keep merges all of the work or none, and never over the user's", async () => {
  const rig = twoSprints();
  expect(await rig.run(...FAILING)).toExit(1);
  rig.write({ 'src/4.2/a.txt': 'mine\n' });

  for (const ignored of ['', 'src/4.2/a.txt\n']) {
    rig.write({ '.git/info/exclude': ignored });
    const refused = await rig.cli('abandon', '--keep');
    expect(refused).toExit(2);
    expect(refused.output).toContain('src/4.2/a.txt. Nothing was changed.');
    expect([rig.exists('src/4.1'), rig.read('src/4.2/a.txt')]).toEqual([false, 'mine\n']);
  }

  rig.write({ '.git/info/exclude': '' });
  rmSync(rig.path('src'), { recursive: true });
  expect(await rig.cli('abandon', '--keep')).toExit(0);
  expect([rig.read('src/4.1/a.txt'), rig.read('src/4.2/a.txt')]).toEqual(['4.1\n', '4.2\n']);
  expect(await openUnits(rig)).toEqual({});
});

test('a fix made in a workspace lands, and a sprint closed by hand keeps its work under a ref', async () => {
  const rig = twoSprints();
  expect(await rig.run(...FAILING)).toExit(1);
  writeFileSync(join((await openUnits(rig))['4.2'].workspace, 'src/4.2/fix.txt'), 'by hand\n');
  rig.write({ [planPath(4)]: rig.plan(4).replace(/\| *— *\| *1 *\|/, '| CUT | 1 |') });

  const outcome = await rig.run(...PASSING);

  expect(outcome).toExit(0);
  expect([rig.read('src/4.2/fix.txt'), rig.exists('src/4.1')]).toEqual(['by hand\n', false]);
  expect(outcome.output).toContain('4.1 is no longer open in the plan');
  expect(await rig.sh(gitApplyCommands(outcome)[0])).toExit(0);
  expect(rig.read('src/4.1/a.txt')).toBe('4.1\n');

  expect(await rig.cli('undo')).toExit(0);
  expect([rig.exists('src/4.2'), rig.exists('src/4.1')]).toEqual([false, true]);
  expect(rig.statuses(4)['4.2']).not.toContain('x');
});

test('two sprints that are parked at the same moment each keep their own work', async () => {
  const rig = twoSprints();

  const outcome = await rig.run(...FAILING, '--keep-going');

  expect(outcome).toExit(1);
  expect(outcome.output).not.toContain('Saved before being overwritten');
  expect(rig.git('status', '--short')).toBe('');
  for (const command of gitApplyCommands(outcome)) expect(await rig.sh(command)).toExit(0);
  expect([rig.read('src/4.1/a.txt'), rig.read('src/4.2/a.txt')]).toEqual(['4.1\n', '4.2\n']);
});

test('a conflict counts as no attempt, a landing shows its real commits, and undo reverts the last', async () => {
  const rig = new Rig({ phases: { 4: ['4.1', '4.2'] }, files: { 'index.js': '' } });
  const landed = () => rig.journal().some(({ type }) => type === 'wave.closed');
  const bothBegan = () => rig.journal().filter(({ type }) => type === 'wave.opened').length === 2;
  rig.agent.on({ role: 'implement', unit: '4.1' }, async () => {
    await until(bothBegan);
    return { write: { 'index.js': 'one\n' } };
  });
  rig.agent.on({ role: 'implement', unit: '4.2', attempt: 1 }, async () => {
    await until(landed);
    return { write: { 'index.js': 'two\n' } };
  });
  rig.agent.on({ role: 'implement', unit: '4.2', attempt: 2 }, { write: { 'index.js': 'one\ntwo\n' } });

  const outcome = await rig.run(...PASSING, '--commit');

  const [last, first, start] = rig.git('log', '--format=%h', '--abbrev=7').split('\n');
  expect(outcome).toExit(0);
  expect(outcome.output).toContain('↻ Merge — 4.2 (sent back, no attempt used)');
  expect(outcome.output.match(/\S+ — \S+ \(\w{7}\.\.\w{7}\)/g)).toEqual([
    `Landed — 4.1 (${start}..${first})`,
    `Landed — 4.2 (${first}..${last})`,
  ]);
  expect((await rig.cli('diff', '4.2')).output).toMatch(/^# 4.2 \(passed\): 2 files changed[\s\S]*\n one\n\+two\n/);

  expect(await rig.cli('undo')).toExit(0);
  expect([rig.git('diff', first, 'HEAD'), rig.git('status', '--short')]).toEqual(['', '']);
});

test('a landing that a later run finishes is shown and counts as done', async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] } });
  rig.agent.on({ role: 'implement' }, () => {
    rig.write({ '.git/index.lock': '' });
    return { write: { 'src/4.1/a.txt': 'a\n' } };
  });
  const paused = await rig.run(...PASSING, '--commit');
  expect(paused).toExit(3);
  expect(paused.output).not.toContain('None of the work');
  rmSync(rig.path('.git/index.lock'));

  const outcome = await rig.run(...PASSING, '--commit');

  expect(outcome.output).toMatch(/Finishing the landing of 4.1[\s\S]*✓ Landed — 4.1 \(\w{7}\.\.\w{7}\)[\s\S]*✓ Done/);
  expect(outcome.output).not.toContain('Nothing to do');
});

test("other sprints' lines wait until a question is answered", async () => {
  const rig = new Rig({ phases: { 4: ['4.1', '4.2'] } });
  const has = (wanted) => () => rig.journal().some(({ type }) => type === wanted);
  rig.agent.on({ role: 'implement', unit: '4.2' }, async () => {
    await until(has('question.asked'));
    return { write: { 'src/4.2/a.txt': 'a\n' } };
  });
  const terminal = rig.terminal(...FAILING.slice(0, -1), 'test ! -d src/4.1');
  await until(has('wave.closed'));

  const asked = await terminal.choose(/Stop/);
  const { output } = await terminal.ended();

  expect(asked).not.toContain('Landed');
  expect(output).toContain('✓ Landed — 4.2');
});

test('a sprint that lands with a blocked task is not shown as a success', async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] } });
  rig.agent.on({ role: 'implement' }, { write: {}, answer: sprintResult({ blocked: { 1: 'Which colour?' } }) });

  const { output } = await rig.run(...PASSING);

  expect(output).toContain('! Landed — 4.1, but not finished: 1 task BLOCKED');
});
