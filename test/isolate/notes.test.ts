import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Rig } from '../support/rig.ts';

const said = (notes, decision) => ({
  answer: `SPRINT RESULT:\nCOMPLETED: 1\nBLOCKED: NONE\nMANUAL: NONE\nNOTES: ${notes}\nDECISIONS:\n- ${decision}`,
});

test('an isolated agent gets the notes of its dependencies whole, the longest in a file outside the checkout', async () => {
  const rig = new Rig({ phases: { 4: ['4.1', '4.2', { id: '4.3', depends: 'Sprint 4.1, Sprint 4.2' }] } });
  const [short, long] = [100, 2000].map((times) => `${'Amounts are cents. '.repeat(times)}The end.`);
  let file = { path: '', text: '' };
  rig.agent.on({ role: 'implement', unit: '4.1' }, said(short, 'Round half up'));
  rig.agent.on({ role: 'implement', unit: '4.2' }, said(long, 'Dates are UTC'));
  rig.agent.on({ role: 'implement', unit: '4.3' }, ({ prompt }) => {
    const path = /The notes from 4\.2, .* in (\S+)/.exec(prompt)[1];
    file = { path, text: readFileSync(path, 'utf8') };
  });

  expect(await rig.run('4', '--isolate', '--no-review')).toExit(0);

  expect(rig.agent.find({ unit: '4.3' })[0].prompt).toContain(`4.1: ${short}\nDecided: Round half up`);
  expect(file.text).toBe(`4.2: ${long}\nDecided: Dates are UTC\n`);
  expect(file.path).not.toContain(rig.path('.'));
});
