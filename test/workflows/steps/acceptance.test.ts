import { expect, test } from 'vitest';
import { Rig } from '../../support/rig.ts';

const PATH = 'docs/plans/search.md';
const DONE = '# Plan: Search\n\n## Steps\n1. [x] Add the table. Verify: it exists.\n\n';
const CRITERIA = '## Acceptance Criteria\n- [ ] A note is found.\n';
const project = (plan, config = 'check: test ! -e red\n') => new Rig({ files: { [PATH]: plan }, config });

test.each([
  '## Acceptance Criteria\nA note is found.\n',
  '## Success Criteria\n| What |\n|---|\n| A note is found. |\n',
  '### Acceptance Criteria\n- [ ] A note is found.\n',
])('the criteria in %j are judged', async (criteria) => {
  const rig = project(DONE + criteria);
  rig.agent.on({ times: 1 }, { verdicts: { 'acceptance | 1': 'NOT_MET | README.md:1 nothing is' } });
  expect(await rig.run('steps', PATH)).toExit(1);
  expect(rig.read(PATH)).toMatch(/status: in-progress[\s\S]*NOT_MET: A note is found/);
  expect(await rig.run('steps', PATH)).toExit(0);
  expect(rig.read(PATH)).toContain('status: completed');
});

test.each(['## Acceptance Criteria\nTBD\n', '## Backend\n2. Add the route. Verify: it answers.\n'])(
  'a plan with %j is refused, and never completed',
  async (rest) => {
    const rig = project(DONE + rest);
    const outcome = await rig.run('steps', PATH);
    expect(outcome).toExit(2);
    expect(outcome.stderr).toMatch(/search\.md:[67]/);
    expect(rig.read(PATH)).toBe(DONE + rest);
  },
);

test('a flag that the reviewer raises itself keeps the plan from being completed, until it is waived', async () => {
  const rig = project(DONE + CRITERIA);
  rig.agent.on({ role: 'review' }, { flags: ['NEW | acceptance | README.md:1 special-cases its test'] });
  const outcome = await rig.run('steps', PATH);
  expect(outcome).toExit(1);
  expect(outcome.output).toContain('special-cases its test');
  const [, id] = /status: in-progress[\s\S]*Flagged: .*its test \((\S+)\)/.exec(rig.read(PATH));
  rig.write({ 'phase-run.yaml': `${rig.read('phase-run.yaml')}waive: [${id}]\n` });
  expect(await rig.run('steps', PATH)).toExit(0);
});

test('an acceptance with no check to run is PARTIAL', async () => {
  const rig = project(DONE + CRITERIA, '');
  expect(await rig.run('steps', PATH)).toExit(0);
  const results = rig.journal().flatMap(({ result }) => (result?.gate ? result : []));
  expect(results).toMatchObject([{ status: 'PARTIAL', findings: [{ kind: 'no-checks' }] }]);
});

test('cut and deferred steps are not built, and do not stand in for a baseline', async () => {
  const steps =
    '## Steps\n1. [CUT] Drop it.\n2. Add it. Verify: it exists.\n### Phase: Later\n3. [DEFERRED] Tune it.\n';
  const rig = project(steps);
  rig.write({ red: '' });
  expect((await rig.run('steps', PATH)).output).toContain('--allow-red');
  expect(rig.agent.calls).toEqual([]);
  await rig.sh('rm red');
  expect(await rig.run('steps', PATH)).toExit(0);
  expect(rig.agent.find({ role: 'implement' })).toMatchObject([{ request: { units: [{ tasks: [{ n: 2 }] }] } }]);
  expect(rig.read(PATH)).toContain(`status: completed\n---\n${steps.replace('2. ', '2. [x] ')}`);
});
