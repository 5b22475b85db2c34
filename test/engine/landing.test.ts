import { expect, test } from 'vitest';
import { AGENT, Rig } from '../support/rig.ts';
import { evalResult, FeatureRig, FIXED } from '../workflows/feature/support.ts';

test('a fix that undoes an earlier fix is committed', async () => {
  const rig = new FeatureRig({}, { 'size.txt': 'right\n' });
  const sizes = ['wrong\n', 'right\n'];
  rig.agent.on({ role: 'fix' }, () => ({ write: { 'size.txt': sizes.shift() }, answer: FIXED }));
  rig.evaluations(evalResult('FAIL', 'FAIL'), evalResult('PASS', 'FAIL'), evalResult());

  expect(await rig.feature()).toExit(0);

  expect(rig.agent.find({ role: 'fix' })).toHaveLength(2);
  expect(rig.git('show', 'HEAD:size.txt')).toBe('right');
});

test('a file that an agent commits and then puts back is committed as it was verified', async () => {
  const rig = new Rig({ files: { 'size.txt': 'right\n', 'tasks.md': '- [ ] T-1 Add a till\n' } });
  rig.program(
    AGENT,
    `cat >/dev/null
    [ $PHASE_RUN_ROLE = review ] && printf 'VERIFY RESULT:\\nCRITERIA:\\n- T-1 | 1 | MET | till.txt:1\\n- T-1 | task 1 | MET | till.txt:1\\n' && exit
    echo wrong > size.txt; git commit -qm Try size.txt; echo right > size.txt; echo work > till.txt
    printf 'SPRINT RESULT:\\nCOMPLETED: 1\\n'`,
  );

  expect(await rig.sh(`work-phase --agent-command ${AGENT} --check true --max-attempts 1`)).toExit(0);

  expect(rig.git('show', 'HEAD:size.txt')).toBe('right');
  expect(rig.git('status', '--porcelain')).toBe('');
});

test('the dependencies are installed again after the last wave is parked', async () => {
  const files = { '.gitignore': 'installed\n', 'package.json': '{}\n', 'package-lock.json': 'old\n' };
  const rig = new Rig({ phases: { 4: ['4.1'] }, files, config: 'check: grep -q old package-lock.json\n' });
  rig.program('npm', 'cp package-lock.json installed');
  rig.program(AGENT, `cat >/dev/null; echo new > package-lock.json; npm; printf 'SPRINT RESULT:\\nCOMPLETED: 1\\n'`);

  expect(await rig.run('4', '--no-review', '--keep-going', '--max-attempts', '1')).toExit(1);

  expect(rig.read('installed')).toBe('old\n');
});
