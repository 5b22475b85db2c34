import { spawnSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { expect } from 'vitest';
import { browserTest } from '../../support/browser.ts';
import { isRunning, until } from '../../support/rig.ts';
import { browserPids, GOOD, PASS, page, uiSprint, webRig } from './web-app.ts';

const HARNESS = 'docs/testing/wave-test-harness.md';
const SHOTS = 'docs/phases/.runs/screenshots/phase-4/wave-1';
const waveTests = (rig) => rig.runLog(4).filter(({ gate }) => gate === 'wave_test');

browserTest(
  'each fault that code can see goes back to the implementer with no tester, and nothing is ticked until it passes',
  async () => {
    const faults = [
      [page('<h1>Shelf</h1><script>books.sort()</script>'), 'ReferenceError: books is not defined'],
      ['BROKEN', 'HTTP 500'],
      [page('<div id="root"></div>'), 'The page is blank'],
      [page('<h1 style="width: 600px; background: gold">Shelf</h1>'), '/shelf at 375 px: The page overflows sideways'],
      ['CRASH', 'The shelf fell over'],
    ];
    const rig = webRig();
    const cells: string[] = [];
    rig.agent.on({ role: 'implement' }, () => {
      const turn = rig.agent.find({ role: 'implement' }).length - 1;
      cells.push(...rig.statuses(4)['4.1']);
      return { write: { 'web/shelf.html': faults[turn]?.[0] ?? GOOD } };
    });
    rig.agent.on({ role: 'wave-test' }, async ({ env }) => {
      cells.push(...rig.statuses(4)['4.1']);
      expect(await (await fetch(`${env.PHASE_RUN_URL}/shelf`)).text()).toBe(GOOD);
      return { answer: PASS };
    });

    const run = rig.start('4', '--max-attempts', '0', '--commit');
    // Five browsers in a row may outlast the rig's patience on a busy machine.
    for (const turn of faults.keys()) await run.waitFor(new RegExp(`attempt ${turn + 2}`));
    expect(await run.ended()).toExit(0);

    expect(rig.agent.trace()).toEqual([...Array(6).fill(['implement 4.1', 'review 4.1']).flat(), 'wave-test 4.1']);
    const retries = rig.agent.find({ role: 'implement' }).slice(1);
    for (const [turn, [, told]] of faults.entries()) expect(retries[turn].prompt).toContain(told);
    expect(rig.agent.find({ role: 'wave-test' })[0].prompt).toMatch(/tier\W+regression/i);
    expect(cells).not.toContain('x');
    expect(rig.statuses(4)).toEqual({ '4.1': ['x'] });
    expect(waveTests(rig).map(({ result }) => result)).toEqual([...Array(5).fill('fail'), 'pass']);
    expect(waveTests(rig).at(-1).summary).toBe('1 URL, 2 viewports');
    for (const width of [375, 1280]) {
      expect(readFileSync(rig.path(`${SHOTS}/shelf-${width}.png`)).readUInt32BE(16)).toBe(width);
    }
    expect(rig.git('status', '--porcelain')).toBe('');
    expect(browserPids(rig).filter(isRunning)).toEqual([]);
  },
  300_000,
);

browserTest(
  "on a static site, a tester's FAIL goes back, its edit voids its verdict, and its WARN passes",
  async () => {
    const rig = webRig({ files: {}, phases: { 4: [uiSprint('4.1', '/web/shelf.html')] } });
    const steps = [
      { answer: 'WAVE TEST RESULT:\nSTATUS: FAIL\nAFFECTED_SPRINTS: 4.1\nFAILURES:\n- 4.1: Add does nothing' },
      { answer: PASS, write: { 'web/meddled.txt': 'The tester was here.\n' } },
      {
        answer: 'WAVE TEST RESULT:\nSTATUS: WARN\nDESIGN_ISSUES:\n- 4.1: Grey heading',
        write: { [HARNESS]: '# Notes\n' },
      },
    ];
    rig.agent.on({ role: 'implement' }, ({ attempt }) => ({ write: { 'web/shelf.html': page(`<p>${attempt}</p>`) } }));
    rig.agent.on({ role: 'wave-test' }, () => steps.shift());

    const voided = await rig.run('4', '--commit');
    expect(voided).toExit(1);
    expect(voided.output).toContain('void: web/meddled.txt');
    expect(rig.statuses(4)['4.1']).not.toContain('x');

    rmSync(rig.path('web/meddled.txt'));
    expect(await rig.run('4', '--commit')).toExit(0);

    expect(steps).toEqual([]);
    expect(rig.agent.find({ role: 'implement' })[1].prompt).toContain('Add does nothing');
    expect(rig.agent.find({ role: 'wave-test' })[1].prompt).toContain('Add does nothing');
    expect(waveTests(rig).map(({ result }) => result)).toEqual(['fail', 'warn']);
    expect(rig.git('ls-files')).toContain(HARNESS);
    expect(rig.git('ls-files')).not.toContain('meddled');
  },
);

browserTest('an app that dies during the test fails it, whatever the tester says', async () => {
  const rig = webRig();
  rig.agent.on({ role: 'wave-test', times: 1 }, async ({ env }) => {
    const pid = Number((await fetch(`${env.PHASE_RUN_URL}/shelf`)).headers.get('x-pid'));
    await fetch(`${env.PHASE_RUN_URL}/fall`).catch(() => {});
    await until(() => !isRunning(pid));
    return { answer: PASS };
  });

  expect(await rig.run('4')).toExit(0);
  expect(waveTests(rig).map(({ result }) => result)).toEqual(['fail', 'pass']);
  expect(rig.agent.find({ role: 'implement' })[1].prompt).toMatch(/The app died during the test[\s\S]*A book fell off/);
});

browserTest("a tester's WARN fails under --strict, and verify --sync does not get round that", async () => {
  const rig = webRig();
  rig.agent.on(
    { role: 'wave-test' },
    { answer: 'WAVE TEST RESULT:\nSTATUS: WARN\nDESIGN_ISSUES:\n- 4.1: Grey heading' },
  );

  const outcome = await rig.run('4', '--strict', '--max-attempts', '1');

  expect(outcome).toExit(1);
  expect(outcome.output).toContain('Grey heading');
  const sync = await rig.run('verify', '4.1', '--sync');
  expect(sync).toExit(2);
  expect(sync.output).toContain('4.1 failed in the browser');
  expect(rig.statuses(4)['4.1']).not.toContain('x');

  expect(await rig.follow(sync, /phase-run 4/, '--no-wave-test')).toExit(0);
  expect(rig.statuses(4)['4.1']).toContain('x');
});

browserTest('two worktrees serve their own apps at once', async () => {
  const rig = webRig({ phases: { 4: [uiSprint('4.1')], 5: [uiSprint('5.1')] } });
  rig.agent.on({ role: 'implement' }, ({ units }) => ({ write: { 'web/shelf.html': page(`Sprint ${units}`) } }));
  const holds = ['4.1', '5.1'].map((unit) => rig.agent.hold({ role: 'wave-test', unit }, { answer: PASS }));
  const runs = ['4', '5'].map((phase) => rig.start(phase, '--worktree'));

  const calls = await Promise.all(holds.map((hold) => hold.reached()));
  const pages = await Promise.all(calls.map(async ({ env }) => (await fetch(env.PHASE_RUN_URL)).text()));
  for (const hold of holds) hold.release();

  expect(pages).toEqual([page('Sprint 4.1'), page('Sprint 5.1')]);
  for (const run of runs) expect(await run.ended()).toExit(0);
});

for (const signal of ['SIGINT', 'SIGKILL'] as const) {
  browserTest(`no server or browser survives ${signal} in the middle of the smoke pass`, async () => {
    // The server never answers the browser, and notes its own pid when asked.
    const server = `require('node:http').createServer((request, response) => {
      if (request.url === '/') response.end();
      else require('node:fs').writeFileSync('../asked', String(process.pid));
    }).listen(process.env.PORT, '127.0.0.1');`;
    const rig = webRig({ files: { 'server.cjs': server, 'package.json': '{"scripts":{"start":"node server.cjs"}}' } });
    const run = rig.start('4');
    const pid = await until(
      () => rig.exists('../asked') && Number(rig.read('../asked')),
      () => run.output,
    );
    const browsers = () =>
      spawnSync('ps', ['-A', '-ww', '-o', 'args='], { encoding: 'utf8' })
        .stdout.split('\n')
        .filter((line) => line.includes(rig.dir) && /chrom/i.test(line));
    expect(browsers()).not.toEqual([]);

    expect(await run.kill(signal)).toExit(signal === 'SIGINT' ? 130 : 137);

    await until(
      () => !isRunning(pid) && browsers().length === 0,
      () => browsers().join('\n'),
    );
    expect(rig.statuses(4)['4.1']).not.toContain('x');
  });
}
