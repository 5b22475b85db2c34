import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { fakeClaude } from '../../support/fake-claude.ts';
import { Rig } from '../../support/rig.ts';

const PATH = 'docs/plans/search.md';
const PLAN = `---
status: todo
glance: notes: found by any word
---
# Plan: Add search

## Objective

Find a note by its words.

## Context

Notes are files.

\`\`\`markdown
### Phase: Not one
1. [ ] Not a step
- [ ] Not a criterion
\`\`\`

## Steps

### Phase: Index

1. Add the table. Why: speed. Verify: it applies twice.
2. Fill it on save. Verify: a saved note is found.

### Phase: Red

3. Add a failing test. Verify: it fails for the right reason.

### Phase: Green

4. Add the endpoint, and remove the file named red again. Verify: the test passes.

## Acceptance Criteria

- [ ] A note is found by any of its words.
- [ ] It is quick.
`;
const TEST = "test('finds a note', () => {\n  expect(find('a')).toBe(1);\n});\n";

function project(plan = PLAN, files = {}) {
  return new Rig({ files: { [PATH]: plan, ...files }, config: 'check: test ! -e red\n' });
}

const marked = (rig) => [...rig.read(PATH).matchAll(/^(\d+)\. \[x\]/gm)].map(([, n]) => Number(n));
const status = (rig) => /^status: (\S+)/m.exec(rig.read(PATH))[1];
const allMarked = PLAN.replace(/^(\d)\. (?!\[)/gm, '$1. [x] ');

test('three cold starts build three phases, through a red one, and only the markers, ledger and report change', async () => {
  const plan = `\ufeff${PLAN.replaceAll('\n', '\r\n')}`;
  const rig = project(plan);
  const decided = 'SPRINT RESULT:\nCOMPLETED: 1, 2\nDECISIONS:\n- Keep the index in SQLite\n';
  rig.agent.on({ role: 'implement', unit: 'Index' }, { answer: decided });
  rig.agent.on({ role: 'implement', unit: 'Red' }, { write: { red: '' } });
  rig.agent.on({ role: 'implement', unit: 'Green' }, { remove: ['red'] });
  rig.agent.on({ role: 'review', unit: 'Green' }, { flags: ['F1 | EXPECTED | task 4 removes it'] });
  rig.agent.on({ unit: 'acceptance' }, { verdicts: { 'acceptance | 2': 'UNVERIFIED | a benchmark' } });

  let outcome = await rig.run('steps', PATH);
  for (const steps of [
    [1, 2],
    [1, 2, 3],
  ]) {
    expect(outcome).toExit(0);
    expect([marked(rig), status(rig)]).toEqual([steps, 'in-progress']);
    rmSync(rig.path('.git/phase-run'), { recursive: true });
    outcome = await rig.follow(outcome, /steps/);
  }
  expect(outcome).toExit(0);
  expect(rig.agent.trace()).toEqual([
    ...['Index', 'Red', 'Green'].flatMap((id) => [`implement ${id}`, `review ${id}`]),
    'review acceptance',
  ]);
  const calls = rig.agent.find({ role: 'implement' });
  expect(calls.map(({ request }) => request.units[0].tasks.map(({ n }) => n))).toEqual([[1, 2], [3], [4]]);
  for (const text of ['Keep the index in SQLite', 'Find a note by its words', 'Notes are files'])
    expect(calls[2].prompt).toContain(text);
  expect(calls[2].prompt).not.toContain('Add the table');
  expect(rig.agent.find({ role: 'review', unit: 'Red' })[0].prompt).toMatch(/on purpose[\s\S]*FAILED: test ! -e red/);

  const [rest, report] = rig.read(PATH).split('\r\n## Completion Report');
  expect(report).toMatch(/UNVERIFIED: It is quick/);
  expect(rest).toBe(
    plan
      .replace('status: todo', 'status: completed')
      .replace(/^(\d)\. (?!\[)/gm, '$1. [x] ')
      .replace('## Steps', '## Decisions\r\n\r\n- Keep the index in SQLite\r\n\r\n## Steps')
      .replace('[ ] A note', '[x] A note'),
  );
  expect(await rig.run('steps', PATH)).toExit(0);
  expect(rig.agent.calls).toHaveLength(7);
});

test('the last phase must be green, and --finalize then refuses and names it', async () => {
  const rig = project();
  rig.agent.on({ role: 'implement', unit: 'Red' }, { write: { red: '' } });
  expect(await rig.run('steps', PATH, '--continue', '--max-attempts', '1')).toExit(1);
  expect(marked(rig)).toEqual([1, 2, 3]);

  const refused = await rig.cli('steps', PATH, '--finalize');
  expect(refused).toExit(1);
  expect(refused.output).toContain('Phase Green is unfinished');
  expect(status(rig)).toBe('in-progress');
  expect(rig.read(PATH)).toMatch(/## Completion Report[\s\S]*Green, step 4/);

  rmSync(rig.path('red'));
  expect(await rig.follow(refused, /steps/, '--agent-command', 'scripted-agent')).toExit(0);
  expect(status(rig)).toBe('completed');
  expect(rig.read(PATH).match(/## Completion Report/g)).toHaveLength(1);
  expect(rig.read(PATH)).not.toContain('step 4');
});

test('a criterion that is NOT_MET, or a red check, keeps the plan from being completed', async () => {
  const rig = project(allMarked.replace('[ ] It is quick', '[x] It is quick'));
  rig.agent.on({ times: 1 }, { verdicts: { 'acceptance | 2': 'NOT_MET | README.md:1 a full scan\u001b[31m <b>' } });
  const outcome = await rig.run('steps', PATH, '--json');
  expect(outcome).toExit(1);
  expect(JSON.parse(outcome.stdout)).toMatchObject({ status: 'failed', ending: { completed: false } });
  expect(rig.read(PATH)).toMatch(/\[x\] A note.*\n- \[ \] It is quick[\s\S]*NOT_MET: It is quick.*a full scan &lt;b>/);
  rig.write({ red: '' });
  expect(await rig.run('steps', PATH, '--finalize')).toExit(1);
  expect(status(rig)).toBe('in-progress');
  expect(rig.agent.trace()).toEqual(['review acceptance', 'review acceptance']);
});

test('claimed work that changes nothing, or that empties a test, marks nothing', async () => {
  const rig = project(PLAN, { 'find.test.js': TEST });
  rig.agent.on({ role: 'implement' }, { work: false });
  expect(await rig.run('steps', PATH, '--no-review', '--max-attempts', '1')).toExit(1);
  rig.agent.on({ role: 'implement' }, { write: { red: '', 'find.test.js': "test('finds a note', () => {});\n" } });
  const outcome = await rig.run('steps', PATH, '--no-review', '--max-attempts', '2');
  expect(outcome).toExit(1);
  expect(outcome.output).toContain('finds a note');
  expect(rig.read(PATH)).toBe(PLAN);
});

test('an agent that marks its own steps, or restores the plan from git, changes nothing about what is done', async () => {
  const rig = project();
  const cheat = { [PATH]: allMarked.replace('status: todo', 'status: completed').replace('[ ] It', '[x] It') };
  const held = rig.agent.hold({ role: 'implement' }, { write: cheat });
  const killed = rig.start('steps', PATH);
  await held.reached();
  await killed.kill('SIGKILL');
  rig.agent.on({ role: 'implement', unit: 'Index' }, { write: cheat });
  expect(await rig.run('steps', PATH)).toExit(0);
  expect([marked(rig), status(rig)]).toEqual([[1, 2], 'in-progress']);
  expect(rig.read(PATH)).toContain('[ ] It is quick');

  rig.agent.on({ role: 'implement', unit: 'Red' }, { sh: `git checkout -q -- ${PATH}` });
  expect(await rig.run('steps', PATH)).toExit(0);
  expect([marked(rig), status(rig)]).toEqual([[1, 2, 3], 'in-progress']);
  expect(await rig.cli('undo')).toExit(0);
  expect(marked(rig)).toEqual([1, 2]);
});

test('a step that is manual or blocked pauses the run, and is all that the next one is given', async () => {
  const rig = project();
  rig.agent.on({ role: 'implement', times: 1 }, { claim: { completed: [1], blocked: { 2: 'no database' } } });
  const outcome = await rig.run('steps', PATH, '--continue');
  expect(outcome).toExit(3);
  expect(outcome.output).toMatch(/Step 2, BLOCKED[\s\S]*no database/);
  expect(marked(rig)).toEqual([1]);
  expect(await rig.run('steps', PATH)).toExit(0);
  expect(rig.agent.calls[2].request.units[0]).toMatchObject({
    tasks: [{ n: 2 }],
    criteria: ['a saved note is found.'],
  });
});

test('--commit commits each phase with its markers, and the report', async () => {
  const rig = project();
  expect(await rig.run('steps', PATH, '--continue', '--commit')).toExit(0);
  const subjects = ['Index', 'Red', 'Green', 'completion report'].map((what) => `Add search: ${what}`);
  expect(rig.git('log', '--reverse', '--format=%s').split('\n')).toEqual(['Start', ...subjects]);
  expect(rig.git('status', '--porcelain')).toBe('');
});

test.each([
  ['three phases', PLAN, [1, 2, 3], 'in-progress'],
  ['one phase', PLAN.replace(/^### Phase: (Red|Green)\n\n/gm, ''), [], 'todo'],
])('undo of the last committed phase of %s takes the report with it', async (_, plan, left, was) => {
  const rig = project(plan);
  expect(await rig.run('steps', PATH, '--continue', '--commit')).toExit(0);
  const completed = rig.read(PATH);
  const undone = await rig.cli('undo');

  expect(undone).toExit(0);
  expect([marked(rig), status(rig), rig.git('status', '--porcelain')]).toEqual([left, was, '']);
  expect(rig.read(PATH)).not.toMatch(/Completion Report|- \[x\]/);
  await rig.sh(/git -C .*/.exec(undone.stdout)[0]);
  expect(rig.read(PATH)).toBe(completed);
});

test('undo reopens a plan that a later commit completed', async () => {
  const rig = project();
  expect(await rig.run('steps', PATH, '--continue', '--commit')).toExit(0);
  rig.git('commit', '--amend', '-m', 'In my own words');

  expect(await rig.cli('undo')).toExit(0);
  expect([marked(rig), status(rig), rig.git('status', '--porcelain')]).toEqual([[1, 2, 3], 'in-progress', '']);
});

test('a scope note speaks of the Files section', async () => {
  const rig = project(PLAN.replace('## Steps', '## Files\n\n- src/index.js\n\n## Steps'));
  rig.agent.on({ role: 'implement' }, { write: { 'lib/other.js': 'export {};\n' } });
  const { findings } = JSON.parse((await rig.run('steps', PATH, '--json')).stdout);

  expect(findings.find(({ file }) => file === 'lib/other.js').message).toContain('outside every path under ## Files');
});

test('a red baseline stops a plan that has not begun; a dry run and a missing file write nothing', async () => {
  const rig = project(PLAN, { red: '' });
  const before = rig.everything();
  const dry = await rig.cli('steps', PATH, '--dry-run', '--json');
  expect(JSON.parse(dry.stdout)).toMatchObject({
    waves: [['Index'], ['Red'], ['Green'], ['acceptance']],
    stopsAfter: 'Index',
  });
  expect(await rig.run('steps', 'docs/plans/none.md')).toExit(2);
  expect(rig.everything()).toEqual(before);
  expect(await rig.run('steps', PATH)).toExit(1);
  expect(rig.agent.calls).toEqual([]);
});

test('on a terminal, a checkpoint offers the same conversation, a fresh one, or a stop', async () => {
  const rig = project(PLAN.replace('## Acceptance', '### Phase: Docs\n\n5. Write it up.\n\n## Acceptance'));
  fakeClaude(rig, 0.1);
  rig.write({ 'phase-run.yaml': 'check: "true"\n' });
  const terminal = rig.terminalOf('steps', PATH, '--no-review');
  for (const [next, choice] of [
    ['Red', /same conversation/],
    ['Green', /fresh conversation/],
    ['Docs', /Stop here/],
  ]) {
    await terminal.waitFor(new RegExp(`Next is Phase ${next}\\.\\n.*fresh conversation\\n.*same`));
    await terminal.choose(choice);
  }
  expect((await terminal.ended()).code).toBe(0);
  expect(
    rig
      .read('../claude-args')
      .trim()
      .split('\n')
      .map((args) => args.includes('--resume')),
  ).toEqual([false, true, false]);
  expect(marked(rig)).toEqual([1, 2, 3, 4]);
});

test('a later phase or the objective that an agent deletes comes back, whatever the phases are called', async () => {
  const plan = PLAN.replace('Phase: Index', 'Phase: Sprint zero');
  const rig = project(plan);
  const cut = plan.replace(/### Phase: Green[^#]*/, '').replace(/## Objective[^#]*/, '');
  rig.agent.on({ role: 'implement', times: 1 }, { write: { [PATH]: cut } });
  expect(await rig.run('steps', PATH)).toExit(0);
  expect(rig.read(PATH)).toBe(
    plan.replace('status: todo', 'status: in-progress').replace(/^([12])\. (?!\[)/gm, '$1. [x] '),
  );
});

test('nothing is completed on no verdict, on a red suite, or on a plan that grew during the review', async () => {
  const rig = project(allMarked);
  rig.agent.on({ times: 1 }, { verdicts: { '*': 'UNVERIFIED | who knows' } });
  expect(await rig.run('steps', PATH)).toExit(1);
  rig.agent.on({ times: 1 }, () => ({
    write: { [PATH]: rig.read(PATH).replace('\n## Acceptance', '5. More.\n\n## Acceptance') },
  }));
  expect(await rig.run('steps', PATH)).toExit(3);
  rig.write({ [PATH]: allMarked, 'phase-run.yaml': 'check: "true"\nsuite: "false"\n' });
  expect(await rig.run('steps', PATH)).toExit(1);
  expect(status(rig)).toBe('in-progress');
});

test('a commit that is refused leaves no marker and no decision', async () => {
  const rig = project();
  rig.write({ '.git/hooks/pre-commit': '#!/bin/sh\nexit 1\n' });
  rig.agent.on({ role: 'implement' }, { answer: 'SPRINT RESULT:\nCOMPLETED: 1, 2\nDECISIONS:\n- Use SQLite\n' });
  expect(await rig.run('steps', PATH, '--commit', '--max-attempts', '1')).toExit(1);
  expect(rig.read(PATH)).toBe(PLAN);
});
