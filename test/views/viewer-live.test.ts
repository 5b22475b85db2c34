import { appendFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { acquireLock } from '../../src/journal/locks/lock.ts';
import { htmlReport } from '../../src/views/web/report.ts';
import { browserTest } from '../support/browser.ts';
import { Rig } from '../support/rig.ts';
import { check, claim, gate, PLAN, schedule, started, unit, usage, wave } from './entries.ts';
import { open } from './page.ts';

const LONG_TITLE = 'Refund an order in part, and keep the ledger and the invoice in step with each other';

/** A live run under --isolate whose journal the test writes, one entry every five seconds. */
async function liveRun() {
  const rig = new Rig({ git: 'none' });
  const dir = rig.path('../store');
  mkdirSync(dir);
  const lock = acquireLock(dir, { command: 'phase-run 4' });
  onTestFinished(() => lock.release());
  const entries = [];
  const began = Date.now() - 200_000;
  const write = (events, shared = {}) => {
    for (const event of events) {
      entries.push({ v: 2, run: 'r1', ts: new Date(began + entries.length * 5000).toISOString(), ...shared, ...event });
      appendFileSync(join(dir, 'journal.jsonl'), `${JSON.stringify(entries.at(-1))}\n`);
    }
  };
  const begin = (id, role) => {
    const call = `${id}-${role}`;
    mkdirSync(join(dir, call));
    return {
      type: 'call.started',
      call,
      key: call,
      role,
      units: [id],
      agent: 'claude',
      attempt: 1,
      dir: join(dir, call),
    };
  };
  const end = (id, role) => ({ type: 'call.finished', call: `${id}-${role}`, ms: 5000, usage: usage(0.25) });
  const passed = (id, name) => ({ ...gate('PASS', { gate: name, verdicts: [] }), units: [id] });
  const start = (id, worker) => {
    write([
      { ...wave(), wave: id, job: id, plan: PLAN, units: { [id]: 'a' }, placement: { root: `/workspaces/${id}` } },
    ]);
    write(
      [
        { type: 'remote.assigned' },
        { type: 'unit.started', unit: id, title: '', tasks: [1], attempt: 1 },
        begin(id, 'implement'),
      ],
      { job: id, worker },
    );
  };
  const verify = (id, worker) => {
    const starts = (name) => ({ type: 'gate.started', gate: name, units: [id], attempt: 1, claims: {} });
    write(
      [
        end(id, 'implement'),
        { type: 'unit.implemented', unit: id, claim: claim() },
        starts('verify'),
        { type: 'check.started', command: 'npm test' },
        { type: 'check.finished', result: check() },
        begin(id, 'review'),
        end(id, 'review'),
        passed(id, 'verify'),
      ],
      { job: id, worker },
    );
    write([{ type: 'remote.returned' }, starts('merge')], { job: id });
  };
  const land = (id) => write([passed(id, 'merge'), { type: 'wave.closed', outcome: 'passed', tree: 't' }], { job: id });

  const units = [
    unit('4.1', ['open'], { title: LONG_TITLE }),
    unit('4.2'),
    unit('4.3'),
    unit('4.4', ['open'], { dependsOn: ['4.1'] }),
  ];
  write([
    { ...started(), pid: process.pid },
    { type: 'plan.scheduled', schedule: schedule({ units, waves: [['4.1', '4.2', '4.3'], ['4.4']] }) },
  ]);
  start('4.1', 'alpha');
  start('4.2', 'beta');
  start('4.3', 'alpha');
  verify('4.2', 'beta');
  verify('4.1', 'alpha');
  const { url } = await rig.watch(join(dir, 'journal.jsonl'));
  return { url, dir, entries, write, start, verify, land };
}

browserTest('the page shows isolated jobs, their workers, the merge queue, costs and live actions', async () => {
  const run = await liveRun();
  const { page, shows } = await open(run.url);
  const texts = (selector) => page.locator(selector).allTextContents();
  const cells = (row) => page.locator('#costs tr', { hasText: row }).locator('td').allTextContents();
  const LANES = ['Sprint 4.1', 'Sprint 4.2', 'Sprint 4.3', 'Merge queue', 'Worker alpha', 'Worker beta', ''];

  expect(await page.textContent('#graph .key')).toContain('each sprint has its own workspace');
  expect(await texts('.node .state')).toEqual([
    'In the merge queue · on alpha',
    'In the merge queue · on beta',
    'Building · on alpha',
    'To do',
  ]);
  expect(await page.textContent('#merge-queue')).toBe('Merge queue: Sprint 4.2, Sprint 4.1');
  expect(await texts('.lane > :first-child')).toEqual(LANES);
  const bars = (lane) => page.locator('.lane').nth(LANES.indexOf(lane)).locator('rect');
  const shapes = (lane) =>
    bars(lane).evaluateAll((all) => all.map((bar) => `${bar.classList[0]} ${bar.getAttribute('y')}`));
  expect(await shapes('Sprint 4.1')).toEqual(['build 4', 'check 4', 'judge 4']);
  expect(await shapes('Merge queue')).toEqual(['merge 4', 'merge 22']);
  expect(await shapes('Worker alpha')).toEqual(['build 4', 'build 22', 'check 4', 'judge 4']);
  expect(await bars('Worker beta').first().textContent()).toBe('Sprint 4.2: Implementer, on beta: 25s');

  expect(await page.textContent('.figures')).toMatch(/Cost\$1\.00.*Tokens85\.2k1\.2k out/s);
  expect(await cells('Sprint 4.2')).toEqual(['2', '10s', '2.0k', '40.0k', '600', '$0.50']);
  expect(await cells('Sprint 4.3')).toEqual(['1', '—', '—', '—', '—', '—']);
  for (const text of ['Read a.ts', 'Read b.ts', 'Edit b.ts', 'Bash npm test'])
    appendFileSync(join(run.dir, '4.3-implement/activity.jsonl'), `${JSON.stringify({ v: 1, kind: 'tool', text })}\n`);
  await shows('#now', 'Bash npm test');
  expect(await texts('.actions li')).toEqual(['Read b.ts', 'Edit b.ts', 'Bash npm test']);
  expect(await page.textContent('#now')).toContain('Implementer · claude · on alpha');

  await page.setViewportSize({ width: 360, height: 700 });
  const title = await page
    .locator('.node .title')
    .first()
    .evaluate((one) => [one.scrollWidth - one.clientWidth, one.scrollHeight - one.clientHeight, one.clientHeight > 40]);
  expect(title).toEqual([0, 0, true]);
  expect((await page.locator('.needs').boundingBox()).width).toBeGreaterThan(40);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);

  run.verify('4.3', 'alpha');
  for (const id of ['4.2', '4.1', '4.3']) run.land(id);
  await shows('#merge-queue', 'empty');
  expect(await cells('Total')).toEqual(['6', '30s', '6.0k', '120.0k', '1.8k', '$1.50']);
  expect(await texts('.actions li')).toEqual([]);

  await page.goto('about:blank');
  await page.setContent(htmlReport(run.entries));
  expect(await texts('.lane > :first-child')).toEqual(LANES);
  expect(await texts('.node .state')).toEqual(['Done · on alpha', 'Done · on beta', 'Done · on alpha', 'To do']);
});

browserTest('the log stays where it is while it is read, and so do a selection and an open fold', async () => {
  const run = await liveRun();
  let n = 0;
  const log = (length) =>
    run.write(
      Array.from({ length }, () => ({
        type: 'notice',
        notice: { kind: 'warning', problem: { message: `Line ${++n}.` } },
      })),
    );
  log(60);
  const { page, shows } = await open(`${run.url}?unit=4.1`, { viewport: { width: 1280, height: 1100 } });
  await page.locator('#unit summary', { hasText: 'Verify passed' }).click();
  const line = page.locator('#feed li', { hasText: 'Line 5.' });
  await line.evaluate((item) => {
    // Not every browser anchors a scroll by itself.
    document.styleSheets[0].insertRule('* { overflow-anchor: none; }');
    item.closest('.scroll').scrollTop = 1e6;
    getSelection().selectAllChildren(item.querySelector('.signed span'));
  });
  const { y } = await line.boundingBox();
  const expectStill = async () => {
    await shows('#feed li', `Line ${n}.`);
    expect(Math.abs((await line.boundingBox()).y - y)).toBeLessThan(2);
    expect(await page.evaluate(() => String(getSelection()))).toContain('Line 5.');
    expect(await page.locator('#unit details[open] summary').allTextContents()).toEqual([
      expect.stringContaining('Verify passed'),
    ]);
  };

  // "Right now", above the log, first grows and then shrinks. The line falls out of the latest 60 too.
  run.start('4.4', 'beta');
  log(20);
  await expectStill();
  for (const id of ['4.2', '4.1']) run.land(id);
  log(1);
  await expectStill();

  await line.evaluate((item) => {
    item.closest('.scroll').scrollTop = 0;
    getSelection().removeAllRanges();
  });
  log(1);
  await shows('#feed li:first-child', `Line ${n}.`);
  expect(await page.locator('#feed li').count()).toBe(60);
  expect(await page.locator('#feed .scroll').evaluate((one) => one.scrollTop)).toBe(0);
});
