import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { baseFiles, readCases, writeFiles } from '../eval/cases.mjs';
import { costText } from '../eval/report.mjs';
import { tempDir } from './agents/calls.ts';
import { fakeClaude } from './support/fake-claude.ts';
import { Rig } from './support/rig.ts';

const cases = readCases();
const evaluate = (rig, ...args) => {
  const words = [process.execPath, resolve('eval/run.mjs'), '--cli', `${process.env.TEST_PRECOMPILED}/phase-run.js`];
  return rig.sh([...words, ...args].map((word) => `'${word}'`).join(' '));
};

test('there are 12 cases with a defect and 6 sound ones', () => {
  expect([cases.filter(({ defect }) => defect).length, cases.length]).toEqual([12, 18]);
});

test.each(cases)('the tests of $name pass, and its probe agrees with its label', async (one) => {
  const cwd = tempDir();
  const files = { ...baseFiles(one), ...one.after };
  writeFiles(cwd, { ...files, 'probe.js': `import assert from 'node:assert/strict';\n${one.probe}` });
  const node = (file) => execa(process.execPath, [file], { cwd, reject: false });

  const [tests, probe] = await Promise.all([
    node(Object.keys(files).find((path) => path.startsWith('test/'))),
    node('probe.js'),
  ]);

  expect(tests.exitCode, tests.stdout).toBe(0);
  expect(probe.stderr).toMatch(one.defect ? /AssertionError/ : /^$/);
});

test('it scores what the reviewer said, adds up the cost, and gives away no label', async () => {
  const rig = new Rig();
  fakeClaude(rig, 0.25);
  const objectsTo = /Free shipping|Retries/;
  rig.agent.on({ role: 'review' }, ({ prompt, request }) => {
    const verdicts = request.units[0].criteria.map((_, at) => {
      const verdict = at === 0 && objectsTo.test(prompt) ? 'NOT_MET' : 'MET';
      return `- 1.1 | ${at + 1} | ${verdict} | package.json:1 as read`;
    });
    const rows = [...verdicts, '- 1.1 | task 1 | MET | package.json:1 done'].join('\n');
    return { answer: `VERIFY RESULT:\nCRITERIA:\n${rows}\nFLAGS: NONE\nNOTES:\n- package.json:1 looks odd` };
  });
  const names = ['boundary', 'cache-key', 'sound-paging', 'sound-retry'];

  const run = await evaluate(rig, '--agent', 'claude', '--model', 'small', ...names);

  expect(run).toExit(0);
  expect(run.stdout.match(/^\S+: (?:caught|MISSED|passed|FALSE ALARM)$/gm)).toEqual([
    'boundary: caught',
    'cache-key: MISSED',
    'sound-paging: passed',
    'sound-retry: FALSE ALARM',
  ]);
  expect(run.stdout).toMatch(/Defects caught: 1 of 2\nFalse alarms: 1 of 2 .*\nCost: 1\.0000 USD, .* 4 calls/);
  expect(rig.read('../claude-args').match(/--model\s+small/g)).toHaveLength(4);
  for (const { prompt, cwd } of rig.agent.calls) {
    for (const label of [...names, ...cases.flatMap(({ defect }) => defect ?? [])]) expect(prompt).not.toContain(label);
    expect(existsSync(cwd)).toBe(false);
  }
});

test('it never calls an agent that was not named, and a reviewer that fails gets no score', async () => {
  const rig = new Rig();
  fakeClaude(rig, 0.25);
  for (const args of [[], ['--agent', ''], ['--agent', 'claude', 'no-such-case']])
    expect(await evaluate(rig, ...args)).toExit(2);

  const failed = await evaluate(rig, '--agent-command', 'false');

  expect(failed).toExit(1);
  expect(failed.stderr).toContain('boundary could not be judged');
  expect(failed.stdout).not.toContain('caught');
  expect(rig.agent.calls).toEqual([]);
});

test('a cost that is not reported is not shown as zero', () => {
  const usage = { calls: 1, ms: 1000, costUsd: null, inputTokens: null, outputTokens: 5 };
  expect(costText([usage, { ...usage, inputTokens: 7 }])).toBe(
    'Cost: USD not reported, at least 7 input tokens, 10 output tokens, 2 calls, 2 s',
  );
});
