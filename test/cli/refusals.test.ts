import { expect, test } from 'vitest';
import { phaseFile, Rig } from '../support/rig.ts';

const STACK_TRACE = /^\s+at .*:\d+:\d+/m;

test.each([
  ['an unknown flag', ['4', '--stirct'], {}, /--stirct/],
  ['an unknown command', ['chekc'], {}, /chekc/],
  ['a missing phase', ['9'], {}, /Phase-9[\s\S]*\b4\b/i],
  ['an unknown sprint', ['4.7'], {}, /4\.7/],
  ['a range that runs backwards', ['4', '--from', '4.2', '--to', '4.1'], {}, /4\.2/],
  ['a count that is no number', ['4', '--max-attempts', 'many'], {}, /--max-attempts/],
  ['a duration that is none', ['4', '--timeout', 'soon'], {}, /--timeout/],
  ['an unknown choice', ['4', '--on-blocked', 'ignore'], {}, /defer/],
  ['a folder that is not there', ['-C', 'nowhere', '4'], {}, /nowhere/],
  ['an unknown config key', ['4'], { 'phase-run.yaml': 'max_atempts: 2\n' }, /max_atempts[\s\S]*max_attempts/],
  [
    'a config value of the wrong type',
    ['4'],
    { 'phase-run.yaml': '\nparallel: lots\n' },
    /phase-run\.yaml:2.*parallel/,
  ],
  ['a config that is not YAML', ['4'], { 'phase-run.yaml': 'check: [oops\n' }, /phase-run\.yaml:\d/],
  ['two files for one phase', ['4'], { 'docs/phases/Phase-04-Twin.md': phaseFile(4, ['4.1']) }, /Phase-04-Twin/],
  ['several app roots', ['4'], { 'api/package.json': '{}', 'web/package.json': '{}' }, /api[\s\S]*web/],
  ['a plan over 2 MB', ['5'], { 'docs/phases/Phase-5-Big.md': 'words '.repeat(400_000) }, /2 MB/],
])('%s exits 2, names the cause and changes nothing', async (_, args, files, cause) => {
  const rig = new Rig({ phases: { 4: ['4.1', '4.2'] }, files });

  const refused = await rig.run(...args);

  expect(refused).toExit(2);
  expect(refused.stderr).toMatch(cause);
  expect(refused.output).not.toMatch(STACK_TRACE);
  expect(rig.agent.calls).toEqual([]);
  expect(rig.git('status', '--porcelain')).toBe('');
});

test('with no agent to be found, a run exits 2 before any check and says how to give one', async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] }, config: 'check: touch ran\n' });

  const [none, absent, unknown] = await Promise.all([
    rig.cli('4'),
    rig.cli('4', '--agent', 'claude'),
    rig.cli('4', '--agent', 'nobody'),
  ]);

  for (const refused of [none, absent, unknown]) expect(refused).toExit(2);
  expect(none.stderr).toContain('--agent-command');
  expect(absent.stderr).toContain('claude');
  expect(unknown.stderr).toContain('nobody');
  expect(rig.exists('ran')).toBe(false);
});
