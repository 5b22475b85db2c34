import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { faultEnv } from '../support/kill.ts';
import { planPath, Rig } from '../support/rig.ts';

const LINES = 'one\ntwo\nthree\nfour\nfive\nsix\nseven\n';

/** Holds the implementers of these units until all of them are at work, so that they share a base. */
function together(rig, steps) {
  const arrived = new Set();
  const all = deferred();
  for (const [unit, step] of Object.entries(steps)) {
    rig.agent.on({ role: 'implement', unit, attempt: 1 }, async () => {
      if (arrived.add(unit).size === Object.keys(steps).length) all.resolve();
      await all.promise;
      return step;
    });
  }
}

function deferred() {
  const parts = {};
  parts.promise = new Promise((resolve) => Object.assign(parts, { resolve }));
  return parts;
}

test('each sprint is built outside the checkout, sees what it depends on, and takes two calls', async () => {
  const rig = new Rig({ phases: { 4: ['4.1', '4.2', { id: '4.3', depends: 'Sprint 4.1' }] } });
  rig.write({ 'draft.txt': 'mine\n' });

  expect(await rig.run('4', '--isolate', '--check', 'test -f draft.txt')).toExit(0);

  expect(rig.statuses(4)).toEqual({ 4.1: ['x'], 4.2: ['x'], 4.3: ['x'] });
  expect(rig.agent.trace()).toHaveLength(6);
  expect(rig.git('status', '--short')).toBe(' M docs/phases/Phase-4-Work.md\n?? draft.txt\n?? src/');
});

test('a conflict goes back to the implementer that landed second, and uses no attempt', async () => {
  const sprints = ['4.1', '4.2'];
  const rig = new Rig({ phases: { 4: sprints }, files: { 'index.js': '' } });
  const exporting = (...ids) => ({ 'index.js': ids.map((id) => `export * from './${id}.js';\n`).join('') });
  together(
    rig,
    Object.fromEntries(sprints.map((id) => [id, { write: { ...exporting(id), [`src/${id}/a.txt`]: id } }])),
  );
  rig.agent.on({ role: 'implement', attempt: 2 }, { write: exporting(...sprints) });

  expect(await rig.run('4', '--isolate', '--commit', '--max-attempts', '1', '--check', 'true')).toExit(0);

  expect(rig.agent.find({ role: 'implement', attempt: 2 })[0].prompt).toContain('index.js conflicts');
  expect(rig.read('index.js')).toBe(exporting(...sprints)['index.js']);
  expect(rig.git('status', '--short')).toBe('');
  expect(rig.git('log', '--format=%s').split('\n').sort()).toEqual([
    'Sprint 4.1: Part 4.1',
    'Sprint 4.2: Part 4.2',
    'Start',
  ]);
});

test('two sprints that pass alone and fail together do not both land', async () => {
  const rig = new Rig({ phases: { 4: ['4.1', '4.2'] } });
  together(rig, { 4.1: { write: { 'src/4.1/a.txt': 'a' } }, 4.2: { write: { 'src/4.2/a.txt': 'a' } } });
  rig.agent.on({ role: 'implement', attempt: 2 }, { write: {} });

  const outcome = await rig.run('4', '--isolate', '--max-attempts', '1', '--check', '! test -d src/4.1 -a -d src/4.2');

  expect(outcome).toExit(1);
  expect(
    Object.values(rig.statuses(4))
      .flat()
      .filter((cell) => cell === 'x'),
  ).toHaveLength(1);
  expect([rig.exists('src/4.1'), rig.exists('src/4.2')].sort()).toEqual([false, true]);
});

test("the user's edit to a file that is about to land stays, and is not committed", async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] }, files: { 'src/4.1/a.txt': LINES } });
  rig.agent.on({ role: 'implement' }, () => {
    rig.edit('src/4.1/a.txt', 'seven', 'MINE');
    return { write: { 'src/4.1/a.txt': LINES.replace('one', 'AGENT') } };
  });

  expect(await rig.run('4', '--isolate', '--commit', '--check', 'true')).toExit(0);

  expect(rig.read('src/4.1/a.txt')).toBe(LINES.replace('one', 'AGENT').replace('seven', 'MINE'));
  expect(`${rig.git('show', 'HEAD:src/4.1/a.txt')}\n`).toBe(LINES.replace('one', 'AGENT'));
  expect(rig.git('status', '--short')).toBe(' M src/4.1/a.txt');
  expect(rig.agent.find({ role: 'review' })[0].prompt).not.toContain('MINE');
});

test('a failed sprint never touches the checkout, and goes on in its workspace', async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] } });

  expect(await rig.run('4', '--isolate', '--max-attempts', '1', '--check', 'test ! -d src')).toExit(1);
  expect(rig.git('status', '--short')).toBe('');

  expect(await rig.run('4', '--isolate', '--check', 'true')).toExit(0);
  expect(rig.agent.trace()).toEqual(['implement 4.1', 'review 4.1']);
  expect(rig.statuses(4)).toEqual({ 4.1: ['x'] });
});

test('a landing that a refused commit paused is finished on its own branch, though its files were stashed', async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] } });
  // The commit in the workspace has a detached HEAD, so only the one that lands is refused.
  rig.write({ '.git/hooks/prepare-commit-msg': '#!/bin/sh\n! git symbolic-ref -q HEAD\n' });
  expect(await rig.run('4', '--isolate', '--commit', '--check', 'true')).toExit(3);
  rig.git('stash', '-u');
  rmSync(rig.path('.git/hooks/prepare-commit-msg'));
  rig.git('switch', '-qc', 'other');
  expect(await rig.run('4', '--isolate', '--commit', '--check', 'true')).toExit(3);
  expect(rig.git('log', '--format=%s')).toBe('Start');
  rig.git('switch', '-q', '-');

  expect(await rig.run('4', '--isolate', '--commit', '--check', 'true')).toExit(0);

  expect(rig.agent.trace()).toEqual(['implement 4.1', 'review 4.1']);
  expect(rig.git('status', '--short')).toBe('');
  expect(rig.git('show', '--name-only', '--format=')).toMatch(/^docs\/phases\/Phase-4-Work.md\nsrc\/4.1\//);
});

test('what the user commits and stages meanwhile stays theirs', async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] }, files: { 'src/4.1/a.txt': LINES } });
  rig.agent.on({ role: 'implement' }, () => {
    rig.write({ 'mine.txt': 'committed\n' });
    rig.commit('Mine');
    rig.edit('src/4.1/a.txt', 'seven', 'STAGED');
    rig.git('add', '-A');
    return { write: { 'src/4.1/a.txt': LINES.replace('one', 'AGENT') } };
  });

  expect(await rig.run('4', '--isolate', '--commit', '--check', 'true')).toExit(0);

  expect(rig.git('log', '--format=%s')).toBe('Sprint 4.1: Part 4.1\nMine\nStart');
  expect(rig.git('status', '--short')).toBe('M  src/4.1/a.txt');
  expect(rig.git('diff', '--cached', '-U0').match(/^[-+]\w+/gm)).toEqual(['-seven', '+STAGED']);
});

test('a check that the user breaks meanwhile pauses the landing, and no agent is sent to mend it', async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] } });
  const run = () => rig.run('4', '--isolate', '--check', 'test ! -f broken.txt');
  rig.agent.on({ role: 'implement', attempt: 1 }, () => {
    rig.write({ 'broken.txt': 'half done\n' });
    return { write: { 'src/4.1/a.txt': 'a' } };
  });

  const paused = await run();
  expect(paused).toExit(3);
  expect(paused.stdout + paused.stderr).toContain('even without this work');
  expect(rig.git('status', '--short')).toBe('?? broken.txt');
  rmSync(rig.path('broken.txt'));

  expect(await run()).toExit(0);
  expect(rig.agent.trace()).toEqual(['implement 4.1', 'review 4.1']);
});

test.each(['src/4.1/a.log', 'src/4.1/a.log/inside.log'])(
  "the user's ignored %s is never written over",
  async (mine) => {
    const rig = new Rig({ phases: { 4: ['4.1'] } });
    rig.agent.on({ role: 'review', times: 1 }, () => {
      rig.write({ '.gitignore': '*.log\n', [mine]: 'mine\n' });
      return {};
    });
    rig.agent.on({ role: 'implement' }, { write: { 'src/4.1/a.log': 'theirs\n' } });

    const paused = await rig.run('4', '--isolate', '--check', 'true');

    expect(paused).toExit(3);
    expect(paused.output).toContain('needs to write src/4.1/a.log, but a folder or an ignored file of yours');
    expect(rig.read(mine)).toBe('mine\n');
    expect(rig.statuses(4)['4.1']).not.toContain('x');
  },
);

test('an edit to the plan during the check of the merged tree is built and judged before anything lands', async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] } });
  rig.agent.on({ role: 'review' }, () => {
    rig.write({ 'mine.txt': 'x' });
    return {};
  });
  const editPlan = `sed 's/Part 4.1 works/It does more/' ${planPath(4)} > ${rig.path(planPath(4))}`;

  const outcome = await rig.run('4', '--isolate', '--check', `if test -f mine.txt; then ${editPlan}; fi`);

  expect(outcome).toExit(0);
  expect(rig.plan(4)).toContain('It does more');
  expect(rig.agent.calls.map(({ request }) => /It does more/.test(request.units[0].criteria))).toEqual([
    false,
    false,
    true,
    true,
  ]);
  expect(rig.journal().filter(({ type }) => type === 'landing.started')).toHaveLength(1);
  expect(rig.statuses(4)['4.1']).toEqual(['x']);
});

test('a landing that was killed before it wrote anything is checked against the checkout as it then is', async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] } });
  const run = () => rig.run('4', '--isolate', '--max-attempts', '1', '--check', '! test -f pulled.txt -a -d src');
  const plain = { ...rig.env };
  Object.assign(rig.env, faultEnv({ afterType: 'landing.started' }));
  expect(await run()).toExit(137);
  Object.assign(rig.env, { NODE_OPTIONS: '', TEST_FAULT: '' }, plain);
  rig.write({ 'pulled.txt': 'x' });
  rig.commit('Pulled');

  expect(await run()).toExit(1);

  expect(rig.git('status', '--short')).toBe('');
  expect(rig.statuses(4)['4.1']).not.toContain('x');
});

test('a paused landing waits for a conflicting edit, and leaves what the user then does to its files', async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] }, files: { 'src/4.1/a.txt': LINES } });
  const work = { 'src/4.1/a.txt': LINES.replace('one', 'AGENT'), 'src/4.1/new.txt': 'new\n' };
  rig.agent.on({ role: 'implement' }, { write: work });
  rig.write({ '.git/hooks/prepare-commit-msg': '#!/bin/sh\n! git symbolic-ref -q HEAD\n' });
  const run = () => rig.run('4', '--isolate', '--commit', '--check', 'true');
  expect(await run()).toExit(3);
  rmSync(rig.path('.git/hooks/prepare-commit-msg'));
  rig.git('stash', '-u');
  rig.edit('src/4.1/a.txt', 'two', 'MINE');

  const paused = await run();
  expect(paused).toExit(3);
  expect(paused.output).toContain('You changed the same lines of src/4.1/a.txt');
  expect(rig.git('status', '--short')).toBe(' M src/4.1/a.txt');

  rig.git('checkout', '.');
  rig.git('stash', 'pop');
  rmSync(rig.path('src/4.1/new.txt'));
  rig.commit('By hand');
  expect(await run()).toExit(0);
  expect(rig.git('log', '--format=%s')).toBe('By hand\nStart');
  expect(rig.exists('src/4.1/new.txt')).toBe(false);
});
