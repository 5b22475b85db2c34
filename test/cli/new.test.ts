import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { planInAnswer } from '../../src/agents/blocks/plan.ts';
import { fakeClaude } from '../support/fake-claude.ts';
import { phaseFile, planPath, Rig } from '../support/rig.ts';

const CLEAN = phaseFile(1, ['1.1', '1.2']);
const BROKEN = phaseFile(1, [{ id: '1.1', depends: 'Sprint 1.9' }]);
const VAGUE = phaseFile(1, [{ id: '1.1', criteria: [] }]);
const PLAN = { role: 'plan' } as const;
const writing = (text: string) => (call) => ({ write: { [call.request.path]: text }, answer: 'Drafted.' });

test('it drafts the next phase, shows its waves and a command that builds it, and builds nothing', async () => {
  const rig = new Rig({ phases: { 1: ['1.1'], 3: ['3.1'] }, files: { 'idea.md': 'Use semicolons.\n' } });
  rig.agent.on(PLAN, writing(phaseFile(4, ['4.1', '4.2']).replace(/^# .*/, '# Phase 4 — ../CSV export')));
  const drafted = await rig.run('new', 'export the ../invoices as CSV', '--from', 'idea.md', '--note', 'Be brief');

  expect(drafted).toExit(0);
  const path = 'docs/phases/Phase-4-CSV-Export.md';
  const unnamed = rig.path('docs/phases/Phase-4-Draft.md');
  expect(drafted.stdout).toContain(`Drafted phase 4 in ${path}`);
  expect(rig.git('status', '--short')).toBe(`?? ${path}`);
  expect(rig.agent.calls).toMatchObject([{ request: { role: 'plan', phase: 4, path: unnamed } }]);
  for (const part of [unnamed, 'Name the phase', 'invoices as CSV', 'Use semicolons.', 'Be brief', '# The phase file'])
    expect(rig.agent.calls[0].prompt).toContain(part);
  expect(drafted.stdout).toMatch(/Wave 1 \(in parallel\)[\s\S]*cost unknown/);
  expect(JSON.parse((await rig.follow(drafted, /phase-run 4/, '--dry-run', '--json')).stdout).waves).toEqual([
    ['4.1', '4.2'],
  ]);
});

test('errors and then warnings go back in the same conversation, about a file of any name', async () => {
  const rig = new Rig();
  fakeClaude(rig, 0.25);
  rig.agent.on(PLAN, ({ attempt }) => ({
    write: { [planPath(1)]: [BROKEN, VAGUE, CLEAN][attempt - 1] },
    answer: 'Done.',
  }));
  const drafted = await rig.cli('new', 'a thing', '--json');

  expect(drafted).toExit(0);
  expect(JSON.parse(drafted.stdout)).toMatchObject({
    status: 'done',
    path: rig.path(planPath(1)),
    rounds: 3,
    waves: [['1.1', '1.2']],
    warnings: [],
    usage: { calls: 3 },
  });
  const [, second, third] = rig.agent.calls.map(({ prompt }) => prompt);
  expect(second).toMatch(/^# Fix the draft[\s\S]*error: line \d+: .*1\.9/);
  expect(third).toContain('no acceptance criteria');
  expect(readFileSync(`${rig.dir}/claude-args`, 'utf8').match(/--resume/g)).toHaveLength(2);
});

test('after three rounds errors fail, warnings do not, and the same command goes on with the draft', async () => {
  const rig = new Rig();
  rig.agent.on(PLAN, writing(BROKEN));
  const failed = await rig.run('new', 'work');
  expect(failed).toExit(1);
  expect(failed.stdout).toMatch(/after 3 rounds[\s\S]*1\.9[\s\S]*phase-run check docs/);
  expect(rig.read('docs/phases/Phase-1-Draft.md')).toBe(BROKEN);
  expect(rig.agent.calls).toHaveLength(3);

  rig.agent.on(PLAN, writing(VAGUE));
  const again = await rig.follow(failed, /phase-run new/);
  expect(again).toExit(0);
  expect(again.stdout).toMatch(/no acceptance criteria[\s\S]*Drafted phase 1 .* with 1 warning/);
  expect(rig.plan(1)).toBe(VAGUE);
});

test.each([
  ['a draft in the answer', { answer: `Here it is:\n\`\`\`markdown\n${CLEAN}\`\`\`\nEnjoy.` }],
  ['a file and no word', { write: { [planPath(1)]: CLEAN }, answer: '' }],
])('it accepts %s', async (_, step) => {
  const rig = new Rig({ git: 'none' });
  rig.agent.on(PLAN, step);

  expect(await rig.run('new', 'work')).toExit(0);
  expect(rig.plan(1)).toBe(CLEAN);
  expect(rig.agent.calls).toHaveLength(1);
});

test.each([
  [`Sure.\n\n${CLEAN}`, CLEAN],
  [`\`\`\`md\n${CLEAN}\`\`\`sh\nls\n\`\`\`\n\`\`\`\nBye`, `${CLEAN}\`\`\`sh\nls\n\`\`\`\n`],
  ['I wrote:\n## Sprint 1.1\n- totals\n', null],
])('the plan in answer %#', (answer, plan) => {
  expect(planInAnswer(answer)).toBe(plan);
});

test('an echoed prompt is no draft, though the request holds sprints', async () => {
  const rig = new Rig({ files: { 'idea.md': CLEAN } });
  const failed = await rig.cli('new', '--from', 'idea.md', '--agent-command', 'cat');

  expect(failed).toExit(1);
  expect(failed.stdout).toContain('wrote no phase file');
  expect(rig.git('status', '--short')).toBe('');
});

test('other plans and the config are put back with a copy kept, and other changes are named', async () => {
  const rig = new Rig({ phases: { 1: ['1.1'], 2: ['2.1'] } });
  rig.edit(planPath(1), 'What phase', 'Not yet committed: what phase');
  const plans = [rig.plan(1), rig.plan(2)];
  const write = {
    [planPath(3)]: phaseFile(3, ['3.1']),
    [planPath(1)]: 'Mine',
    'phase-run.yaml': 'check: "true"',
    'README.md': 'Oops',
    'src/a.js': '',
  };
  rig.agent.on(PLAN, { write, remove: [planPath(2)], answer: 'Done.' });
  const { stdout } = await rig.run('new', 'work');

  expect([rig.plan(1), rig.plan(2)]).toEqual(plans);
  expect(rig.exists('phase-run.yaml')).toBe(false);
  expect(stdout).toContain('not put back: README.md, src/a.js.');
  await rig.sh(`${/cp .*Phase-1.*/.exec(stdout)[0]} && ${/git restore \S+ --/.exec(stdout)[0]} README.md`);
  expect([rig.plan(1), rig.read('README.md')]).toEqual(['Mine', '# A scratch project\n']);
});

test.each(['SIGINT', 'SIGKILL'] as const)('it holds the lock, and after %s nothing goes unreported', async (signal) => {
  const rig = new Rig();
  const held = rig.agent.hold(PLAN, { write: { [planPath(1)]: '# Half', 'stray.txt': '' }, answer: '' });
  const first = rig.start('new', 'work');
  await held.reached();
  const locked = await rig.run('new', 'more');
  expect(locked).toExit(2);
  expect(locked.stderr).not.toContain('--worktree');
  const stopped = await first.kill(signal);

  rig.agent.on(PLAN, writing(CLEAN));
  const again = await rig.run('new', 'work');
  expect(again).toExit(0);
  expect((signal === 'SIGINT' ? stopped : again).output).toContain('not put back: stray.txt');
  expect(rig.plan(1)).toBe(CLEAN);
});

test('its report tells of time and cost once, and it is journalled as no phase run', async () => {
  const rig = new Rig();
  rig.agent.on(PLAN, writing(CLEAN));
  expect(await rig.run('new', 'work')).toExit(0);

  const { stdout } = await rig.cli('report');
  expect(stdout).toContain('Drafted phase 1');
  expect(stdout.match(/^(?:Usage|Time and cost)/gm)).toEqual(['Time and cost']);
  expect(await rig.cli('report', '--html', `${rig.dir}/report.html`)).toExit(0);
  expect(readFileSync(`${rig.dir}/report.html`, 'utf8')).toMatch(/draft run[\s\S]*A draft of a new phase/);
  const page = readFileSync(`${rig.dir}/report.html`, 'utf8');
  expect(page).toMatch(/class="says">Drafted phase 1 /);
  expect(page).not.toMatch(/<h3[^>]*>(?:Usage|Time and cost)/);
  const markdown = (await rig.cli('report', '--markdown')).stdout;
  expect(markdown).toMatch(/^## Phase 1 .*\.md\)\n\n- Wave 1/m);
  expect((await rig.cli('log')).stdout).toContain('The planner is at work');
  expect(JSON.parse((await rig.cli('status', '--json')).stdout)).toMatchObject({
    status: 'open',
    open: [],
    waiting: [],
  });
});

test('a budget pauses it between rounds', async () => {
  const rig = new Rig();
  fakeClaude(rig, 2);
  rig.agent.on(PLAN, writing(BROKEN));

  expect(await rig.cli('new', 'work', '--max-cost', '1')).toExit(3);
  expect(rig.agent.calls).toHaveLength(1);
});

test.each([
  [[' '], 'Say what to build'],
  [['--from', 'gone.md'], 'no such file'],
  [['--from', '.'], 'cannot be read'],
  [['work'], 'No agent was found'],
])('new %j is refused and writes nothing', async (args, message) => {
  const rig = new Rig({ git: 'none' });
  const before = rig.everything();
  const refused = await rig.cli('new', ...args);

  expect(refused).toExit(2);
  expect(refused.stderr).toContain(message);
  expect(rig.everything()).toEqual(before);
});

test('the draft goes beside the other phases, also when those are not at the root of the repository', async () => {
  const rig = new Rig({ files: { [`site/${planPath(1)}`]: CLEAN } });
  rig.agent.on(PLAN, writing(phaseFile(2, ['2.1'])));

  expect(await rig.run('new', 'work')).toExit(0);
  expect(rig.git('status', '--short')).toBe('?? site/docs/phases/Phase-2-Work.md');
});
