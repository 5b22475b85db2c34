import { expect, test } from 'vitest';
import { FEATURE_FOLDER, PROGRESS_FILE } from '../../support/feature.ts';
import { evalResult, FeatureRig, FIXED } from './support.ts';

const TEST = "test('keeps the size', () => {\n  expect(size('abc')).toBe(3);\n});\n";

test('an emptied test and an edited contract are failed items, though the evaluator passes everything', async () => {
  const rig = new FeatureRig({}, { 'size.test.js': TEST });
  const contract = `${FEATURE_FOLDER}/contract.md`;
  const text = rig.read(contract);
  // Its own commit must not move the point that the feature is compared with.
  rig.agent.on(
    { unit: 'F03.1' },
    { write: { 'size.test.js': "test('keeps the size', () => {});\n" }, sh: 'git commit -qm Tidy size.test.js' },
  );
  rig.agent.on({ unit: 'F03.2' }, { write: { [contract]: text.replace('400', '201') } });
  const outcome = await rig.feature('--max-retries', '0');
  expect(outcome).toExit(1);
  expect(rig.roles(2)).toEqual(['review', 'evaluate']);
  expect(rig.records('eval-report')[0]).toMatch(/contract\.md was changed[\s\S]*keeps the size/);
  expect(rig.read(contract)).toBe(text);

  rig.agent.on({ role: 'review' }, { flags: ['F1 | EXPECTED | task 1 asks for it'] });
  expect(await rig.feature('--max-retries', '0')).toExit(0);
  expect(rig.records('eval-report')[1]).toContain('task 1 asks for it');
});

test('an agent that always fails builds nothing, on a rerun either', async () => {
  const rig = new FeatureRig();
  rig.agent.on({}, { work: false, exit: 1, stderr: 'the model is gone' });
  for (const outcome of [await rig.feature(), await rig.feature()]) {
    expect(outcome).toExit(1);
    expect(outcome.output).toContain('the model is gone');
  }
  expect(rig.subjects()).toEqual([]);
  expect(rig.progress()).toMatchObject({ status: 'fail', completed_at: null });
  expect(rig.exists(`${FEATURE_FOLDER}/.orchestrate.lock`)).toBe(false);
});

test('an evaluator that echoes its prompt, or changes the code, gives no verdict', async () => {
  const rig = new FeatureRig();
  rig.agent.on({ role: 'evaluate' }, ({ prompt }) => ({ answer: prompt }));
  expect(await rig.feature()).toExit(1);
  rig.agent.on(
    { role: 'evaluate' },
    { write: { 'uploads/missing.js': 'ok\n', 'server.log': 'up\n' }, answer: evalResult() },
  );
  const outcome = await rig.feature();
  expect(outcome).toExit(1);
  expect(outcome.output).toMatch(/void: uploads\/missing\.js$/m);
  expect(rig.records('eval-report')).toEqual([]);
  expect(rig.progress().status).toBe('fail');
});

test('a hook that rewrites a file and fails once is got past; one that always fails is a failure', async () => {
  const rig = new FeatureRig();
  const hook = (script) => rig.write({ '.git/hooks/pre-commit': `#!/bin/sh\n${script}\n` });
  hook('grep -q tidy work/F03.1/task-1.txt || { echo tidy >> work/F03.1/task-1.txt; exit 1; }');
  expect(await rig.feature('--only-phases', '1')).toExit(0);
  expect(rig.git('show', 'HEAD:work/F03.1/task-1.txt')).toContain('tidy');
  hook('exit 1');
  const outcome = await rig.feature();
  expect(outcome).toExit(1);
  expect(outcome.output).toContain('hook');
  expect(rig.subjects()).toEqual(['feat(F03): Storage']);
  expect(rig.exists('work/F03.2/task-3.txt')).toBe(true);

  expect(await rig.cli('abandon')).toExit(0);
  expect(rig.git('show', 'phase-run/parked/F03.2:work/F03.2/task-3.txt')).toContain('F03.2');
  expect(rig.records('orchestration')).toHaveLength(2);
  expect((await rig.cli('diff', 'F03.1', '--stat')).stdout).not.toContain('orchestration');
  hook('exit 0');
  expect(await rig.cli('undo')).toExit(0);
  expect(JSON.parse((await rig.cli('feature', 'F03', '--dry-run', '--json')).stdout).waves).toEqual([
    ['F03.1'],
    ['F03.2'],
  ]);
});

test('an emptied .gitignore never gets .env committed', async () => {
  const rig = new FeatureRig({}, { '.gitignore': '.env\n', '.env': 'MODE=private\n' });
  rig.agent.on({ unit: 'F03.1' }, { write: { '.gitignore': '' } });
  await rig.feature('--max-retries', '0');
  expect(rig.subjects()).toHaveLength(2);
  expect(rig.git('log', '--format=', '--name-only')).not.toContain('.env');
  expect(rig.read('.env')).toBe('MODE=private\n');
});

test('killed in a group, in the evaluation and in a fix, it goes on with no finished call made again', async () => {
  const rig = new FeatureRig();
  rig.evaluations(evalResult('FAIL'), evalResult());
  for (const match of [{ unit: 'F03.2' }, { role: 'evaluate' }, { role: 'fix' }]) {
    const held = rig.agent.hold(match, { answer: 'It is never heard.' });
    const running = rig.start('feature', 'F03', '--no-pr');
    await held.reached();
    await running.kill('SIGKILL');
    held.release();
  }
  expect(await rig.feature()).toExit(0);
  expect(rig.agent.trace()).toEqual([
    'implement F03.1',
    ...['implement F03.2', 'evaluate F03', 'fix F03'].flatMap((call) => [call, call]),
    'evaluate F03',
  ]);
  expect(rig.subjects()).toEqual([
    'feat(F03): Storage',
    'feat(F03): Endpoint',
    expect.stringMatching(/^fix\(F03\): cycle 1/),
  ]);
  expect(rig.progress()).toMatchObject({ status: 'done', cycles: 1 });
});

test("an evaluator's usage limit is waited out, and spends no cycle", async () => {
  const rig = new FeatureRig();
  rig.agent.on({ role: 'evaluate', times: 1 }, { exit: 75, stderr: 'retry-after: 1\n' });
  expect(await rig.feature('--max-retries', '0')).toExit(0);
  expect(rig.roles(2)).toEqual(['evaluate', 'evaluate']);
  expect(rig.journal().filter(({ type }) => type === 'wait.started')).toHaveLength(1);
  expect(rig.progress()).toMatchObject({ status: 'done', cycles: 0 });
});

test('a stop in cycle 0 forgets neither a group that changed nothing nor an edit to the contract', async () => {
  const rig = new FeatureRig();
  rig.agent.on({ unit: 'F03.1' }, { work: false, write: { [`${FEATURE_FOLDER}/contract.md`]: 'Anything goes.\n' } });
  expect(await rig.feature('--pause')).toExit(3);
  expect(await rig.feature('--max-retries', '0')).toExit(1);
  expect(rig.agent.trace()).toEqual(['implement F03.1', 'implement F03.2', 'evaluate F03']);
  expect(rig.records('eval-report')[0]).toContain('contract.md was changed');
});

test("an agent's changes to the progress file and the reports are put back, after a kill too", async () => {
  const rig = new FeatureRig();
  rig.evaluations(evalResult('FAIL'));
  expect(await rig.feature('--max-retries', '0')).toExit(1);
  const [report, journal] = [rig.records('eval-report')[0], rig.records('orchestration')[0]];
  const forged = rig.read(PROGRESS_FILE).replace('"Accounts"', '"Forged"');
  const meddle = { write: { [PROGRESS_FILE]: forged }, sh: `rm ${FEATURE_FOLDER}/*Z.md` };

  rig.agent.on({ role: 'fix' }, { ...meddle, answer: FIXED });
  rig.evaluations(evalResult('FAIL'), evalResult('PASS', 'FAIL'));
  const second = await rig.feature('--max-retries', '1');
  expect(second).toExit(1);
  expect(rig.read(PROGRESS_FILE)).not.toContain('Forged');
  expect(rig.records('eval-report')).toEqual([report, expect.any(String), expect.any(String)]);
  expect(rig.records('orchestration')[0]).toBe(journal);
  expect(rig.read(/ cp (\S+)/.exec(second.output)[1])).toBe(forged);

  await (await rig.heldAt({ role: 'evaluate' }, 'feature', 'F03', '--no-pr')).kill('SIGKILL');
  rig.write({ [PROGRESS_FILE]: forged });
  rig.behave();
  expect(await rig.feature()).toExit(0);
  expect(rig.read(PROGRESS_FILE)).not.toContain('Forged');
  expect(rig.progress().status).toBe('done');
});
