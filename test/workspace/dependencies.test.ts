import { expect, test } from 'vitest';
import { AGENT, Rig } from '../support/rig.ts';
import { built, TREE } from '../workflows/worktree/finish-support.ts';

const FILES = { '.gitignore': 'installed\n', 'package.json': '{}\n', 'package-lock.json': 'old\n' };
const NPM = 'cp package-lock.json installed';

test('after a park, a failed install pauses, a killed one is repeated, and the tree stays clean', async () => {
  const tasks = '- [ ] T-1 Change a dependency\n- [ ] T-2 Add a till\n';
  const rig = new Rig({ files: { ...FILES, installed: 'old\n', 'tasks.md': tasks } });
  rig.program(
    AGENT,
    `cat >/dev/null; echo $PHASE_RUN_UNITS >> ${rig.dir}/calls; echo work > $PHASE_RUN_UNITS.txt
    [ $PHASE_RUN_UNITS = T-1 ] && echo new > package-lock.json && ${NPM}
    [ $PHASE_RUN_ROLE = review ] && printf 'VERIFY RESULT:\\nCRITERIA:\\n- T-2 | 1 | MET | T-2.txt:1\\n- T-2 | task 1 | MET | T-2.txt:1\\n' && exit
    printf 'SPRINT RESULT:\\nCOMPLETED: 1\\n'`,
  );
  const work = () => rig.sh(`work-phase --agent-command ${AGENT} --check 'grep -q old installed' --max-attempts 1`);

  rig.program('npm', 'echo rewritten > package-lock.json; touch stray; echo registry down; exit 7');
  const paused = await work();
  expect(paused).toExit(3);
  expect(paused.output).toMatch(/npm install --no-save failed \(exit code 7\).*registry down/s);
  expect(rig.git('status', '--porcelain')).toBe('');
  expect(rig.git('show', `${/refs\/phase-run\/saved\/\w+/.exec(paused.output)}:package-lock.json`)).toBe('rewritten');

  rig.program('npm', 'sleep 600');
  const killed = rig.spawn(['work-phase', '--agent-command', AGENT]);
  await killed.waitFor(/Installing/);
  await killed.kill('SIGKILL');
  expect(rig.read('../calls')).toBe('T-1\n');

  rig.program('npm', NPM);
  const resumed = await work();
  expect(resumed).toExit(1);
  expect(rig.read('tasks.md'), resumed.output).toContain('[x] T-2');
});

test('undo says what to run, and the next run installs', async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] }, files: FILES, config: 'check: "true"\n' });
  rig.program('npm', NPM);
  rig.program(AGENT, `cat >/dev/null; echo new > package-lock.json; printf 'SPRINT RESULT:\\nCOMPLETED: 1\\n'`);
  expect(await rig.run('4', '--no-review')).toExit(0);

  expect((await rig.cli('undo')).output).toContain(`cd ${rig.root} && npm install --no-save`);
  expect(rig.exists('installed')).toBe(false);
  await rig.run('4', '--no-review');
  expect(rig.read('installed')).toBe('old\n');
});

test('finish installs before it checks a merged tree, and says what to run in the main checkout', async () => {
  const { rig, write } = built({ files: FILES });
  write({ 'package.json': '{"name":"app"}\n' });
  rig.write({ 'package-lock.json': 'new\n' });
  rig.commit('Meanwhile');

  rig.program('npm', 'exit 7');
  const blocked = await rig.cli('finish', '4', '--check', 'grep -q new installed');
  expect(blocked).toExit(1);
  expect(blocked.stdout).toContain('BLOCKED: the dependencies could not be installed');

  rig.program('npm', `${NPM}; echo rewritten > package-lock.json`);
  const merged = await rig.follow(blocked);
  expect(merged).toExit(0);
  expect(merged.stdout).toContain(`cd ${rig.root} && npm install --no-save`);
  expect([rig.read('package-lock.json'), rig.read(`${TREE}/installed`), rig.exists('installed')]).toEqual([
    'new\n',
    'new\n',
    false,
  ]);
});
