import { expect, test } from 'vitest';
import { planPath, Rig } from '../../support/rig.ts';

const prompts = (rig, role) =>
  rig.agent.calls.filter(({ request }) => request.role === role).map(({ prompt }) => prompt);
const verdicts = (rig) => rig.journal().flatMap(({ type, result }) => (type === 'gate.finished' ? result.status : []));

async function sendBack(terminal, note) {
  await terminal.choose(/Send it back/);
  await terminal.waitFor(/What should change/);
  terminal.press(note, 'Enter');
  await terminal.waitFor(new RegExp(`${note}[^]*◆.*what now`));
}

test.each([[[]], [['--isolate', '--commit']]])(
  'a sprint is sent back with a note, and then accepted: %j',
  async (flags) => {
    const rig = new Rig({ phases: { 4: ['4.1'] }, config: 'check: "true"\nmax_attempts: 1\n' });
    expect((await rig.run('4', '--require-approval')).output).toContain('needs a terminal');
    const terminal = rig.terminal('4', '--require-approval', ...flags);
    await sendBack(terminal, 'use hearts');
    expect(rig.statuses(4)).toEqual({ 4.1: ['—'] });
    const screen = await terminal.choose(/Accept it/);

    expect(await terminal.ended()).toExit(0);
    expect(screen).toMatch(/Diff\n.*src\/4\.1/);
    expect(screen).not.toContain('Park it');
    for (const role of ['implement', 'review'])
      expect(prompts(rig, role).map((prompt) => prompt.includes('use hearts'))).toEqual([false, true]);
    expect(rig.statuses(4)).toEqual({ 4.1: ['x'] });
  },
);

test('a task that has used its attempts can be sent back, and is asked about again', async () => {
  const files = { 'tasks.md': '# Tasks\n\n- [ ] Add the stars\n' };
  const rig = new Rig({ files, config: 'check: test ! -e bad\nmax_attempts: 1\ncheck_retries: 0\n' });
  rig.agent.on({ role: 'implement' }, { write: { bad: 'x' } });
  const terminal = rig.terminal('work', '--require-approval');
  await sendBack(terminal, 'use hearts');
  await terminal.choose(/Accept it, and commit/);

  expect(await terminal.ended()).toExit(0);
  expect(prompts(rig, 'implement').map((prompt) => prompt.includes('use hearts'))).toEqual([false, true]);
});

test.each(['implement', 'review', 'commit'])(
  'an isolated sprint follows an edit made during its %s step',
  async (step) => {
    const rig = new Rig({ phases: { 4: ['4.1'] }, config: 'check: "true"\nmax_attempts: 1\nisolate: true\n' });
    const task = /\| 1 \| ([^|]+) \|/.exec(rig.plan(4))[1];
    const edited = rig.plan(4).replace(task, 'Draw hearts');
    const edit = () => rig.write({ [planPath(4)]: edited });
    if (step === 'commit') {
      rig.write({ '../edited.md': edited });
      const copy = `cp ${rig.path('../edited.md')} ${rig.path(planPath(4))}`;
      rig.write({ '.git/hooks/pre-commit': `#!/bin/sh\ngrep -q hearts ${rig.path(planPath(4))} || ${copy}\n` });
    } else {
      const objection = step === 'review' && { verdicts: { '4.1 | 1': 'NOT_MET | README.md:1 wrong' } };
      rig.agent.on({ role: step, attempt: 1 }, { wait: edit, ...objection });
    }

    const outcome = await rig.run('4', '--commit');

    expect(outcome).toExit(0);
    expect(outcome.output).toContain('You changed the text of 4.1');
    expect(prompts(rig, 'implement')).toEqual([expect.anything(), expect.stringMatching(/I changed the text/)]);
    for (const role of ['implement', 'review']) expect(prompts(rig, role).at(-1)).toContain('Draw hearts');
    expect(verdicts(rig).filter((status) => status === 'FAIL')).toHaveLength(step === 'review' ? 1 : 0);
    expect(rig.plan(4)).toBe(edited.replace('| — |', '| x |'));
    expect(rig.git('ls-tree', '-r', '--name-only', 'HEAD')).toContain('src/4.1/');
  },
);

test("an agent that keeps editing the checkout's plan lands nothing", async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] }, config: 'check: "true"\nisolate: true\n' });
  rig.agent.on({ role: 'implement' }, { wait: () => rig.edit(planPath(4), 'The goal of', 'The goal of, again,') });

  expect(await rig.run('4')).toExit(3);
  expect([prompts(rig, 'implement').length, rig.exists('src')]).toEqual([6, false]);
});

test('in place the edit is put back, and the message points to `note`', async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] }, config: 'check: "true"\n' });
  rig.agent.on({ role: 'implement', attempt: 1 }, { wait: () => rig.edit(planPath(4), 'The goal of', 'Hearts for') });

  expect((await rig.run('4')).output).toContain('phase-run note 4.1');
  expect(rig.plan(4)).not.toContain('Hearts');
});
