import { expect, test } from 'vitest';
import { isRunning, Rig, sprintResult } from '../../support/rig.ts';

test('an agent that always exits 1 ticks nothing, on a rerun either, and its stderr is shown', async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] } });
  rig.agent.on({}, { exit: 1, stderr: 'the gears are jammed\n', answer: sprintResult({ completed: [1] }) });

  const first = await rig.run('4');
  expect(rig.agent.trace()).toEqual(['implement 4.1', 'implement 4.1']);
  const second = await rig.follow(first, /^phase-run 4/);

  for (const run of [first, second]) {
    expect(run).toExit(1);
    expect(run.output).toContain('the gears are jammed');
  }
  expect(rig.agent.find({ role: 'review' })).toEqual([]);
  expect(rig.statuses(4)).toEqual({ '4.1': ['—'] });
});

test.each([
  ['implement', 'echoes its prompt', (call) => ({ answer: call.prompt })],
  ['review', 'echoes its prompt', (call) => ({ answer: call.prompt })],
  ['implement', 'declines', { answer: 'I will not give a SPRINT RESULT: block with COMPLETED: 1 in it.' }],
] as const)('there is no result when the %s agent %s', async (role, _, script) => {
  const rig = new Rig({ phases: { 4: ['4.1'] } });
  rig.agent.on({ role }, script);

  expect(await rig.run('4')).toExit(1);

  expect(rig.agent.calls.at(-1)?.role).toBe(role);
  expect(rig.agent.find({ role }).length).toBeOneOf([2, 3]);
  expect(rig.runLog(4).filter((line) => line.gate === 'verify')).toEqual([]);
  expect(rig.statuses(4)).toEqual({ '4.1': ['—'] });
});

test('one crash and one missing block are got over, and use no attempt', async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] } });
  rig.agent.on({ role: 'implement', times: 1 }, { exit: 1 });
  rig.agent.on({ role: 'review', times: 1 }, { answer: 'It all looks fine to me.' });

  expect(await rig.run('4', '--max-attempts', '1')).toExit(0);

  expect(rig.agent.trace()).toEqual(['implement 4.1', 'implement 4.1', 'review 4.1', 'review 4.1']);
  expect(rig.statuses(4)).toEqual({ '4.1': ['x'] });
});

test('when one implementer fails to run, its sibling keeps its result and the rerun calls only the one', async () => {
  const rig = new Rig({ phases: { 4: ['4.1', '4.2'] } });
  rig.agent.on({ unit: '4.2' }, { work: false, exit: 1 });

  const failed = await rig.run('4');
  expect(failed).toExit(1);
  rig.agent.reset();
  expect(await rig.follow(failed, /^phase-run 4/)).toExit(0);

  expect(rig.agent.trace(3)).toEqual(['implement 4.2', 'review 4.1,4.2']);
  expect(rig.statuses(4)).toEqual({ '4.1': ['x'], '4.2': ['x'] });
});

test('--timeout ends an agent that hangs, along with what it started', async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] } });
  rig.program('hang', 'echo $$ >> ../pids; sleep 600 & echo $! >> ../pids; wait');

  const run = await rig.cli('4', '--agent-command', 'hang', '--timeout', '1s');

  expect(run).toExit(1);
  expect(run.output).toMatch(/timed out|timeout/i);
  const pids = rig.read('../pids').trim().split('\n').map(Number);
  expect(pids).toHaveLength(4);
  expect(pids.filter(isRunning)).toEqual([]);
  expect(rig.statuses(4)).toEqual({ '4.1': ['—'] });
});

test.each([
  ['reads its stdin to the end, and again', 'cat > /dev/null; cat'],
  ['never reads its stdin', ':'],
  ['leaves a child that holds its pipes', 'sleep 600 &'],
])('a run in the background does not hang on an agent that %s', async (_, behaviour) => {
  const rig = new Rig({ phases: { 4: ['4.1'] } });
  rig.program('plain', `${behaviour}\nmkdir -p src/4.1; touch src/4.1/a; printf 'SPRINT RESULT:\\nCOMPLETED: 1\\n'`);

  expect(await rig.sh('exec 3<&0; phase-run 4 --agent-command plain --no-review <&3 & wait $!')).toExit(0);

  expect(rig.statuses(4)).toEqual({ '4.1': ['x'] });
});
