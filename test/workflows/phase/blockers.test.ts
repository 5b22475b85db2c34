import { expect, test } from 'vitest';
import { Rig } from '../../support/rig.ts';

function blockedRig() {
  const first = { id: '4.1', tasks: ['Sum the lines', 'Charge the card'] };
  const rig = new Rig({ phases: { 4: [first, { id: '4.2', depends: 'Sprint 4.1' }] } });
  const claim = { completed: [1], blocked: { 2: 'No tool available: a payment test key' } };
  rig.agent.on({ role: 'implement', unit: '4.1', times: 1 }, { claim });
  return rig;
}

test('a blocked task pauses the run after its wave is synced, and a rerun takes up only that task', async () => {
  const rig = blockedRig();

  const paused = await rig.run('4');

  expect(paused).toExit(3);
  for (const text of ['Charge the card', 'a payment test key', '--on-blocked']) expect(paused.output).toContain(text);
  expect(rig.statuses(4)).toEqual({ '4.1': ['x', 'BLOCKED'], '4.2': ['—'] });
  expect(rig.agent.trace()).toEqual(['implement 4.1', 'review 4.1']);
  expect(rig.agent.calls[1].request.units[0].tasks).toMatchObject([{ n: 1 }]);

  expect(await rig.follow(paused, /^phase-run 4(?!.*--on-blocked)/)).toExit(0);

  expect(rig.agent.calls[2].request.units).toMatchObject([{ id: '4.1', tasks: [{ n: 2, status: 'blocked' }] }]);
  expect(rig.statuses(4)).toEqual({ '4.1': ['x', 'x'], '4.2': ['x'] });
});

test.each([
  ['defer', 'DEFERRED'],
  ['cut', 'CUT'],
  ['manual', 'MANUAL'],
])('--on-blocked %s marks the task %s and goes on', async (choice, cell) => {
  const rig = blockedRig();

  expect(await rig.run('4', '--on-blocked', choice, '--no-review')).toExit(0);

  expect(rig.statuses(4)).toEqual({ '4.1': ['x', cell], '4.2': ['x'] });
});

test('a sprint that is wholly blocked and changed nothing needs no verify', async () => {
  const rig = new Rig({ phases: { 4: [{ id: '4.1', checks: ['false'] }] } });
  rig.agent.on({ role: 'implement' }, { work: false, claim: { blocked: { 1: 'Which currency?' } } });

  expect(await rig.run('4')).toExit(3);

  expect(rig.agent.trace()).toEqual(['implement 4.1']);
  expect(rig.statuses(4)).toEqual({ '4.1': ['BLOCKED'] });
});

test('manual tasks go to no agent, never stop a run, and are listed at its end', async () => {
  const rig = new Rig({
    phases: {
      4: [
        { id: '4.1', tasks: [{ text: 'Register the tax id', status: 'MANUAL' }] },
        { id: '4.2', depends: 'Sprint 4.1', tasks: [{}, 'Publish the package', { status: 'MANUAL' }] },
        { id: '4.3', depends: 'Sprint 4.2' },
      ],
    },
  });
  const claim = { completed: [1, 2, 3], manual: [2], notes: 'Run npm publish yourself.' };
  rig.agent.on({ role: 'implement', unit: '4.2' }, { claim });

  const run = await rig.run('4');

  expect(run).toExit(0);
  expect(rig.agent.trace()).toEqual(['implement 4.2', 'review 4.2', 'implement 4.3', 'review 4.3']);
  for (const call of rig.agent.find({ unit: '4.2' })) {
    expect(call.request.units[0].tasks.map((task) => task.n)).toEqual([1, 2]);
  }
  expect(rig.statuses(4)).toEqual({ '4.1': ['MANUAL'], '4.2': ['x', 'MANUAL', 'MANUAL'], '4.3': ['x'] });
  expect(run.output).toContain('Run npm publish yourself.');

  const again = await rig.run('4');

  expect(again).toExit(0);
  expect(rig.agent.calls).toHaveLength(4);
  for (const { output } of [run, again]) expect(output).toMatch(/Register the tax id[\s\S]*Publish the package/);
});
