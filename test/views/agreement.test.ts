// Every view of a run says the same as its plan, and the command that it gives goes on with the work.
import { expect, test } from 'vitest';
import { phaseFile, Rig } from '../support/rig.ts';
import { STEPS } from '../support/step-plan.ts';
import { evalResult, FeatureRig, FIRST } from '../workflows/feature/support.ts';
import { BREAK, backlog, ONE_GO } from '../workflows/queue/backlog.ts';

const WORK = { write: { 'made.txt': 'made\n' } };

const report = async (rig) => JSON.parse((await rig.cli('report', '--json')).stdout);
const states = async (rig) => (await report(rig)).units.map(({ id, state }) => `${id} ${state}`);

/** Fetches the viewer's page: its markup, and its words. */
async function viewer(rig) {
  const { url } = await rig.watch();
  return async (query = '') => {
    const markup = await (await fetch(url + query)).text();
    return { markup, words: markup.replace(/<(style|script)>.*?<\/\1>|<[^>]+>/gs, '').replaceAll('&amp;', '&') };
  };
}

test('after a kill, the report has what passed, and after the resume the viewer leads to its evidence', async () => {
  const rig = new Rig({ phases: { 4: ['4.1', { id: '4.2', depends: 'Sprint 4.1' }] } });
  await (await rig.heldAt({ unit: '4.2' }, '4')).kill('SIGKILL');
  expect((await rig.cli('report')).stdout).toMatch(/4\.1: passed\n.*4\.2: not finished/);
  expect(await rig.cli('report', '--json')).toExit(2);
  expect(await rig.run('4')).toExit(0);

  const page = await viewer(rig);
  const { markup, words } = await page('?unit=4.1');
  expect(words).not.toContain('Not judged');
  const [, link] = /href="([^"#]+)#unit">See its evidence/.exec(markup);
  expect((await page(link.replaceAll('&amp;', '&'))).words).toMatch(/This is an earlier run.*MetPart 4\.1 works/s);
});

test("a step plan's acceptance is open until it is accepted, and its command fits the viewer's folder", async () => {
  const rig = new Rig({ files: { 'docs/plans/search.md': STEPS } });
  rig.agent.on({ role: 'implement' }, (call) => ({ write: { [`${call.units[0]}.txt`]: 'x\n' } }));
  rig.cwd = rig.path('docs');
  await (await rig.heldAt({ unit: 'Query' }, 'steps', 'plans/search.md', '--continue')).kill('SIGTERM');
  rig.cwd = rig.root;
  expect(await states(rig)).toEqual(['Index complete', 'Query open', 'acceptance open']);
  const command = 'phase-run steps docs/plans/search.md --continue';
  expect((await (await viewer(rig))()).words).toContain(command);
  await rig.cli('report', '--html', '../report.html');
  expect(rig.read('../report.html')).toContain(command);
  const refused = await rig.run('steps', 'plans/search.md');
  expect(refused).toExit(2);

  const done = await rig.follow(refused, /steps/);
  expect(done).toExit(0);
  expect(done.stdout).toMatch(/To see what is next: phase-run status\n$/);
  expect((await states(rig)).at(-1)).toBe('acceptance complete');
});

test('a feature that is stopped says how far it is, names what failed, and is complete in the JSON once it passes', async () => {
  const rig = new FeatureRig();
  const stopped = await (await rig.heldAt({ unit: 'F03.2' }, 'feature', 'F03', '--no-pr')).kill('SIGTERM');
  for (const { stdout } of [stopped, await rig.cli('report')])
    expect(stdout).toMatch(/1 of 2 groups built[\s\S]*Time and cost/);
  expect(await states(rig)).toEqual(['F03.1 complete', 'F03.2 open', 'F03 open']);

  rig.evaluations(evalResult('FAIL'), evalResult());
  expect(await rig.feature()).toExit(0);
  expect(await states(rig)).toEqual(['F03.1 complete', 'F03.2 complete', 'F03 complete']);
  expect((await rig.cli('log', 'F03')).stdout).toMatch(new RegExp(`Told to fix:\\n.* ${FIRST} FAIL: saw the answer`));
});

test('a task list names the task that it stopped in, and with only parked work left gives the command that tries it', async () => {
  const rig = backlog(['T-1', 'T-2', { id: 'T-3', depends: 'T-2' }, 'T-4']);
  const stopped = await (await rig.heldAt({ unit: 'T-2' }, 'work', ...ONE_GO)).kill('SIGTERM');
  expect(stopped.stdout).toMatch(/1 completed, 1 stopped[\s\S]*Stopped, with its work in the tree\n {2}T-2/);
  expect((await report(rig)).stopped).toEqual(['T-2']);

  rig.agent.on({ role: 'implement', unit: 'T-2', times: 1 }, BREAK);
  const parked = await rig.run('work', ...ONE_GO);
  expect(parked).toExit(1);
  expect((await rig.cli('report')).stdout).toContain('phase-run log T-2');
  expect((await rig.cli('log', 'T-3')).output).not.toContain('Did you mean');
  expect(await rig.follow(parked, /^phase-run work/)).toExit(0);
});

test('an undo or a refused command does not hide the run, and a sprint that is all MANUAL is not built', async () => {
  const rig = new Rig({ phases: { 4: ['4.1', { id: '4.2', tasks: [{ status: 'MANUAL' }] }] } });
  rig.agent.on({ role: 'implement' }, WORK);
  expect(await rig.run('4')).toExit(0);
  expect(await rig.run('9')).toExit(2);
  const page = await viewer(rig);
  expect((await page()).words).toMatch(/Done 1\/2 · Phase 4.*Wave 1.*4\.1.*Not in this run.*4\.2/s);

  expect(await rig.cli('undo')).toExit(0);
  const note = 'Since this run, the work on 4.1 was taken back.';
  expect((await page()).words).toContain(note);
  for (const command of ['log', 'report'])
    expect((await rig.cli(command)).stdout).toMatch(new RegExp(`Run: phase-run 4.*${note}`, 's'));
});

test('status lists a file outside the Modules, a title shows no markup, and the run menu knows of an undo', async () => {
  const plan = phaseFile(4, [{ id: '4.1', title: 'A **bold** [cart](https://example.com)' }], {
    title: 'The **shop** in `__init__.py`',
  });
  const rig = new Rig({ phases: { 4: plan, 5: ['5.1'] } });
  rig.agent.on({ role: 'implement', unit: '4.1' }, { write: { 'src/plan b/notes.md': 'notes\n' } });
  const outside = /Changed outside a Module column\s*4\.1: src\/plan b\/notes\.md was added/;
  expect((await rig.run('4')).stdout).toMatch(outside);
  expect((await rig.cli('status')).stdout).toMatch(outside);
  const page = await viewer(rig);
  const { markup, words } = await page();
  expect(words).toMatch(outside);
  expect(words).toContain('Sprint 4.1 — A bold cart (1 task');
  expect(words).not.toMatch(/\*\*|`/);
  expect(markup).toContain('<title>! Done 1/1 · Phase 4 — The shop in __init__.py ·');

  expect(await rig.run('5')).toExit(0);
  expect((await rig.cli('status')).stdout).not.toMatch(outside);
  expect(await rig.cli('undo')).toExit(0);
  // A viewer that has not opened the other runs has only their outlines.
  const menu = (await (await viewer(rig))(`?run=${rig.journal().at(-1).run}`)).words;
  expect(menu).toMatch(/Taken backphase-run undo.*Taken backPhase 5.*! DonePhase 4 — The shop in __init__\.py/);
});

test("the viewer's commands for another worktree's run lead there", async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] } });
  rig.git('worktree', 'add', '-q', '../other');
  rig.cwd = rig.path('../other');
  expect(await rig.run('4', ...ONE_GO, '--check', 'test ! -d src/4.1')).toExit(1);
  const there = `cd ${rig.cwd} && phase-run`;
  rig.cwd = rig.root;

  const { words } = await (await viewer(rig))();
  expect(words).toContain(`${there} 4 `);
  expect(words).toContain(`${there} abandon --keep`);
});

test.each([
  ['a broken config', { config: 'chekc: [' }],
  ['two app folders', { files: { 'a/package.json': '{}', 'b/package.json': '{}' } }],
])('the viewer opens a project with %s, as status does', async (_, options) => {
  const rig = new Rig({ phases: { 4: ['4.1'] }, ...options });
  expect(await rig.cli('status')).toExit(0);
  expect((await (await viewer(rig))()).words).toContain('Nothing has run here yet');
});
