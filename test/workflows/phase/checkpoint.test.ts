import { expect, test } from 'vitest';
import { Rig } from '../../support/rig.ts';

test('the checkpoint lists what an earlier run left unverified', async () => {
  const rig = new Rig({ phases: { 4: ['4.1', '4.2'] } });
  rig.agent.on({ role: 'review', unit: '4.1' }, { verdicts: { '4.1 | 1': 'UNVERIFIED | a look at the printout' } });
  expect(await rig.run('4.1')).toExit(0);

  const last = await rig.run('4');

  expect(last).toExit(0);
  expect(last.output).toContain('a look at the printout');
});
