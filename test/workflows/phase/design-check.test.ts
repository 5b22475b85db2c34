import { expect, test } from 'vitest';
import { Rig } from '../../support/rig.ts';

const DESIGN = { role: 'design-check' } as const;
const SCREEN = 'docs/design/screens/OrderList.html';
const block = (status, fields = '') => `DESIGN SYNC RESULT:\nSTATUS: ${status}\n${fields}\n`;
const published = () =>
  new Rig({
    phases: { 4: [{ id: '4.1', tasks: ['Serve the order list'] }] },
    files: { 'docs/design/DESIGN.md': '- **Design canvas:** the shop canvas\n', [SCREEN]: 'old' },
    config: 'check: "true"\n',
  });

test('a skipped check is one line, and --no-design-check makes no call', async () => {
  const [rig, without] = [published(), published()];
  rig.agent.on(DESIGN, { answer: block('skipped', 'NOTES: no tool reaches it') });

  const [run, other] = await Promise.all([rig.run('4'), without.run('4', '--no-design-check')]);

  expect(run).toExit(0);
  expect(run.output).toContain('Design check: skipped (no tool reaches it)');
  expect(rig.agent.trace()).toEqual(['design-check 4.1', 'implement 4.1', 'review 4.1']);
  expect(other).toExit(0);
  expect(without.agent.find(DESIGN)).toEqual([]);
});

test('a moved screen stops every run until --yes, and synced files are committed with the wave', async () => {
  const rig = published();
  const fields = 'SCREENS_CHANGED: screens/OrderList.html\nSCREENS_ADDED: Refunds (new, small)';
  rig.agent.on(DESIGN, { answer: block('unchanged') });
  rig.agent.on({ ...DESIGN, times: 1 }, { write: { [SCREEN]: 'new' }, answer: block('synced', fields) });

  const first = await rig.run('4', '--commit');
  expect(first).toExit(3);
  for (const part of [SCREEN, '4.1 task 1', 'Refunds was added']) expect(first.output).toContain(part);
  const second = await rig.run('4', '--commit');
  expect(second).toExit(3);
  expect(second.output).toContain('Design check: unchanged');
  expect(rig.agent.find({ role: 'implement' })).toEqual([]);

  expect(await rig.run('4', '--commit', '--yes')).toExit(0);
  expect(rig.git('status', '--porcelain')).toBe('');
  expect(rig.git('show', `HEAD:${SCREEN}`)).toBe('new');
});

test('a question pauses the run, --note answers it, and tokens or unused screens never ask', async () => {
  const rig = published();
  rig.agent.on(DESIGN, ({ prompt }) => ({
    answer: prompt.includes('From the user: take theirs')
      ? block('synced', 'SCREENS_REMOVED: Legacy\nTOKENS_CHANGED: accent')
      : block('needs-user', 'NOTES: Whose accent wins?'),
  }));

  const asked = await rig.run('4');
  expect(asked).toExit(3);
  expect(asked.output).toContain('Whose accent wins?');
  const answered = await rig.run('4', '--note', 'take theirs');
  expect(answered).toExit(0);
  expect(answered.output).toContain('Tokens changed: accent');
});

test('on a terminal the typed answer goes to a second call', async () => {
  const rig = published();
  rig.agent.on(DESIGN, { answer: block('unchanged') });
  rig.agent.on({ ...DESIGN, times: 1 }, { answer: block('needs-user', 'NOTES: Whose accent wins?') });

  const terminal = rig.terminal('4');
  await terminal.waitFor(/Your answer/);
  terminal.press('mine', 'Enter');

  expect(await terminal.ended()).toExit(0);
  expect(rig.agent.find(DESIGN)[1].prompt).toContain('The user answered: mine');
});

test('a change outside docs/design stops the run, named', async () => {
  const rig = published();
  rig.agent.on(DESIGN, { write: { 'src/stray.ts': 'x' }, answer: block('unchanged') });

  const run = await rig.run('4');

  expect(run).toExit(1);
  expect(run.output).toContain('src/stray.ts');
  expect(rig.agent.trace()).toEqual(['design-check 4.1']);
});
