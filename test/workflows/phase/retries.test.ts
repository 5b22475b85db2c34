import { expect, test } from 'vitest';
import { Rig } from '../../support/rig.ts';

const NEEDS_FIX = 'test -f src/4.1/fix.txt || { cat README.md; exit 1; }';

test('a failed check costs no review, and its output goes to the implementer', async () => {
  const rig = new Rig({
    phases: { 4: [{ id: '4.1', checks: [NEEDS_FIX] }] },
    files: { 'README.md': 'Error: expected 12, got 13\n' },
  });
  rig.agent.on({ role: 'implement', attempt: 2 }, { work: false, write: { 'src/4.1/fix.txt': 'the fix\n' } });

  expect(await rig.run('4')).toExit(0);

  expect(rig.agent.trace()).toEqual(['implement 4.1', 'implement 4.1', 'review 4.1']);
  const [first, retry, review] = rig.agent.calls;
  expect(first.prompt).not.toContain('expected 12, got 13');
  expect(retry.prompt).toContain('expected 12, got 13');
  // A command keeps no conversation, so its retry needs the sprint again.
  expect(retry.prompt).toContain('Build piece 1 of 4.1');
  expect(review.prompt).toContain('+work of 4.1, task 1');
  expect(review.prompt).toContain('+the fix');
  expect(rig.statuses(4)).toEqual({ '4.1': ['x'] });
});

test('only the sprint that a failure belongs to goes back, whether a check or the reviewer found it', async () => {
  const check = 'test -f src/4.2/fix.txt || { echo "src/4.2/task-1.txt:1: error: broken"; exit 1; }';
  const rig = new Rig({ phases: { 4: ['4.1', '4.2', '4.3'] }, files: { 'check.sh': `#!/bin/sh\n${check}\n` } });
  rig.agent.on({ role: 'implement', unit: '4.2', attempt: 2 }, { write: { 'src/4.2/fix.txt': 'fixed\n' } });
  rig.agent.on({ role: 'implement', unit: '4.3', attempt: 2 }, { write: { 'src/4.3/fix.txt': 'fixed\n' } });
  rig.agent.on({ role: 'review', times: 1 }, { verdicts: { '4.3 | 1': 'NOT_MET | src/4.3/task-1.txt:1 rounds down' } });

  expect(await rig.run('4', '--check', './check.sh', '--allow-red')).toExit(0);

  const review = 'review 4.1,4.2,4.3';
  expect(rig.agent.trace(3)).toEqual(['implement 4.2', review, 'implement 4.3', review]);
  expect(rig.agent.calls[5].prompt).toMatch(/4\.3.*rounds down/);
  expect(rig.statuses(4)).toEqual({ '4.1': ['x'], '4.2': ['x'], '4.3': ['x'] });
});

test('results add up over attempts, the latest word wins, and a task left out is a failure', async () => {
  const rig = new Rig({ phases: { 4: [{ id: '4.1', tasks: [{}, {}, {}] }] } });
  rig.agent.on({ role: 'implement', attempt: 1 }, { claim: { completed: [1, 7], blocked: { 2: 'No key' } } });
  rig.agent.on({ role: 'implement', attempt: 2 }, { claim: { completed: [2, 3] }, write: { 'src/4.1/more.txt': '3' } });

  expect(await rig.run('4')).toExit(0);

  expect(rig.agent.find({ role: 'implement' })).toHaveLength(2);
  expect(rig.statuses(4)).toEqual({ '4.1': ['x', 'x', 'x'] });
});

test('used-up attempts leave the work in place; a rerun verifies first, and has a fresh counter', async () => {
  const rig = new Rig({
    phases: {
      4: [
        { id: '4.1', checks: [NEEDS_FIX] },
        { id: '4.2', depends: null },
      ],
    },
  });

  const first = await rig.run('4');

  expect(first).toExit(1);
  expect(rig.agent.calls.map((call) => `${call.role} ${call.attempt}`)).toEqual([1, 2, 3].map((n) => `implement ${n}`));
  expect(rig.statuses(4)).toEqual({ '4.1': ['—'], '4.2': ['—'] });
  expect(rig.exists('src/4.1/task-1.txt')).toBe(true);

  const second = await rig.follow(first, /^phase-run 4/);

  expect(second).toExit(1);
  expect(rig.agent.trace(3)).toEqual(['implement 4.1', 'implement 4.1']);

  rig.write({ 'src/4.1/fix.txt': 'mended by the user\n' });
  expect(await rig.follow(second, /^phase-run 4/)).toExit(0);

  expect(rig.agent.trace(5)).toEqual(['review 4.1', 'implement 4.2', 'review 4.2']);
  expect(rig.statuses(4)).toEqual({ '4.1': ['x'], '4.2': ['x'] });
});

test('--max-attempts 0 beats the config, and goes on until the work passes', async () => {
  const rig = new Rig({ phases: { 4: [{ id: '4.1', checks: [NEEDS_FIX] }] }, config: 'max_attempts: 1\n' });
  rig.agent.on({ role: 'implement', attempt: 5 }, { write: { 'src/4.1/fix.txt': 'at last\n' } });

  expect(await rig.run('4', '--max-attempts', '0')).toExit(0);

  expect(rig.agent.find({ role: 'implement' })).toHaveLength(5);
  expect(rig.runLog(4).findLast((line) => line.gate === 'verify')).toMatchObject({
    result: 'pass',
    attempt: 5,
    max: 0,
  });
});
