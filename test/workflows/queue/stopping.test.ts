import { expect, test } from 'vitest';
import {
  BREAK,
  backlog,
  ending,
  expectClean,
  head,
  ONE_GO,
  parkedBranches,
  report,
  tally,
  ticked,
  workers,
  workPath,
} from './backlog.ts';

const worker = (unit) => ({ role: 'implement' as const, unit });

test('MAX counts parked tasks too', async () => {
  const rig = backlog(['T-1', 'T-2', 'T-3']);
  rig.agent.on(worker('T-1'), BREAK);

  expect(await rig.run('work', '2', ...ONE_GO)).toExit(1);

  expect(tally(rig)).toEqual({ completed: ['T-2'], parked: ['T-1'], skipped: [], left: ['T-3'] });
});

test('two parked tasks in a row trip the breaker, and a success resets it', async () => {
  const rig = backlog(['T-1', 'T-2', 'T-3', 'T-4', 'T-5']);
  rig.agent.on({ role: 'implement' }, BREAK).on(worker('T-2'), {});

  const run = await rig.run('work', ...ONE_GO);

  expect(run).toExit(1);
  expect(tally(rig)).toEqual({ completed: ['T-2'], parked: ['T-1', 'T-3', 'T-4'], skipped: [], left: ['T-5'] });
  expect(ending(rig)).toMatchObject({ kind: 'parked', breaker: 2 });
  expect(run.output).toMatch(/in a row|consecutive/);
  expectClean(rig);
});

test('--strict stops at the first failure, leaves everything, and goes on once it is mended', async () => {
  const rig = backlog(['T-1', 'T-2']);
  const start = head(rig);
  rig.agent.on(worker('T-1'), { ...BREAK, sh: 'git add work' });

  expect(await rig.run('work', '--strict')).toExit(1);

  expect(rig.agent.trace()).toEqual(['implement T-1']);
  expect(rig.git('status', '--porcelain')).toBe(`A  ${workPath('T-1')}\n?? broken.txt`);
  expect([head(rig), parkedBranches(rig)]).toEqual([start, []]);

  await rig.sh('rm broken.txt');
  expect(await rig.run('work', '--strict')).toExit(0);

  expect(rig.agent.trace(1)).toEqual(['review T-1', 'implement T-2', 'review T-2']);
  expect(ticked(rig)).toEqual(['T-1', 'T-2']);
  expectClean(rig);
});

test('a run killed during a call resumes that task, on top of its leftovers', async () => {
  const rig = backlog(['T-1']);
  const held = rig.agent.hold(worker('T-1'), { write: { 'draft.txt': 'so far\n' } });
  const first = rig.start('work');
  await held.reached();
  await first.kill('SIGKILL');

  expect(await rig.run('work')).toExit(0);

  expect(rig.git('show', 'HEAD:draft.txt')).toBe('so far');
  expect(ticked(rig)).toEqual(['T-1']);
  expectClean(rig);
});

test('a parked task is skipped until --retry-parked, a change to its text, or the loss of its branch', async () => {
  const rig = backlog(['T-1', { id: 'T-2', depends: 'T-1' }]);
  rig.agent.on(worker('T-1'), BREAK);
  const tries = async (...flags) => {
    const before = workers(rig).length;
    await rig.run('work', ...ONE_GO, ...flags);
    return workers(rig).slice(before);
  };

  expect(await tries()).toEqual(['T-1']);
  const first = rig.git('rev-parse', 'work-phase/T-1');
  expect(await tries()).toEqual([]);
  expect(report(rig)).toMatchObject({ parked: [{ unit: 'T-1', earlier: true }], skipped: [{ unit: 'T-2' }] });

  expect(await tries('--retry-parked')).toEqual(['T-1']);
  rig.edit('tasks.md', 'T-1 Build a part', 'T-1 Build a smaller part');
  rig.commit('Ask for less');
  expect(await tries()).toEqual(['T-1']);
  expect(parkedBranches(rig)).toEqual(['work-phase/T-1', 'work-phase/T-1-2', 'work-phase/T-1-3']);
  expect(rig.git('rev-parse', 'work-phase/T-1')).toBe(first);

  rig.git('branch', '-D', 'work-phase/T-1-3');
  rig.agent.reset();
  expect(await tries()).toEqual(['T-1', 'T-2']);
  expect(ticked(rig)).toEqual(['T-1', 'T-2']);
});

test("--require-approval puts the user in the reviewer's place, to accept, park or stop", async () => {
  const rig = backlog(['T-1', 'T-2', 'T-3']);
  rig.agent.on(worker('T-1'), { claim: { completed: [1], notes: 'Mind the gap' } }).on(worker('T-3'), BREAK);
  const terminal = rig.terminal('work', '--require-approval', ...ONE_GO);

  const shown = await terminal.choose(/^accept/i);
  for (const part of ['Mind the gap', 'test ! -e broken.txt', '+work of T-1, task 1']) expect(shown).toContain(part);
  await terminal.choose(/^park/i);
  await terminal.choose(/^stop/i);

  expect(await terminal.ended()).toExit(1);
  expect(rig.agent.trace()).toEqual(['implement T-1', 'implement T-2', 'implement T-3']);
  expect(ticked(rig)).toEqual(['T-1']);
  expect(parkedBranches(rig)).toEqual(['work-phase/T-2']);
  expect(rig.git('status', '--porcelain', '-uall')).toBe(`?? broken.txt\n?? ${workPath('T-3')}`);
});
