import { expect, test } from 'vitest';
import { Rig, sprintResult } from '../../support/rig.ts';

test('the run log has one line per sprint per gate, in the format that viewers read', async () => {
  const rig = new Rig({
    phases: {
      4: [
        { id: '4.1', tasks: [{}, {}], criteria: ['One', 'Two'] },
        '4.2',
        { id: '4.3', depends: 'Sprint 4.2', tasks: [{}, {}], criteria: ['One', 'Two'] },
      ],
    },
  });
  const progress = `TASK 1 START\nTASK 1 DONE\n\n${sprintResult({ completed: [1, 2] })}`;
  rig.agent.on({ role: 'implement', unit: '4.1' }, { answer: progress });
  const tooLong = `NOT_MET | src/4.2/task-1.txt:1 ${'is wrong '.repeat(50)}`;
  rig.agent.on({ role: 'review', times: 1 }, { verdicts: { '4.2 | 1': tooLong } });
  rig.agent.on({ role: 'implement', unit: '4.2', attempt: 2 }, { write: { 'src/4.2/fix.txt': 'fixed\n' } });
  const claim = { completed: [1], blocked: { 2: 'No key' }, notes: 'Needs a key\nand more' };
  rig.agent.on({ role: 'implement', unit: '4.3' }, { claim });
  rig.agent.on({ role: 'review', unit: '4.3' }, { verdicts: { '4.3 | 2': 'UNVERIFIED (blocked) | needs the key' } });

  expect(await rig.run('4', '--check', 'true')).toExit(3);

  const log = rig.runLog(4);
  const linesOf = (sprint) =>
    log
      .filter((line) => line.sprint === sprint)
      .map(({ wave, gate, result, attempt, max, summary }) => [wave, gate, result, attempt, max, summary]);
  expect(linesOf('4.1').filter(([, gate, , attempt]) => gate !== 'verify' || attempt === 2)).toEqual([
    [1, 'implement', 'start', 1, 3, ''],
    [1, 'task', 'start', 1, 3, '1'],
    [1, 'task', 'pass', 1, 3, '1'],
    [1, 'implement', 'pass', 1, 3, 'done 1,2'],
    [1, 'verify', 'pass', 2, 3, 'criteria 2/2 met'],
    [1, 'doc_sync', 'pass', 1, 1, '2 tasks updated'],
  ]);
  expect(log.filter((line) => line.result === 'fail').map((line) => line.sprint)).toEqual(['4.2']);
  expect(linesOf('4.2')).toEqual([
    [1, 'implement', 'start', 1, 3, ''],
    [1, 'implement', 'pass', 1, 3, 'done 1'],
    [1, 'verify', 'fail', 1, 3, expect.stringContaining('is wrong')],
    [1, 'implement', 'start', 2, 3, ''],
    [1, 'implement', 'pass', 2, 3, 'done 1'],
    [1, 'verify', 'pass', 2, 3, 'criteria 1/1 met'],
    [1, 'doc_sync', 'pass', 1, 1, expect.stringMatching(/^1 tasks? updated$/)],
  ]);
  expect(linesOf('4.3')).toEqual([
    [2, 'implement', 'start', 1, 3, ''],
    [2, 'implement', 'blocked', 1, 3, 'done 1; blocked 2 — Needs a key'],
    [2, 'verify', 'partial', 1, 3, 'criteria 1/2 met; 1 unverified'],
    [2, 'doc_sync', 'pass', 1, 1, '2 tasks updated'],
  ]);
  expect(log.find((line) => line.gate === 'doc_sync').files.sort()).toEqual([
    'src/4.1/task-1.txt',
    'src/4.1/task-2.txt',
    'src/4.2/fix.txt',
    'src/4.2/task-1.txt',
  ]);
  for (const line of log) {
    expect(line).toMatchObject({ v: 1, phase: 4, ts: expect.stringMatching(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$/) });
    expect(line.summary).toMatch(/^.{0,200}$/);
  }

  rig.agent.reset();
  expect(await rig.run('4', '--check', 'true')).toExit(0);

  expect(rig.runLog(4).slice(0, log.length)).toEqual(log);
  expect(rig.runLog(4)[log.length]).toMatchObject({ wave: 1, sprint: '4.3', gate: 'implement', result: 'start' });
});

test('a run log that cannot be appended to is only a warning', async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] } });
  rig.write({ 'docs/phases/.runs/phase-4.jsonl/in-the-way': '' });

  const run = await rig.run('4');

  expect(run).toExit(0);
  expect(run.output).toMatch(/phase-4\.jsonl|run log/i);
  expect(rig.statuses(4)).toEqual({ '4.1': ['x'] });
});
