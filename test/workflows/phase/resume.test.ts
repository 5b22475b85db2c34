import { appendFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { isRunning, planPath, Rig, until } from '../../support/rig.ts';

const recorded = (rig, unit) =>
  until(() => rig.journal().some((entry) => entry.type === 'unit.implemented' && entry.unit === unit));

/** A run that used up its one attempt, so that 4.1's wave is open. */
async function stoppedRun() {
  const rig = new Rig({
    phases: {
      4: [
        { id: '4.1', checks: ['test -f ../mended'] },
        { id: '4.2', depends: 'Sprint 4.1' },
      ],
      5: ['5.1'],
    },
  });
  const stopped = await rig.run('4', '--max-attempts', '1');
  expect(stopped).toExit(1);
  return { rig, stopped };
}

test.each([
  ['SIGINT', 130],
  ['SIGTERM', 143],
] as const)('%s stops the agents, and the printed command repeats no finished call', async (signal, code) => {
  const rig = new Rig({ phases: { 4: ['4.1', '4.2'] } });
  const hold = rig.agent.hold({ unit: '4.2' }, { write: { 'src/4.2/half.txt': 'half written\n' } });
  const note = `it's "quoted" $HOME; \`text\``;

  const run = rig.start('4', '--note', note);
  const { pid } = await hold.reached();
  await recorded(rig, '4.1');
  const stopped = await run.kill(signal);

  expect(stopped).toExit(code);
  expect(isRunning(pid)).toBe(false);
  expect(rig.statuses(4)).toEqual({ '4.1': ['—'], '4.2': ['—'] });

  expect(await rig.follow(stopped, /^phase-run 4/)).toExit(0);

  expect(rig.agent.trace(2)).toEqual(['implement 4.2', 'review 4.1,4.2']);
  expect(rig.agent.calls[2].prompt).toContain(note);
  expect(rig.agent.calls[3].prompt).toContain('+half written');
  expect(rig.statuses(4)).toEqual({ '4.1': ['x'], '4.2': ['x'] });
});

test('after each SIGKILL the same command goes on, past a dead lock and a torn journal line', async () => {
  const rig = new Rig({ phases: { 4: ['4.1', '4.2', { id: '4.3', depends: 'Sprint 4.1' }] } });
  const implementer = rig.agent.hold({ role: 'implement', unit: '4.2' }, { write: { 'src/4.2/half.txt': 'half\n' } });
  const reviewer = rig.agent.hold({ role: 'review', unit: '4.3' });

  const first = rig.start('4');
  const { pid } = await implementer.reached();
  await recorded(rig, '4.1');
  await first.kill('SIGKILL');
  await until(() => !isRunning(pid));
  appendFileSync(rig.path('.git/phase-run/journal.jsonl'), '{"v":1,"type":"unit.impl');

  const second = rig.start('4');
  await reviewer.reached();
  expect((await second.kill('SIGKILL')).output).toContain(String(first.pid));

  expect(await rig.run('4')).toExit(0);

  expect(rig.agent.trace(2)).toEqual(['implement 4.2', 'review 4.1,4.2', 'implement 4.3', 'review 4.3', 'review 4.3']);
  expect(rig.agent.calls[3].prompt).toContain('+half');
  expect(rig.statuses(4)).toEqual({ '4.1': ['x'], '4.2': ['x'], '4.3': ['x'] });
});

test('a kill does not launder the ticks that an agent gave itself', async () => {
  const rig = new Rig({ phases: { 4: [{ id: '4.1', checks: ['false'] }] } });
  const plan = rig.plan(4);
  const hold = rig.agent.hold({}, { write: { [planPath(4)]: plan.replace('| — |', '| x |') } });

  const run = rig.start('4', '--max-attempts', '1');
  await hold.reached();
  await run.kill('SIGKILL');

  expect(await rig.run('4', '--max-attempts', '1')).toExit(1);
  expect(rig.plan(4)).toBe(plan);
});

test("what the user edits between runs is kept and not charged to the agent, unless it is the wave's file", async () => {
  const { rig, stopped } = await stoppedRun();
  rig.write({ '../mended': '', 'mine.txt': 'my own line\n', 'src/4.1/task-1.txt': 'mended in place\n' });
  rig.edit(planPath(4), 'Build piece 1 of 4.2', 'Build it my way');

  expect(await rig.follow(stopped, /^phase-run 4/)).toExit(0);

  expect(rig.agent.trace(1)).toEqual(['review 4.1', 'implement 4.2', 'review 4.2']);
  expect(rig.agent.calls[1].prompt).toContain('+mended in place');
  expect(rig.agent.calls[1].prompt).not.toContain('my own line');
  expect(rig.agent.calls[2].prompt).toContain('Build it my way');
  expect(rig.read('mine.txt')).toBe('my own line\n');
});

test("a user's rewording of the open sprint is kept, and goes to its implementer", async () => {
  const { rig, stopped } = await stoppedRun();
  rig.write({ '../mended': '' });
  rig.edit(planPath(4), 'Build piece 1 of 4.1', 'Build something else');

  expect(await rig.follow(stopped, /^phase-run 4/)).toExit(0);

  expect(rig.agent.calls[1]).toMatchObject({ role: 'implement', prompt: expect.stringContaining('something else') });
  expect(rig.plan(4)).toContain('| x | 1 | Build something else |');
});

test('an open wave refuses any other run until `abandon --keep` makes its changes the user’s', async () => {
  const { rig } = await stoppedRun();

  const refused = await rig.run('5');

  expect(refused).toExit(2);
  expect(refused.stderr).toContain('4.1');
  expect(rig.agent.calls).toHaveLength(1);

  expect(await rig.follow(refused, /abandon --keep/)).toExit(0);
  expect(await rig.run('5')).toExit(0);

  expect(rig.read('src/4.1/task-1.txt')).toBe('work of 4.1, task 1\n');
  expect(rig.agent.calls.at(-1)?.prompt).not.toContain('work of 4.1');
  expect(rig.statuses(4)).toEqual({ '4.1': ['—'], '4.2': ['—'] });
});

test('a live run is named and left alone by a second one, while a dry run still works', async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] } });
  const hold = rig.agent.hold({});
  const live = rig.start('4');
  await hold.reached();

  const [second, abandon, dry] = await Promise.all([
    rig.run('4'),
    rig.cli('abandon', '--keep'),
    rig.cli('4', '--dry-run'),
  ]);

  for (const refused of [second, abandon]) {
    expect(refused).toExit(2);
    expect(refused.stderr).toContain(String(live.pid));
  }
  expect(dry).toExit(0);
  hold.release();
  expect(await live.ended()).toExit(0);
  expect(rig.agent.trace()).toEqual(['implement 4.1', 'review 4.1']);
});
