import { expect, test } from 'vitest';
import { Rig } from '../../support/rig.ts';

const failing = () => new Rig({ phases: { 4: [{ id: '4.1', checks: ['test -f src/4.1/fix.txt'] }] } });
const YES = /^yes|anyway/i;
const NO = /^no|stop/i;

test('at an escalation, trying on resets the counter', async () => {
  const rig = failing();
  rig.agent.on({ role: 'implement', attempt: 4 }, { write: { 'src/4.1/fix.txt': 'fixed\n' } });
  const terminal = rig.terminal('4', '--max-attempts', '2');

  expect(await terminal.choose(/keep trying/i)).toContain('test -f src/4.1/fix.txt');

  expect(await terminal.ended()).toExit(0);
  expect(rig.agent.find({ role: 'implement' })).toHaveLength(4);
  expect(rig.statuses(4)).toEqual({ '4.1': ['x'] });
});

test.each([
  { second: YES, code: 0, cell: 'x' },
  { second: NO, code: 1, cell: '—' },
])('skipping a gate needs a second yes: $second leaves the task $cell', async ({ second, code, cell }) => {
  const rig = failing();
  const terminal = rig.terminal('4', '--max-attempts', '1');

  await terminal.choose(/skip/i);
  expect(rig.statuses(4)).toEqual({ '4.1': ['—'] });
  await terminal.choose(second);

  expect(await terminal.ended()).toExit(code);
  expect(rig.statuses(4)).toEqual({ '4.1': [cell] });
});

test('a finding that is waived at an escalation no longer fails the wave', async () => {
  const rig = new Rig({ phases: { 4: [{ id: '4.1', criteria: ['It adds', 'It sings'] }] } });
  rig.agent.on({ role: 'review' }, { verdicts: { '4.1 | 2': 'NOT_MET | src/4.1/task-1.txt:1 is silent' } });
  const terminal = rig.terminal('4', '--max-attempts', '1');

  await terminal.choose(/waive/i);

  expect(await terminal.ended()).toExit(0);
  expect(rig.agent.find({ role: 'implement' })).toHaveLength(1);
  expect(rig.statuses(4)).toEqual({ '4.1': ['x'] });
});

test('a blocked sprint can be run again, and then deferred', async () => {
  const rig = new Rig({ phases: { 4: ['4.1', { id: '4.2', depends: 'Sprint 4.1' }] } });
  rig.agent.on({ role: 'implement', unit: '4.1' }, { work: false, claim: { blocked: { 1: 'Which currency?' } } });
  const terminal = rig.terminal('4');

  expect(await terminal.choose(/rerun|again/i)).toContain('Which currency?');
  await terminal.choose(/defer/i);

  expect(await terminal.ended()).toExit(0);
  expect(rig.agent.trace()).toEqual(['implement 4.1', 'implement 4.1', 'implement 4.2', 'review 4.2']);
  expect(rig.statuses(4)).toEqual({ '4.1': ['DEFERRED'], '4.2': ['x'] });
});

test('a red baseline is asked about before any call', async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] }, config: 'check: test -d src\n' });

  const declined = rig.terminal('4');
  expect(await declined.choose(NO)).toContain('test -d src');
  expect(await declined.ended()).toExit(1);
  expect(rig.agent.calls).toEqual([]);

  const accepted = rig.terminal('4');
  await accepted.choose(YES);
  expect(await accepted.ended()).toExit(0);
  expect(rig.statuses(4)).toEqual({ '4.1': ['x'] });
});

test('the next phase starts only on a yes', async () => {
  const rig = new Rig({ phases: { 4: ['4.1'], 5: ['5.1'], 6: ['6.1'] } });
  const terminal = rig.terminal('4', '--no-review');

  await terminal.choose(YES);
  await terminal.choose(NO);

  expect(await terminal.ended()).toExit(0);
  expect(rig.agent.trace()).toEqual(['implement 4.1', 'implement 5.1']);
});

test('Ctrl-C on a terminal ends the run, which the printed command then finishes', async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] } });
  const hold = rig.agent.hold({ role: 'review' });
  const terminal = rig.terminal('4');

  await hold.reached();
  terminal.press('C-c');
  const stopped = await terminal.ended();

  expect(stopped).toExit(130);
  expect(await rig.follow(stopped, /^phase-run 4/)).toExit(0);
  expect(rig.agent.trace()).toEqual(['implement 4.1', 'review 4.1', 'review 4.1']);
});
