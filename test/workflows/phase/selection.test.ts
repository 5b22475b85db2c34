import { expect, test } from 'vitest';
import { phaseFile, Rig } from '../../support/rig.ts';

const implemented = (rig) => rig.agent.find({ role: 'implement' }).map((call) => call.units[0]);

function twoPhases() {
  const next = [{ id: '5.1', depends: 'Phase 4', goal: 'Refunds reach the ledger.' }];
  return new Rig({ phases: { 4: ['4.1'], 5: phaseFile(5, next, { title: 'Refunds' }) } });
}

test('one sprint, or a range of them, runs alone', async () => {
  const rig = new Rig({ phases: { 4: ['4.1', '4.2', '4.3', '4.4', '4.5'] } });

  expect(await rig.run('4.2', '--no-review')).toExit(0);
  expect(implemented(rig)).toEqual(['4.2']);
  expect(await rig.run('4', '--from', '4.2', '--to', '4.4', '--sequential', '--no-review')).toExit(0);

  expect(implemented(rig)).toEqual(['4.2', '4.3', '4.4']);
  expect(rig.statuses(4)).toEqual({ '4.1': ['—'], '4.2': ['x'], '4.3': ['x'], '4.4': ['x'], '4.5': ['—'] });
});

test('an unfinished dependency outside the selection is refused by name, unless --ignore-deps', async () => {
  const rig = new Rig({ phases: { 3: ['3.7'], 4: ['4.1', { id: '4.2', depends: 'Sprints 3.7 and 4.1' }] } });

  const refused = await rig.run('4.2');

  expect(refused).toExit(2);
  for (const text of ['3.7', '4.1', '--ignore-deps']) expect(refused.stderr).toContain(text);
  expect(rig.agent.calls).toEqual([]);

  expect(await rig.run('4.2', '--ignore-deps')).toExit(0);
  expect(rig.statuses(4)).toEqual({ '4.1': ['—'], '4.2': ['x'] });
});

test('a phase ends at its checkpoint, which shows the next phase and the command that starts it', async () => {
  const rig = twoPhases();

  const run = await rig.run('4', '--yes');

  expect(run).toExit(0);
  expect(implemented(rig)).toEqual(['4.1']);
  for (const text of ['Refunds', '5.1', 'Refunds reach the ledger.']) expect(run.output).toContain(text);
  expect(run.output).not.toContain('$0.00');

  expect(await rig.follow(run, /^phase-run 5/)).toExit(0);
  expect(rig.statuses(5)).toEqual({ '5.1': ['x'] });
});

test.each(['4 5', '4 --continue'])('`phase-run %s` builds both phases, each with its own run log', async (args) => {
  const rig = twoPhases();

  expect(await rig.run(...args.split(' '), '--no-review')).toExit(0);

  expect(implemented(rig)).toEqual(['4.1', '5.1']);
  expect(rig.statuses(5)).toEqual({ '5.1': ['x'] });
  for (const phase of [4, 5]) {
    expect(new Set(rig.runLog(phase).map((line) => `${line.phase} ${line.sprint}`))).toEqual(
      new Set([`${phase} ${phase}.1`]),
    );
  }
});

test('a later phase does not start when an earlier one failed', async () => {
  const rig = new Rig({ phases: { 4: [{ id: '4.1', checks: ['false'] }], 5: ['5.1'] } });

  expect(await rig.run('4', '5', '--max-attempts', '1')).toExit(1);

  expect(implemented(rig)).toEqual(['4.1']);
});
