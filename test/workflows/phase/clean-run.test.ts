import { chmodSync, readFileSync, statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { phaseFile, planPath, Rig } from '../../support/rig.ts';

test('a clean phase makes one call per sprint and one per wave, and each wave sees the work before it', async () => {
  const rig = new Rig({
    phases: {
      4: [
        { id: '4.1', tasks: [{ status: 'x' }, 'Sum the lines', { status: 'CUT' }, { status: 'DEFERRED' }] },
        { id: '4.2', depends: 'Sprint 4.1' },
        { id: '4.3', depends: 'Sprint 4.1' },
        { id: '4.4', tasks: [{ status: 'x' }] },
      ],
    },
  });
  rig.agent.on({ role: 'implement', unit: '4.2' }, { sh: 'cp src/4.1/task-2.txt src/4.2/seen.txt' });
  const underReview = [];
  rig.agent.on({ role: 'review' }, () => void underReview.push(rig.statuses(4)));

  const run = await rig.run('4', '--check', 'true');

  expect(run).toExit(0);
  const trace = rig.agent.trace();
  expect(trace.slice(0, 2)).toEqual(['implement 4.1', 'review 4.1']);
  expect(trace.slice(2, 4).sort()).toEqual(['implement 4.2', 'implement 4.3']);
  expect(trace.slice(4)).toEqual(['review 4.2,4.3']);
  expect(rig.read('src/4.2/seen.txt')).toBe(rig.read('src/4.1/task-2.txt'));
  expect(underReview[0]['4.1'][1]).toBe('—');
  expect(underReview[1]).toMatchObject({ '4.1': ['x', 'x', 'CUT', 'DEFERRED'], '4.2': ['—'], '4.3': ['—'] });
  expect(rig.statuses(4)).toEqual({ '4.1': ['x', 'x', 'CUT', 'DEFERRED'], '4.2': ['x'], '4.3': ['x'], '4.4': ['x'] });

  const [implement, review] = rig.agent.calls;
  const unit = { id: '4.1', tasks: [{ n: 2, text: 'Sum the lines', modules: ['src/4.1/'] }] };
  expect(implement).toMatchObject({ cwd: rig.root, attempt: 1, request: { role: 'implement', units: [unit] } });
  expect(review.request).toMatchObject({
    role: 'review',
    attempt: 1,
    units: [{ ...unit, criteria: ['Part 4.1 works'] }],
  });
  expect(review.prompt).toContain('+work of 4.1, task 2');
  expect(rig.agent.calls[4].prompt).not.toContain('src/4.1/task-2.txt b/');
  expect(run.output).not.toContain('\x1b');

  expect(await rig.run('4', '--check', 'false')).toExit(0);
  expect(rig.agent.calls).toHaveLength(5);
});

test("a prompt holds the phase's text and its own sprint, and of its siblings only their paths", async () => {
  const promptBeside = async (sibling) => {
    const plan = phaseFile(4, ['4.1', { id: '4.2', goal: sibling, tasks: [sibling], criteria: [sibling] }], {
      preamble: 'Money is kept in cents.',
    });
    const rig = new Rig({
      phases: { 4: `${plan}\n## Scope Guard\nNo new currencies.\n` },
      files: { 'AGENTS.md': 'Indent with seven spaces.\n' },
    });
    expect(await rig.run('4', '--no-review', '--note', 'Mind the gap.', '--note', 'And the step.')).toExit(0);
    expect(rig.agent.trace().sort()).toEqual(['implement 4.1', 'implement 4.2']);
    return rig.agent.find({ unit: '4.1' })[0].prompt.replaceAll(rig.root, '<root>');
  };

  const [short, long] = await Promise.all([promptBeside('Marmalade'), promptBeside('Marmalade '.repeat(500))]);

  expect(long).toHaveLength(short.length);
  const held = ['Money is kept in cents.', 'No new currencies.', 'Build piece 1 of 4.1', 'Part 4.1 works', 'src/4.2'];
  for (const text of [...held, '<root>', 'AGENTS.md', 'Mind the gap.', 'And the step.']) expect(long).toContain(text);
  expect(long).not.toContain('Marmalade');
  expect(long).not.toContain('seven spaces');
});

test("an implementer gets its dependencies' notes, in a file if they are long, and no other sprint's", async () => {
  const rig = new Rig({ phases: { 4: ['4.1', '4.2', { id: '4.3', depends: 'Sprint 4.1' }] } });
  const notes = `Rates live in rates.json. ${'And so on. '.repeat(20_000)}`;
  rig.agent.on({ unit: '4.1' }, { claim: { completed: [1], notes } });
  rig.agent.on({ unit: '4.2' }, { claim: { completed: [1], notes: 'Of no concern to others.' } });

  expect(await rig.run('4', '--no-review')).toExit(0);

  const { prompt } = rig.agent.find({ unit: '4.3' })[0];
  expect(readFileSync(/too long to show.* in (\S+)/.exec(prompt)[1], 'utf8')).toBe(`4.1: ${notes.trim()}\n`);
  expect(prompt).not.toContain('Of no concern');
  expect(prompt.length).toBeLessThan(notes.length / 4);
});

test("the user's index, stash, HEAD and uncommitted work stay as they were, and the plan gains only ticks", async () => {
  const rig = new Rig({ phases: { 4: ['4.1', { id: '4.2', depends: null }] }, files: { 'notes.txt': 'one\n' } });
  rig.write({ 'notes.txt': 'stashed\n' });
  rig.git('stash');
  rig.write({ 'notes.txt': 'staged\n', 'added.txt': 'staged only\n' });
  rig.git('add', 'notes.txt', 'added.txt');
  rig.write({ 'notes.txt': 'my unstaged line\n', "it's née.txt": 'my untracked line\n' });
  rig.edit(planPath(4), 'What phase 4 is for.', 'An uncommitted   preamble.  ');
  chmodSync(rig.path(planPath(4)), 0o664);
  const gitState = () => ({
    index: readFileSync(rig.path('.git/index')),
    head: rig.read('.git/HEAD'),
    config: rig.read('.git/config'),
    reflog: rig.git('reflog'),
    stash: rig.git('stash', 'list', '--format=%H'),
    refs: rig.git('for-each-ref', 'refs/heads', 'refs/tags'),
  });
  const [before, plan] = [gitState(), rig.plan(4)];

  expect(await rig.run('4')).toExit(0);

  expect(gitState()).toEqual(before);
  expect(rig.plan(4)).toBe(plan.replaceAll('| — |', '| x |'));
  expect(statSync(rig.path(planPath(4))).mode & 0o777).toBe(0o664);
  expect(rig.read('notes.txt')).toBe('my unstaged line\n');
  expect(rig.git('status', '--porcelain', '-z', '-uall').split('\0').filter(Boolean).sort()).toEqual([
    ` M ${planPath(4)}`,
    "?? it's née.txt",
    '?? src/4.1/task-1.txt',
    '?? src/4.2/task-1.txt',
    'A  added.txt',
    'MM notes.txt',
  ]);
  for (const { prompt } of rig.agent.find({ role: 'review' })) expect(prompt).not.toMatch(/my un(staged|tracked) line/);
  expect(rig.git('for-each-ref', 'refs/phase-run')).not.toBe('');
  expect(statSync(rig.path('.git/phase-run')).mode & 0o077).toBe(0);
});

test('sprints of a wave run at once, and no tick is lost when they finish together', async () => {
  const ids = ['4.1', '4.2', '4.3', '4.4'];
  const rig = new Rig({ phases: { 4: ids.map((id) => ({ id, tasks: [{}, {}] })) } });
  const holds = ids.map((unit) => rig.agent.hold({ unit }));

  const run = rig.start('4', '--parallel', '4');
  await Promise.all(holds.map((hold) => hold.reached()));
  for (const hold of holds) hold.release();

  expect(await run.ended()).toExit(0);
  expect(rig.statuses(4)).toEqual(Object.fromEntries(ids.map((id) => [id, ['x', 'x']])));
  expect(rig.agent.trace(4)).toEqual([`review ${ids.join(',')}`]);
});

test('installed dependencies enter no snapshot and no review, even with no .gitignore', async () => {
  const rig = new Rig({ phases: { 1: ['1.1', { id: '1.2', depends: null }] } });
  const installed = {
    'node_modules/leftish/package.json': '{}',
    'node_modules/leftish/index.js': 'vendored line\n',
    'src/1.1/.venv/lib/a.py': 'vendored line\n',
  };
  rig.agent.on({ role: 'implement', unit: '1.1' }, { write: installed });

  expect(await rig.run('1')).toExit(0);

  const stored = rig.git('rev-list', '--objects', '--all');
  expect(stored).toContain('src/1.1/task-1.txt');
  expect(stored).not.toMatch(/node_modules|\.venv/);
  expect(() => rig.git('cat-file', '-e', rig.git('hash-object', 'node_modules/leftish/index.js'))).toThrow();
  for (const { prompt } of rig.agent.calls) expect(prompt).not.toMatch(/leftish|vendored line/);
  expect(rig.exists('node_modules/leftish/index.js')).toBe(true);
});

test.each(['no-commits', 'none'] as const)('a phase is built where git is: %s', async (git) => {
  const rig = new Rig({ phases: { 1: ['1.1'] }, git });

  const run = await rig.run('1');

  expect(run).toExit(0);
  expect(rig.agent.trace()).toEqual(['implement 1.1', 'review 1.1']);
  expect(rig.statuses(1)).toEqual({ '1.1': ['x'] });
  expect(rig.exists('docs/phases/.runs/journal.jsonl')).toBe(git === 'none');
  expect(rig.exists('.git')).toBe(git !== 'none');
});

test('a sprint begun elsewhere is reviewed against HEAD', async () => {
  const rig = new Rig({ phases: { 4: [{ id: '4.1', tasks: [{ status: '~' }] }] } });
  rig.write({ 'src/4.1/begun.txt': 'half written before the run\n' });

  expect(await rig.run('4')).toExit(0);

  expect(rig.agent.find({ role: 'review' })[0].prompt).toContain('+half written before the run');
  expect(rig.statuses(4)).toEqual({ '4.1': ['x'] });
});
