import { expect, test } from 'vitest';
import { faultEnv } from '../support/kill.ts';
import { AGENT, Rig } from '../support/rig.ts';

const CHECK = ['--check', 'test ! -f bad.txt', '--no-review', '--max-attempts', '1'];
const STEPS = '# Add search\n\n## Steps\n\n1. Write `src/index.js`\n';

/** Runs the command, and kills it right after the first journal entry of this type. */
async function killedAfter(type: string, make: () => Rig, args: string[]) {
  const unbroken = make();
  expect(await unbroken.run(...args)).toExit(0);
  const afterLine = unbroken.journal().findIndex((entry) => entry.type === type) + 1;
  const rig = make();
  const fault = Object.entries(faultEnv({ afterLine })).map((pair) => pair.join('='));
  await rig.spawn(['env', ...fault, 'phase-run', ...args, '--agent-command', AGENT]).ended();
  expect(rig.journal().at(-1).type).toBe(type);
  return rig;
}

const project = () => new Rig({ phases: { 4: ['4.1'] }, files: { 'docs/plans/search.md': STEPS } });

test.each([
  ['a phase', ['4'], ['4']],
  ['verify --sync', ['4'], ['verify', '4.1', '--sync']],
  ['a step plan', ['steps', 'docs/plans/search.md'], ['steps', 'docs/plans/search.md']],
])('%s that resumes just before its ticks judges work that has changed since', async (_, first, second) => {
  const rig = await killedAfter('sync.started', project, [...first, ...CHECK]);
  rig.write({ 'bad.txt': 'bad' });

  const resumed = await rig.run(...second, ...CHECK);

  expect(resumed).toExit(1);
  expect(resumed.output).toContain('the gates run again: bad.txt');
  expect(rig.git('diff', '--name-only', '--', 'docs')).toBe('');
});

test('ticks that were written before the kill stand, whatever has changed since', async () => {
  const rig = await killedAfter('sync.finished', project, ['4', ...CHECK]);
  rig.write({ 'bad.txt': 'bad' });

  expect(await rig.run('4', ...CHECK)).toExit(0);
  expect(rig.statuses(4)).toEqual({ '4.1': ['x'] });
});

test('a queued task that changes while it waits for approval is judged again before it is committed', async () => {
  const rig = new Rig({ files: { 'tasks.md': '- [ ] T-1 Build it\n' } });
  const terminal = rig.terminal('work', '--no-review', '--check', 'test ! -f bad.txt', '--require-approval');
  await terminal.waitFor(/accept/i);
  rig.write({ 'bad.txt': 'bad' });
  await terminal.choose(/^accept/i);

  await terminal.waitFor(/the gates run again/);
  expect(rig.git('log', '--format=%s')).toBe('Start');
});

test('work that changes after every pass stops the run with nothing committed', async () => {
  const rig = new Rig({ files: { 'tasks.md': '- [ ] T-1 Build it\n' } });
  const terminal = rig.terminal('work', '--no-review', '--check', 'true', '--require-approval');
  for (const n of [1, 2, 3]) {
    // The question that follows a diff with the last file in it.
    await terminal.waitFor(n === 1 ? /Accept it/ : new RegExp(`b/late-${n - 1}[^]*Accept it`));
    rig.write({ [`late-${n}.txt`]: 'late' });
    await terminal.choose(/^accept/i);
  }

  expect((await terminal.ended()).output).toContain('The work keeps changing after it has passed');
  expect(rig.git('log', '--format=%s')).toBe('Start');
  expect(rig.read('tasks.md')).toBe('- [ ] T-1 Build it\n');
});
