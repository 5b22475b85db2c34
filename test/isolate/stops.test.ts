import { rmSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { fakeClaude } from '../support/fake-claude.ts';
import { planPath, Rig, sprintResult, until } from '../support/rig.ts';

const FLAGS = ['--isolate', '--no-review', '--check', 'true'];
/** The commit in the workspace has a detached HEAD, so only the one that lands is refused. */
const REFUSING = { '.git/hooks/prepare-commit-msg': '#!/bin/sh\n! git symbolic-ref -q HEAD\n' };
const counted = (rig: Rig, type: string) => rig.journal().filter((entry) => entry.type === type).length;

test('calls that overlap never get more than the cost budget, and the next run repeats none', async () => {
  const rig = new Rig({ phases: { 4: ['4.1', '4.2', '4.3'] } });
  fakeClaude(rig, 0.25);
  // 4.1 holds its share while 4.2, which has spent the other, asks for its review.
  rig.agent.on({ role: 'implement', unit: '4.2' }, { wait: () => until(() => rig.agent.calls.length > 1) });
  rig.agent.on(
    { role: 'implement', unit: '4.1' },
    { wait: () => until(() => counted(rig, 'check.finished') > 1).then(() => setTimeout(500)) },
  );

  const paused = await rig.cli('4', '--isolate', '--parallel', '2', '--max-cost', '0.5', '--check', 'true');

  expect(paused).toExit(3);
  expect(rig.read('../claude-args').match(/(?<=--max-budget-usd )\S+/g)).toEqual(['0.250000', '0.250000']);
  expect(paused.output.match(/budget of .* used/g)).toEqual(['budget of $0.50 is reached ($0.50 used']);
  expect(rig.git('status', '--short')).toBe('');

  expect(await rig.follow(paused, /^phase-run 4/, '--max-cost', '5')).toExit(0);
  expect(rig.agent.trace(2).sort()).toEqual(['implement 4.3', 'review 4.1', 'review 4.2', 'review 4.3']);
  expect(rig.statuses(4)).toEqual({ 4.1: ['x'], 4.2: ['x'], 4.3: ['x'] });
});

test('at a token budget, work that needs no further call lands, and the total is reported', async () => {
  const rig = new Rig({ phases: { 4: ['4.1', '4.2', '4.3'] } });
  fakeClaude(rig, 0.25);
  rig.agent.on({ unit: '4.1' }, { wait: () => until(() => rig.agent.calls.length > 1) });
  rig.agent.on({ unit: '4.2' }, { wait: () => until(() => counted(rig, 'wave.closed') > 0) });

  const paused = await rig.cli('4', ...FLAGS, '--parallel', '2', '--max-tokens', '1000', '--json');

  expect(paused).toExit(3);
  expect(JSON.parse(paused.stdout)).toMatchObject({
    ending: { kind: 'budget', spent: 2000 },
    open: [],
    otherEndings: [],
  });
  expect(['4.1', '4.2', '4.3'].map((id) => rig.exists(`src/${id}`))).toEqual([true, true, false]);
});

test('every sprint that stops is reported, also after it has landed', async () => {
  const rig = new Rig({ phases: { 4: ['4.1', '4.2'] } });
  rig.agent.on({ role: 'implement' }, ({ units }) => ({
    answer: sprintResult({ blocked: { 1: `Who owns ${units}?` } }),
  }));

  const paused = await rig.run('4', ...FLAGS);

  expect(paused).toExit(3);
  const ending = paused.output.slice(paused.output.indexOf('! Paused'));
  for (const once of ['Who owns 4.1?', 'Who owns 4.2?', 'Choices']) expect(ending.split(once)).toHaveLength(2);
});

test("abandon takes a paused landing out of the checkout and parks it, but never over the user's edit", async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] } });
  rig.agent.on({ role: 'implement' }, { work: false, write: { 'src/4.1/a.txt': 'a\n' } });
  rig.write(REFUSING);
  const paused = await rig.run('4', ...FLAGS, '--commit');
  expect(paused).toExit(3);
  rig.write({ 'src/4.1/a.txt': 'mine\n', 'draft.txt': 'mine\n' });

  const refused = await rig.cli('abandon');
  expect(refused).toExit(2);
  expect(refused.output).toContain('edited, in src/4.1/a.txt. Nothing was changed.');
  expect([rig.read('src/4.1/a.txt'), rig.statuses(4)]).toEqual(['mine\n', { 4.1: ['x'] }]);

  rig.write({ 'src/4.1/a.txt': 'a\n' });
  // With nothing in its way, the landing is still not finished.
  rmSync(rig.path('.git/hooks/prepare-commit-msg'));
  expect(await rig.cli('abandon')).toExit(0);
  expect([rig.git('status', '--short'), rig.git('log', '--format=%s')]).toEqual(['?? draft.txt', 'Start']);
  expect(rig.git('show', 'phase-run/parked/4.1:src/4.1/a.txt')).toBe('a');
  expect(paused.output).toContain('phase-run abandon');
});

test("abandon --keep opens a paused landing's task again, and leaves its files and the user's edits", async () => {
  const list = '- [ ] T-001 One — [details](tasks/T-001.md)\n\n## Notes\n\nNone.\n';
  const rig = new Rig({ files: { 'tasks.md': list, 'tasks/T-001.md': '# T-001\n\nBuild it.\n' } });
  rig.agent.on({ role: 'implement' }, { write: { 'a.txt': 'a\n' }, work: false });
  rig.write(REFUSING);
  expect(await rig.run('work', '--isolate', '--check', 'true')).toExit(3);
  expect(rig.exists('tasks/T-001.md')).toBe(false);
  rig.write({ 'a.txt': 'mine\n' });
  rig.edit('tasks.md', 'None.', 'Mine.');

  expect(await rig.cli('abandon', '--keep')).toExit(0);

  expect([rig.read('tasks.md'), rig.read('a.txt')]).toEqual([list.replace('None.', 'Mine.'), 'mine\n']);
  expect(rig.git('status', '--short')).toBe(' M tasks.md\n?? a.txt');
});

test('undo prints no command for a landing that changed no file', async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] }, files: { '.gitignore': 'docs\n' } });
  const plan = rig.read(planPath(4));
  rig.agent.on({ role: 'implement' }, { work: false });
  expect(await rig.run('4', '--isolate', '--commit', '--check', 'true')).toExit(0);

  const undone = await rig.cli('undo');

  expect(undone).toExit(0);
  expect(undone.output).toContain('there is nothing to get back');
  expect(undone.output).not.toContain('git -C');
  expect(rig.plan(4)).toBe(plan);
});
