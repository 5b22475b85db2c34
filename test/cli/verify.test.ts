import { expect, test } from 'vitest';
import { planPath, Rig } from '../support/rig.ts';

const TEST = "test('adds', () => { expect(sum(1, 2)).toBe(3); });\n";

function project(status = '—') {
  const phases = { 4: [{ id: '4.1', tasks: [{ status }] }, '4.2'] };
  return new Rig({
    phases,
    files: { 'src/4.1/a.test.js': TEST, 'other/b.test.js': TEST.replace('adds', 'sums'), '.gitignore': '.env\n' },
    config: 'check: "true"\n',
  });
}

test("it judges anyone's work, prints the block, and changes nothing", async () => {
  const rig = project();
  rig.write({ 'src/4.1/sum.js': 'x\n' });
  const state = () => [
    rig.plan(4),
    rig.git('status', '--porcelain', '--ignored'),
    rig.git('for-each-ref'),
    rig.journal(),
  ];
  const before = state();

  const run = await rig.run('verify', '4.1');

  expect(run).toExit(0);
  expect(run.stdout.match(/^[A-Z][A-Z2_ ]+(?=:)/gm)).toEqual(
    'VERIFY RESULT,STATUS,COMMAND,TESTS,CRITERIA,TEST_INTEGRITY,SCOPE,BASE,SNAPSHOT,E2E_SPECS,FAILURES,AFFECTED_SPRINTS,NOTES'.split(
      ',',
    ),
  );
  expect(run.stdout).toMatch(/STATUS: PASS[\s\S]*4\.1 \| 1 \| MET[\s\S]*low confidence/);
  expect(rig.agent.trace()).toEqual(['review 4.1']);
  expect(state()).toEqual(before);
});

test('at low confidence only what is in scope blocks; --base holds all of it against the sprint, with no agent', async () => {
  const rig = project('x');
  rig.write({
    'other/b.test.js': TEST.replace('adds', 'sums').replace('test(', 'test.skip('),
    '.gitignore': '',
    '.env': 'x',
  });

  const low = await rig.cli('verify', '4.1', '--no-review', '--json');
  expect(low).toExit(0);
  expect(JSON.parse(low.stdout)).toMatchObject({ status: 'PARTIAL', confidence: 'low' });
  expect(await rig.cli('verify', '4.1', '--no-review', '--strict')).toExit(1);

  const high = await rig.cli('verify', '4.1', '--no-review', '--json', '--base', 'HEAD');
  expect(high).toExit(1);
  expect(JSON.parse(high.stdout).findings.filter((one) => one.blocking)).toMatchObject([
    { check: 'integrity', unit: '4.1', file: 'other/b.test.js', line: 1 },
  ]);
  expect(await rig.cli('verify', '4.1', '--no-review', '--base', 'nowhere')).toExit(2);
});

test('--sync ticks a sprint that passes, and only then', async () => {
  const rig = project();
  rig.write({ 'src/4.1/sum.js': 'x\n' });
  rig.agent.on({ times: 1 }, { verdicts: { '4.1 | 1': 'NOT_MET | src/4.1/sum.js:1 is a stub' } });

  const failed = await rig.run('verify', '4.1', '--sync', '--json');
  expect(failed).toExit(1);
  expect(JSON.parse(failed.stdout).criteria).toMatchObject([{ unit: '4.1', n: 1, verdict: 'NOT_MET' }]);
  expect(rig.statuses(4)['4.1']).toEqual(['—']);

  expect(await rig.run('verify', '4.1', '--sync')).toExit(0);
  expect(rig.statuses(4)).toEqual({ '4.1': ['x'], '4.2': ['—'] });
});

test.each(['—', 'x'])('--fix has the implementer mend a sprint whose task is %s, and ticks nothing', async (status) => {
  const rig = project(status);
  rig.write({ 'src/4.1/a.test.js': '', 'src/4.1/sum.js': 'x\n' });
  rig.agent.on({ role: 'implement' }, { write: { 'src/4.1/a.test.js': TEST } });

  expect(await rig.run('verify', '4.1', '--fix')).toExit(0);

  expect(rig.agent.trace()).toEqual(['review 4.1', 'implement 4.1', 'review 4.1']);
  expect(rig.agent.calls[1].prompt).toContain('adds');
  expect(rig.statuses(4)['4.1']).toEqual([status]);
  expect(await rig.run('4.2')).toExit(0);
});

test("an open wave's base is used and the wave is left as it is, until --sync finishes it", async () => {
  const rig = project();
  rig.write({ 'mine.txt': 'from before the wave' });
  expect(await rig.run('4.1', '--check', 'test ! -f src/4.1/task-1.txt', '--max-attempts', '1')).toExit(1);

  const looked = await rig.run('verify', '4.1', '--json');
  expect(JSON.parse(looked.stdout)).toMatchObject({ status: 'PASS', confidence: 'high', findings: [] });
  expect(await rig.run('4.2')).toExit(2);
  expect(await rig.run('verify', '4.2', '--sync')).toExit(2);

  expect(await rig.run('verify', '4.1', '--sync')).toExit(0);
  expect(await rig.run('4.2')).toExit(0);
  expect(rig.statuses(4)).toEqual({ '4.1': ['x'], '4.2': ['x'] });
});

test('it lists the end-to-end specs that the checks ran, and works with no commits', async () => {
  const rig = new Rig({ phases: { 4: [{ id: '4.1', module: 'e2e/' }] }, git: 'no-commits' });
  rig.write({ 'e2e/login.spec.ts': TEST, 'e2e/pay.spec.ts': TEST });

  const run = await rig.cli('verify', '4.1', '--no-review', '--check', 'ls e2e/l*');

  expect(run).toExit(0);
  expect(run.stdout).toContain('E2E_SPECS: e2e/login.spec.ts\n');
});

test('--sync holds the last sprint to the suite, and says that a UI sprint gets no browser test', async () => {
  const rig = new Rig({
    phases: { 4: [{ id: '4.1', extra: '### Verification\n\n- ui: /' }] },
    config: 'check: "true"\nsuite: test -f green\n',
  });
  rig.write({ 'src/4.1/a.txt': 'a\n' });
  const plan = rig.read(planPath(4));
  expect(await rig.run('verify', '4.1', '--sync')).toExit(1);
  expect(rig.read(planPath(4))).toBe(plan);

  rig.write({ green: '' });
  const synced = await rig.run('verify', '4.1', '--sync');
  expect(synced).toExit(0);
  expect(synced.stderr).toContain('4.1 will be ticked without a test in the browser');
  expect(rig.read(planPath(4))).toContain('| x |');
});

test('a change that rewords its own sprint is pointed out, and one that only ticks it is not', async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] }, config: 'check: "true"\n' });
  const plan = rig.read(planPath(4));
  const warned = async (text) => {
    rig.write({ 'src/4.1/a.txt': 'a\n', [planPath(4)]: text });
    return (await rig.run('verify', '4.1', '--base', 'HEAD')).stderr.includes('The text of 4.1 differs from the base');
  };
  expect(await warned(plan.replace('| — |', '| x |'))).toBe(false);
  expect(await warned(`${plan}\n### Verification\n\n- cli: true\n`)).toBe(true);
});
