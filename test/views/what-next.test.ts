// The reports and the viewer tell what has become of a run's work, and give the command that `status` gives.
import { expect, test } from 'vitest';
import { planPath, Rig } from '../support/rig.ts';
import { backlog, ONE_GO } from '../workflows/queue/backlog.ts';

const wordsOf = (markup) => markup.replace(/<(style|script)>.*?<\/\1>|<[^>]+>/gs, '').replaceAll('&quot;', '"');
const panelOf = (markup) => /<section class="panel next.*?<\/section>/s.exec(markup)?.[0] ?? '';

/** Starts the viewer. The function that it gives checks every view, and returns the report's page and text. */
async function views(rig) {
  const { url } = await rig.watch();
  const agree = async (state, command) => {
    const [status, text, html] = await Promise.all([
      rig.cli('status', '--json'),
      rig.cli('report'),
      rig.cli('report', '--html', '-'),
    ]);
    expect(JSON.parse(status.stdout).next).toEqual(command);
    const { next } = JSON.parse(status.stdout);
    expect(text.stdout).toContain(`State: ${state}\n`);
    if (next) expect(text.stdout).toContain(` ${next}\n`);
    for (const page of [html.stdout, await (await fetch(url)).text()]) {
      expect(/class="hero.*?<\/span> ([^<]+)/s.exec(page)[1]).toBe(state);
      const first = /<\/header>\s*<h3[^>]*>[^<]*<\/h3><pre class="command">([^<]+)/.exec(panelOf(page));
      expect(first && wordsOf(first[1])).toBe(next);
    }
    return { page: html.stdout, text: text.stdout };
  };
  return Object.assign(agree, { url });
}

const FLAGS = '--agent-command scripted-agent';
const DRAFT = 'phase-run new "what to build"';

test('what is unverified or out of scope is listed, and an undo shows that the work was taken back', async () => {
  const rig = new Rig({ phases: { 4: ['4.1', '4.2'], 5: ['5.1'] } });
  rig.agent.on({ role: 'implement', unit: '4.1' }, { write: { 'src/4.1/a.txt': 'a\n', 'stray.txt': 'b\n' } });
  rig.agent.on({ role: 'review' }, { verdicts: { '4.2 | 1': 'UNVERIFIED | open the page and look' } });
  const run = await rig.run('4', '--check', 'true', '--max-attempts', '1');
  expect(run).toExit(0);
  const flags = /To start the next phase: phase-run 5 (.*)/.exec(run.stdout)[1];
  const agree = await views(rig);

  const { page } = await agree('Done', `phase-run 5 ${flags}`);
  expect(page).toContain('class="hero warn"');
  expect(wordsOf(panelOf(page))).toMatch(/UNVERIFIED.*open the page and look.*Changed outside a Module.*stray\.txt/s);

  expect(await rig.cli('undo')).toExit(0);
  const undone = await agree('Taken back', `phase-run 4 ${flags}`);
  expect(wordsOf(undone.page)).toMatch(/the work on 4\.1, 4\.2 was taken back\.\s*sprints0 of 2.*To get it back/s);
  expect(panelOf(undone.page)).not.toContain('UNVERIFIED');
  expect(undone.text).toContain('0/2 sprints built');
});

test('a failed run links to its unit, and after `abandon` it no longer says to resume', async () => {
  const rig = new Rig({ phases: { 4: ['4.1'] } });
  rig.agent.on({ role: 'review' }, { verdicts: { '4.1 | 1': 'NOT_MET | README.md:1 says otherwise' } });
  expect(await rig.run('4.1', ...ONE_GO)).toExit(1);
  const agree = await views(rig);
  const failed = await agree('Failed', expect.stringMatching(/^phase-run 4\.1 /));
  expect(panelOf(failed.page)).toContain('<a href="#unit-4.1">Sprint 4.1');

  expect(await rig.cli('abandon')).toExit(0);
  const { page, text } = await agree('Given up', expect.stringMatching(/^phase-run 4 .*scripted-agent/));
  expect(wordsOf(page)).toMatch(/the work on 4\.1 was given up.*To get the work back/s);
  for (const view of [wordsOf(panelOf(page)), text, (await rig.cli('log')).stdout])
    expect(view).not.toMatch(/To resume|phase-run abandon/);
});

test('a run in a worktree is not merged until it is finished', async () => {
  const rig = new Rig({ phases: { 1: ['1.1'], 2: ['2.1'] } });
  const run = await rig.run('1', '--worktree');
  expect(run).toExit(0);
  expect(run.stdout).toContain('phase-run finish 1');
  expect(run.stdout).not.toMatch(/To start the next phase|To see what is next/);
  const agree = await views(rig);
  expect(wordsOf((await agree('Not merged', 'phase-run finish 1')).page)).toContain('and is not merged.');
  expect(await rig.cli('finish', '1')).toExit(0);
  await agree('Merged', 'phase-run 2');
  expect(await rig.cli('finish', '1', '--cleanup')).toExit(0);
  await agree('Merged', 'phase-run 2');
});

test('a MANUAL task shows its instructions until it is ticked by hand, on an open page too', async () => {
  const rig = new Rig({ phases: { 4: [{ id: '4.1', tasks: ['Build it', 'Ring the bank'] }] } });
  const claim = { completed: [1], manual: [2], notes: 'Ask for the sandbox key.' };
  rig.agent.on({ role: 'implement' }, { write: { 'src/4.1/a.txt': 'a\n' }, claim });
  expect(await rig.run('4')).toExit(0);
  const agree = await views(rig);
  const before = await agree('Done', null);
  expect(wordsOf(panelOf(before.page))).toMatch(/Do the MANUAL tasks.*Ring the bank.*Ask for the sandbox key/s);

  const headers = { 'if-none-match': (await fetch(agree.url)).headers.get('etag') };
  rig.edit(planPath(4), 'MANUAL', 'x');
  await expect.poll(async () => (await fetch(agree.url, { headers })).status, { timeout: 30_000 }).toBe(200);
  const { page, text } = await agree('Done', DRAFT);
  expect(page).toContain('class="hero good"');
  expect(page).not.toContain('Yours to finish');
  expect(panelOf(page) + text).not.toContain('Ring the bank');
});

test("a list's MANUAL task is no longer asked for once it is ticked", async () => {
  const rig = backlog(['T-1']);
  rig.agent.on({ role: 'implement' }, { claim: { completed: [], manual: [1], notes: 'Ring the bank.' } });
  await rig.run('work', ...ONE_GO);
  expect((await rig.cli('report')).stdout).toContain('MANUAL T-1');
  rig.edit('tasks.md', '[ ]', '[x]');
  const { page, text } = await (await views(rig))('Done', DRAFT);
  expect(panelOf(page) + text).not.toContain('MANUAL');
});

test('a redo keeps its flags in the hint to the next phase, and a skipped one leaves its sprint built', async () => {
  const rig = new Rig({ phases: { 4: [{ id: '4.1', tasks: [{ status: 'x' }] }], 5: ['5.1'] } });
  const redone = await rig.run('redo', '4.1', '--note', 'Rename it', '--no-review');
  expect(redone).toExit(0);
  const hint = /To start the next phase: (.*)/.exec(redone.stdout)[1];
  expect(hint.replace(` ${FLAGS}`, '')).toBe('phase-run 5 --no-review');
  expect(hint).toContain(FLAGS);
  expect((await rig.cli('status')).stdout).toContain(`Next: ${hint}\n`);

  const running = await rig.heldAt({ unit: '4.1' }, 'redo', '4.1', '--note', 'Once more');
  expect(await rig.cli('skip', '4.1')).toExit(0);
  const { stdout } = await running.ended();
  expect(stdout).toMatch(
    /1\/1 sprint built.*Not amended: 4\.1.*You skipped the redo of 4\.1\. Its earlier work stays/s,
  );
  expect(stdout).not.toMatch(/not built/i);
});
