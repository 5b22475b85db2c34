import { expect, test } from 'vitest';
import { phaseFile, Rig } from '../../support/rig.ts';

const record = (word) => `echo ${word} >> ../checks`;
const ran = (rig) => rig.read('../checks').trim().split('\n');
const verifyResults = (rig) => rig.runLog(4).flatMap((line) => (line.gate === 'verify' ? [line.result] : []));

test('a red baseline stops the run before any call; --allow-red goes on, and tells the retry', async () => {
  const rig = new Rig({
    phases: { 4: ['4.1'] },
    files: { 'README.md': 'Error: red from the start\n' },
    config: 'check: test -f src/4.1/fix.txt || { cat README.md; exit 1; }\n',
  });
  rig.agent.on({ role: 'implement', attempt: 2 }, { write: { 'src/4.1/fix.txt': 'fixed\n' } });

  const red = await rig.run('4', '--yes');

  expect(red).toExit(1);
  expect(red.output).toContain('red from the start');
  expect(red.output).toContain('--allow-red');
  expect(rig.agent.calls).toEqual([]);

  expect(await rig.follow(red, /^phase-run 4/, '--allow-red')).toExit(0);

  expect(rig.agent.trace()).toEqual(['implement 4.1', 'implement 4.1', 'review 4.1']);
  expect(rig.agent.calls[1].prompt).toMatch(/failed.*(baseline|before this work)/i);
});

test("a sprint's own checks beat --check, which beats the config; each runs once, and the suite last", async () => {
  const rig = new Rig({
    phases: {
      4: [
        { id: '4.1', checks: [record('first'), record('shared')] },
        { id: '4.2', checks: [record('shared')] },
        { id: '4.3', depends: 'Sprints 4.1 and 4.2' },
      ],
    },
    config: `check: ${record('config')}\nsuite: ${record('suite')}\n`,
  });

  expect(await rig.run('4', '--check', record('flag'), '--no-review')).toExit(0);

  expect(ran(rig)).toEqual(['flag', 'first', 'shared', 'flag', 'suite']);
});

test("the suite waits for the phase's last wave, and its failure keeps that wave from being ticked", async () => {
  const rig = new Rig({ phases: { 4: ['4.1', '4.2'] }, config: 'suite: "false"\nmax_attempts: 1\n' });

  expect(await rig.run('4.1', '--no-review')).toExit(0);
  expect(await rig.run('4', '--no-review')).toExit(1);

  expect(rig.statuses(4)).toEqual({ '4.1': ['x'], '4.2': ['—'] });
});

test('checks are detected once the first sprint has made the project, and cannot be taken away again', async () => {
  const sprints = ['4.1', '4.2'].map((id) => ({ id, depends: null, module: `src/${id}/, package.json` }));
  const rig = new Rig({ phases: { 4: sprints } });
  const manifest = (scripts) => ({ write: { 'package.json': JSON.stringify({ name: 'made', scripts }) } });
  rig.agent.on({ unit: '4.1' }, manifest({ test: record('test') }));
  rig.agent.on({ unit: '4.2' }, manifest({}));

  const run = await rig.run('4', '--no-review', '--max-attempts', '1');

  expect(run).toExit(1);
  expect(run.output).toMatch(/npm (run )?test/);
  expect(ran(rig)).toEqual(['test']);
  expect(rig.statuses(4)).toEqual({ '4.1': ['x'], '4.2': ['—'] });
});

test("npm's placeholder is no check, and with none the run says so and is at best PARTIAL", async () => {
  const scripts = { test: 'echo "Error: no test specified" && exit 1' };
  const rig = new Rig({ phases: { 4: ['4.1'] }, files: { 'package.json': JSON.stringify({ scripts }) } });

  const run = await rig.run('4');

  expect(run).toExit(0);
  expect(run.output).toMatch(/no check/i);
  expect(verifyResults(rig)).toEqual(['partial']);
});

test.each([
  { flags: [], results: ['partial'] },
  { flags: ['--strict'], results: ['fail', 'pass'] },
])('a failed optional check with $flags gives $results', async ({ flags, results }) => {
  const extra = '### Verification\n- cli: `test -f src/4.1/fix.txt` (optional)';
  const rig = new Rig({ phases: { 4: [{ id: '4.1', extra }] } });
  rig.agent.on({ role: 'implement', attempt: 2 }, { write: { 'src/4.1/fix.txt': 'fixed\n' } });

  expect(await rig.run('4', ...flags)).toExit(0);

  expect(verifyResults(rig)).toEqual(results);
  expect(rig.statuses(4)).toEqual({ '4.1': ['x'] });
});

test('checks run in the app root with CI set and stdin closed; what they rewrite is reviewed, what they leave is not', async () => {
  const script = 'cat; test "$CI" = true && echo formatted > src/4.1/task-1.txt && echo left behind > report.log';
  const rig = new Rig({
    phases: { 4: phaseFile(4, [{ id: '4.1', checks: ['./check.sh'] }]) },
    files: { 'app/package.json': '{}\n', 'app/README.md': 'The app\n', 'app/check.sh': `#!/bin/sh\n${script}\n` },
  });

  const run = await rig.run('4');

  expect(run).toExit(0);
  expect(rig.agent.calls.map((call) => call.cwd)).toEqual([rig.path('app'), rig.path('app')]);
  expect(rig.agent.calls[1].prompt).toContain('+formatted');
  expect(rig.agent.calls[1].prompt).not.toContain('left behind');
  expect(run.output).toContain('report.log');
  expect(rig.runLog(4).at(-1).files).toEqual(['app/src/4.1/task-1.txt']);
});

test('a check that hangs is ended by --check-timeout, and fails', async () => {
  const rig = new Rig({ phases: { 4: [{ id: '4.1', checks: ['sleep 600'] }] } });

  const run = await rig.run('4', '--check-timeout', '1s', '--max-attempts', '1');

  expect(run).toExit(1);
  expect(run.output).toMatch(/timed out|timeout/i);
  expect(rig.agent.trace()).toEqual(['implement 4.1']);
});

test('an agent cannot change its own gate through the config', async () => {
  const config = 'check: test ! -d src\nmax_attempts: 1\n';
  const rig = new Rig({ phases: { 4: ['4.1'] }, config });
  rig.agent.on({ role: 'implement' }, { write: { 'phase-run.yaml': 'check: "true"\n' } });

  expect(await rig.run('4')).toExit(1);

  expect(rig.read('phase-run.yaml')).toBe(config);
  expect(rig.statuses(4)).toEqual({ '4.1': ['—'] });
});
