import { expect, test } from 'vitest';
import { FEATURE_FOLDER, PROGRESS_FILE } from '../../support/feature.ts';
import { isRunning } from '../../support/rig.ts';
import { evalResult, FeatureRig, FIRST, FIXED, SECOND } from './support.ts';

const GROUPS = ['feat(F03): Storage', 'feat(F03): Endpoint'];
const LOCK = `${FEATURE_FOLDER}/.orchestrate.lock`;

test('success: a commit for each group, one fix, and the records', async () => {
  const rig = new FeatureRig();
  const others = JSON.parse(rig.read(PROGRESS_FILE)).features.F02;
  rig.evaluations(evalResult('PASS', 'FAIL'), evalResult());
  rig.agent.on({ unit: 'F03.1' }, () => {
    expect(rig.read(LOCK)).toMatch(/^\d+ \d{4}-\d\d-\d\dT\d\d-\d\d-\d\dZ\n$/);
    expect(rig.progress().status).toBe('implementing');
    return {};
  });
  const outcome = await rig.feature('--json', '--keep-env', '--note', 'Mind the quota');
  expect(outcome).toExit(0);
  expect(JSON.parse(outcome.stdout)).toMatchObject({ status: 'success', usage: { calls: 5 } });
  expect(outcome.output).toContain('--keep-env is ignored');
  expect(rig.agent.trace()).toEqual(['implement F03.1', 'implement F03.2', 'evaluate F03', 'fix F03', 'evaluate F03']);
  expect(rig.subjects()).toEqual([...GROUPS, `fix(F03): cycle 1 — address items ${SECOND}`]);
  expect(rig.git('diff', '--name-only', 'main', 'HEAD')).not.toContain('docs/');
  expect(rig.agent.calls.map(({ prompt }) => prompt.includes('Mind the quota'))).toEqual([
    true,
    true,
    false,
    false,
    false,
  ]);
  const [implement, , evaluate, fix] = rig.agent.calls;
  for (const text of ['spec.md', 'docs/PRD.md', 'A writable data folder']) expect(implement.prompt).toContain(text);
  expect(evaluate.request.items.map(({ id }) => id)).toEqual([FIRST, SECOND]);
  expect(fix.request.items.map(({ id }) => id)).toEqual([SECOND]);

  const progress = rig.progress();
  expect(progress).toMatchObject({ status: 'done', cycles: 1, failure_reason: null, completed_at: expect.any(String) });
  expect(rig.read(progress.report_path)).toContain('saw the status');
  expect(JSON.parse(rig.read(PROGRESS_FILE)).features.F02).toEqual(others);
  expect(rig.records('eval-report')).toHaveLength(2);
  expect(rig.records('orchestration')).toEqual([expect.stringContaining('success')]);
  expect(rig.exists(LOCK)).toBe(false);
});

test('manual-pending: a subjective item waits for a person, and never goes to the fixer', async () => {
  const rig = new FeatureRig({ manual: true });
  rig.evaluations(evalResult('BLOCKED'), evalResult());
  const outcome = await rig.feature();
  expect(outcome).toExit(3);
  expect(outcome.output).toMatch(/manual-pending[\s\S]*UI-LOOK-01/);
  expect(rig.agent.find({ role: 'fix' })[0].prompt).not.toContain('UI-LOOK-01');
  expect(rig.progress()).toMatchObject({ status: 'implemented', completed_at: null });
  expect(rig.records('orchestration')[0]).toContain('manual-pending');
});

test('stuck: and the next run implements nothing, and leaves the first journal alone', async () => {
  const rig = new FeatureRig();
  rig.evaluations(evalResult('PASS', 'FAIL'));
  const outcome = await rig.feature();
  expect(outcome).toExit(1);
  expect(rig.roles(2)).toEqual(['evaluate', 'fix', 'evaluate']);
  expect(rig.progress()).toMatchObject({
    status: 'fail',
    failure_reason: expect.stringMatching(/^stuck/),
    completed_at: null,
  });
  const [journal] = rig.records('orchestration');
  expect(journal).toContain('stuck');

  rig.behave();
  expect(await rig.follow(outcome, /feature/)).toExit(0);
  expect(rig.roles(5)).toEqual(['evaluate']);
  expect(rig.records('orchestration')).toEqual([journal, expect.stringContaining('success')]);
  expect(rig.progress()).toMatchObject({ status: 'done', failure_reason: null });
});

test('exhausted: a fix that fails the gates is neither committed nor evaluated, and a later run may undo it', async () => {
  const rig = new FeatureRig();
  rig.evaluations(evalResult('FAIL'));
  rig.agent.on({ role: 'fix' }, { write: { broken: 'x', 'half.txt': 'half\n' }, answer: FIXED });
  expect(await rig.feature('--max-retries', '2')).toExit(1);
  expect(rig.roles(2)).toEqual(['evaluate', 'fix', 'fix']);
  expect(rig.agent.calls[4].prompt).toContain('the file named broken exists');
  expect(rig.subjects()).toEqual(GROUPS);
  expect(rig.progress()).toMatchObject({
    status: 'fail',
    cycles: 2,
    failure_reason: expect.stringMatching(/^exhausted/),
  });
  expect(rig.records('orchestration')[0]).toContain('exhausted');

  rig.behave();
  rig.agent.on({ role: 'fix' }, { remove: ['broken'], answer: FIXED });
  expect(await rig.feature()).toExit(0);
  // The red gate blocks every item with no call of the evaluator.
  expect(rig.roles(5)).toEqual(['fix', 'evaluate']);
  expect(rig.records('eval-report')[1]).toContain('fail-gate-unit-tests');
  expect(rig.git('show', 'HEAD:half.txt')).toBe('half');
  expect(rig.exists('broken')).toBe(false);
});

test('aborted: before any call when a dependency is not done, unless that is ignored', async () => {
  const rig = new FeatureRig({ dependency: 'pending' });
  const outcome = await rig.feature();
  expect(outcome).toExit(1);
  expect(outcome.output).toMatch(/aborted[\s\S]*F02[\s\S]*--ignore-deps/);
  expect(rig.roles()).toEqual([]);
  expect(rig.progress().failure_reason).toMatch(/^aborted.*F02/);
  expect(rig.records('orchestration')[0]).toContain('aborted');

  rig.agent.on({ role: 'implement' }, { work: false, claim: { blocked: { 1: 'no disk', 2: 'no disk' } } });
  expect(await rig.feature('--ignore-deps')).toExit(1);
  expect(rig.roles()).toEqual(['implement']);
  expect(rig.progress()).toMatchObject({ status: 'fail', failure_reason: expect.stringMatching(/^aborted.*no disk/) });
});

test('aborted by the fixer: --keep-env then leaves the environment running', async () => {
  const rig = new FeatureRig();
  const pidFile = `${rig.dir}/server.pid`;
  rig.agent.on({ role: 'evaluate' }, ({ request }) =>
    request.keepEnv
      ? {
          sh: `sleep 100 >/dev/null 2>&1 & echo $! > ${pidFile}`,
          answer: `ENV RESULT:\nURLS: http://localhost:4100\nSTOP: kill $(cat ${pidFile})\n`,
        }
      : { answer: 'EVAL RESULT:\nITEMS: NONE\nABORT: the database would not start\n' },
  );
  rig.agent.on({ role: 'fix' }, { answer: 'FIX RESULT:\nSTATUS: aborted\nNOTES: the contract is wrong\n' });
  const outcome = await rig.feature('--keep-env');
  expect(outcome).toExit(1);
  expect(rig.agent.find({ role: 'fix' })[0].prompt).toContain('the database would not start');
  expect(rig.progress().failure_reason).toMatch(/^aborted.*the contract is wrong/);
  expect(outcome.output).toContain('http://localhost:4100');
  expect(rig.records('orchestration')[0]).toContain('localhost:4100');
  // The next run ends the survivors of earlier ones, and must spare these.
  expect(await rig.feature('--only-phases', '1')).toExit(0);
  expect(isRunning(Number(rig.read(pidFile)))).toBe(true);
  expect(await rig.sh(/kill \$\(.*\)/.exec(outcome.output)[0])).toExit(0);
});

test('--only-phases builds those groups and stops; with no progress file the run only warns', async () => {
  const rig = new FeatureRig({ progress: false });
  const outcome = await rig.feature('--only-phases', '2');
  expect(outcome).toExit(0);
  expect(outcome.output).toContain('prd_progress.json');
  expect(rig.agent.trace()).toEqual(['implement F03.2']);
  const { stdout } = await rig.cli('feature', 'video', 'upload', '--dry-run', '--json');
  expect(JSON.parse(stdout).waves).toEqual([['F03.1']]);
  expect(rig.exists(PROGRESS_FILE)).toBe(false);
});

test('bad input is refused with nothing written', async () => {
  const rig = new FeatureRig();
  const refuses = async (words, ...flags) => {
    const before = rig.everything();
    const outcome = await rig.feature(...flags);
    expect(outcome).toExit(2);
    expect(outcome.stderr).toContain(words);
    expect(rig.everything()).toEqual(before);
  };
  await refuses('no phase 7', '--only-phases', '7');
  rig.write({ [LOCK]: `${process.pid} 2026-01-01T00-00-00Z\n` });
  await refuses(`pid ${process.pid}`);
  rig.write({ [LOCK]: '999999999 2026-01-01T00-00-00Z\n', 'mine.txt': 'unsaved\n' });
  await refuses('mine.txt');
  rig.git('clean', '-qf', 'mine.txt');
  expect((await rig.feature('--only-phases', '1')).output).toContain('999999999');
});

test('--pause waits between groups and between cycles, and passes on what is typed', async () => {
  const rig = new FeatureRig();
  rig.evaluations(evalResult('FAIL'), evalResult());
  const unattended = await rig.feature('--pause');
  expect(unattended).toExit(3);
  expect(rig.roles()).toEqual(['implement']);
  const terminal = rig.terminal('feature', 'F03', '--no-pr', '--pause');
  await terminal.waitFor(/Enter/);
  terminal.press('Look at the quota', 'Enter');
  expect((await terminal.ended()).code).toBe(0);
  expect(rig.agent.find({ role: 'fix' })[0].prompt).toContain('Look at the quota');
});
