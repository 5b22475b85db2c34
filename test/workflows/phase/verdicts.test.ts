import { describe, expect, test } from 'vitest';
import { Rig } from '../../support/rig.ts';

const ONCE = ['--max-attempts', '1', '--check', 'true'];
const twoCriteria = () => new Rig({ phases: { 4: [{ id: '4.1', criteria: ['Totals add up', 'Tax is rounded'] }] } });
const verifyLines = (rig) => rig.runLog(4).filter((line) => line.gate === 'verify');

describe('nothing passes unjudged', () => {
  const idle = { work: false };
  const allManual = { work: false, claim: { manual: [1] } };
  const notMet = { verdicts: { '4.1 | task 1': 'NOT_MET | README.md:1 it was not done' } };
  const unsure = { verdicts: { '*': 'UNVERIFIED | a closer look would decide it' } };
  const taskUnsure = { verdicts: { '4.1 | task 1': 'UNVERIFIED | a closer look would decide it' } };

  test.each([
    ['success is claimed with nothing changed, and the reviewer objects', idle, notMet, []],
    ['success is claimed with nothing changed, and a task is not MET', idle, taskUnsure, []],
    ['success is claimed with nothing changed, and there is no review', idle, {}, ['--no-review']],
    ['the agent only asks questions', { work: false, answer: 'Which database should I use?' }, {}, []],
    ['every task is called MANUAL, though it could have been done', allManual, notMet, []],
    ['the reviewer answers only UNVERIFIED', {}, unsure, []],
    ['the reviewer answers nothing', {}, { answer: '' }, []],
    ['the reviewer gives a block with no verdicts', {}, { verdicts: { '*': null } }, []],
    ['the reviewer keeps leaving a criterion out', {}, { verdicts: { '4.1 | 2': null } }, []],
    ['every citation is false', {}, { verdicts: { '*': 'MET | src/imagined.ts:3 does it' } }, []],
    ['a NOT_MET is miscited', {}, { verdicts: { '4.1 | 2': 'NOT_MET | src/imagined.ts:3 is wrong' } }, []],
    ['the reviewer changes the tree', {}, () => ({ sh: 'echo more >> src/4.1/task-1.txt' }), []],
  ])('when %s', async (_, implementer, reviewer, flags) => {
    const rig = twoCriteria();
    const plan = rig.plan(4);
    rig.agent.on({ role: 'implement' }, implementer).on({ role: 'review' }, reviewer);

    expect(await rig.run('4', ...ONCE, ...flags)).toExit(1);

    expect(rig.agent.calls[0].role).toBe('implement');
    expect(rig.plan(4)).toBe(plan);
  });
});

test('work that was already there passes when every task is MET', async () => {
  const rig = twoCriteria();
  rig.agent.on({ role: 'implement' }, { work: false });

  expect(await rig.run('4', ...ONCE)).toExit(0);

  expect(rig.agent.trace()).toEqual(['implement 4.1', 'review 4.1']);
  expect(rig.statuses(4)).toEqual({ '4.1': ['x'] });
});

test('missing and miscited verdicts are asked for once more, at the cost of no attempt', async () => {
  const rig = twoCriteria();
  rig.agent.on({ role: 'review', times: 1 }, { verdicts: { '4.1 | 1': 'MET | src/imagined.ts:3', '4.1 | 2': null } });

  expect(await rig.run('4', ...ONCE)).toExit(0);

  expect(rig.agent.trace()).toEqual(['implement 4.1', 'review 4.1', 'review 4.1']);
  expect(verifyLines(rig)).toMatchObject([{ result: 'pass', attempt: 1, summary: 'criteria 2/2 met' }]);
});

test('a MET that twice cites a line past the end of its file is UNVERIFIED', async () => {
  const rig = twoCriteria();
  rig.agent.on({ role: 'review' }, { verdicts: { '4.1 | 2': 'MET | src/4.1/task-1.txt:99 rounds it' } });

  const run = await rig.run('4', ...ONCE);

  expect(run).toExit(0);
  expect(rig.agent.find({ role: 'review' })).toHaveLength(2);
  expect(verifyLines(rig)).toMatchObject([{ result: 'partial', summary: 'criteria 1/2 met; 1 unverified' }]);
  expect(run.output).toContain('Tax is rounded');
});

test('a folder, the word "checks" and a line that exists only at the base are true citations', async () => {
  const rig = new Rig({
    phases: { 4: [{ id: '4.1', criteria: ['The folder exists', 'The checks pass', 'The old file is gone'] }] },
    files: { 'src/4.1/old.txt': 'one\ntwo\n' },
  });
  rig.agent.on({ role: 'implement' }, { remove: ['src/4.1/old.txt'] });
  const verdicts = { '4.1 | 1': 'MET | src/4.1/', '4.1 | 2': 'MET | checks', '4.1 | 3': 'MET | src/4.1/old.txt:2' };
  rig.agent.on({ role: 'review' }, { verdicts });

  expect(await rig.run('4', ...ONCE)).toExit(0);

  expect(rig.agent.find({ role: 'review' })).toHaveLength(1);
  expect(verifyLines(rig)).toMatchObject([{ result: 'pass', summary: 'criteria 3/3 met' }]);
});

test('an UNVERIFIED criterion passes even under --strict, and the checkpoint says what would decide it', async () => {
  const rig = twoCriteria();
  rig.agent.on({ role: 'review' }, { verdicts: { '4.1 | 2': 'UNVERIFIED | a real invoice would decide it' } });

  const run = await rig.run('4', '--strict', '--check', 'true');

  expect(run).toExit(0);
  expect(rig.agent.trace()).toEqual(['implement 4.1', 'review 4.1']);
  expect(run.output).toContain('Tax is rounded');
  expect(run.output).toContain('a real invoice would decide it');
});
