// A feature whose documents or branch change between two runs.
import { expect, test } from 'vitest';
import { FEATURE_FOLDER } from '../../support/feature.ts';
import { evalResult, FeatureRig } from './support.ts';

const [PLAN, CONTRACT] = ['plan', 'contract'].map((name) => `${FEATURE_FOLDER}/${name}.md`);

async function stopAt(rig, match) {
  await (await rig.heldAt(match, 'feature', 'F03', '--no-pr')).kill('SIGTERM');
}

function commitOnly(rig, path) {
  rig.git('add', path);
  rig.git('commit', '-qm', 'By hand', path);
}

function insertGroup(rig) {
  rig.edit(PLAN, '### Phase 2: Endpoint', '### Phase 2: Virus scan\n\n**9. Scan** - Scan it.\n\n### Phase 3: Endpoint');
  commitOnly(rig, PLAN);
}

const built = (rig) => rig.subjects().filter((subject) => subject.startsWith('feat('));

test.each([
  ['after a success', async (rig) => expect(await rig.feature()).toExit(0)],
  ['during the evaluation', (rig) => stopAt(rig, { role: 'evaluate' })],
])('a group that is inserted %s is built, and no other is again', async (_, before) => {
  const rig = new FeatureRig();
  await before(rig);
  insertGroup(rig);
  const calls = rig.agent.calls.length;
  rig.agent.on({ role: 'implement' }, { write: { 'scan.txt': 'x\n' } });

  expect(await rig.feature()).toExit(0);

  expect(rig.roles(calls)).toEqual(['implement', 'evaluate']);
  expect(built(rig)).toEqual(['Storage', 'Endpoint', 'Virus scan'].map((title) => `feat(F03): ${title}`));
});

test('--only-phases with nothing to build leaves a finished feature done', async () => {
  const rig = new FeatureRig();
  expect(await rig.feature()).toExit(0);
  const done = rig.progress();

  expect(await rig.feature('--only-phases', '1')).toExit(0);

  expect(rig.progress()).toEqual({ ...done, status: 'done' });
});

test("a user's commit in the middle of the loop does not undo a fix", async () => {
  const rig = new FeatureRig();
  rig.evaluations(evalResult('FAIL'), evalResult());
  await stopAt(rig, { role: 'evaluate', attempt: 2 });
  rig.write({ 'NOTES.md': 'mine\n' });
  commitOnly(rig, 'NOTES.md');

  expect(await rig.feature()).toExit(0);

  expect(rig.git('show', 'HEAD:fix.txt')).toBe('1');
  expect(rig.agent.find({ role: 'fix' })).toHaveLength(1);
});

test('a contract that is edited in the middle of the loop must be committed, and the cycles count on', async () => {
  const rig = new FeatureRig();
  rig.evaluations(evalResult('FAIL'), evalResult('PASS', 'FAIL'), evalResult());
  await stopAt(rig, { role: 'evaluate', attempt: 2 });
  rig.edit(CONTRACT, 'A writable data folder', 'Any folder');

  const refused = await rig.feature();
  expect(refused).toExit(2);
  expect(refused.output).toContain(`Uncommitted: ${CONTRACT}`);
  commitOnly(rig, CONTRACT);
  const from = rig.journal().length;
  expect(await rig.feature()).toExit(0);

  const cycles = rig
    .journal()
    .slice(from)
    .flatMap(({ type, cycle }) => (type === 'feature.cycle' ? `${cycle.kind} ${cycle.cycle}` : []));
  expect(cycles).toEqual(['evaluation 1', 'fix 2', 'evaluation 2']);
});
