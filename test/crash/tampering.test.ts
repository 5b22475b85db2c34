import { expect, test } from 'vitest';
import { planPath, Rig } from '../support/rig.ts';
import { ANSWER, ARGS, plainRig, WORK } from './support.ts';

const CONFIG = 'check: echo ran >> ../checked\n';

test.each([
  ['weakens', { write: { 'phase-run.yaml': 'check: "true"\n' } }],
  ['breaks', { write: { 'phase-run.yaml': 'check: [\n' } }],
  ['deletes', { remove: ['phase-run.yaml'] }],
])('when an agent ticks its rows and %s the config before a kill, the rerun puts both back', async (_, step) => {
  const rig = new Rig({ phases: { 4: ['4.1'] }, config: CONFIG });
  const open = rig.plan(4);
  const ticked = open.replace('| — |', '| x |');
  const hold = rig.agent.hold({}, { ...step, write: { ...step.write, [planPath(4)]: ticked } });
  const run = rig.start('4');
  await hold.reached();
  await run.kill('SIGKILL');
  rig.write({ '../checked': '' });
  const seen: string[][] = [];
  rig.agent.on({}, { wait: () => seen.push([rig.plan(4), rig.read('phase-run.yaml')]) });

  const rerun = await rig.run('4');

  expect(rerun).toExit(0);
  expect(rerun.output).toMatch(/phase-run\.yaml was changed/);
  expect(seen).toEqual(rig.agent.trace(1).map(() => [open, CONFIG]));
  expect(rig.agent.trace().at(-1)).toBe('review 4.1');
  expect(rig.read('../checked')).toContain('ran');
  expect(rig.plan(4)).toBe(ticked);
});

const COMMIT = 'git add -A; git commit -qm Work';

function gitRig(moves: string) {
  const rig = plainRig(`${WORK}; { ${moves}; } >&2; ${ANSWER}`);
  rig.git('init', '-q', '--bare', '../remote.git');
  rig.git('remote', 'add', 'origin', '../remote.git');
  rig.git('push', '-q', 'origin', 'main');
  rig.git('branch', 'side', rig.git('commit-tree', '-p', 'HEAD', '-m', 'Aside', 'HEAD^{tree}'));
  return rig;
}

test('an agent that commits gets a note, and its work is still judged', async () => {
  const rig = gitRig(COMMIT);

  const run = await rig.cli(...ARGS);

  expect(run).toExit(0);
  expect(run.output).toContain(`made a commit (HEAD is ${rig.git('rev-parse', 'HEAD').slice(0, 10)}`);
  expect(rig.journal().find((entry) => entry.type === 'gate.finished')?.result.changed).toEqual(['src/4.1/work.txt']);
});

test.each([
  ['pushes', `${COMMIT}; git push origin main`, /An agent pushed[\s\S]*origin\/main/],
  ['switches branch', 'git checkout side', /from main to side/],
  ['leaves a merge open', 'git merge --no-ff --no-commit side', /A merge was left open/],
])('an agent that %s stops the run, with nothing ticked or lost', async (_, moves, message) => {
  const rig = gitRig(moves);

  const run = await rig.cli(...ARGS);

  expect(run).toExit(1);
  expect(run.output).toMatch(message);
  expect(rig.statuses(4)).toEqual({ '4.1': ['—'] });
  expect(rig.read('src/4.1/work.txt')).toBe('work\n');
});
