import { appendFileSync, symlinkSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { htmlReport } from '../../src/views/web/report.ts';
import { browserTest } from '../support/browser.ts';
import { fakeClaude } from '../support/fake-claude.ts';
import { Rig } from '../support/rig.ts';
import { open } from './page.ts';

const PNG = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==',
  'base64',
);
const LOG = 'docs/phases/.runs/phase-2.jsonl';

/** Sends the path as it is written, which `fetch` would tidy. */
function ask(url, path, options = {}) {
  return new Promise((done, fail) => {
    request({ host: '127.0.0.1', port: new URL(url).port, path, agent: false, ...options }, async (response) => {
      done({ status: response.statusCode, headers: response.headers, body: Buffer.concat(await response.toArray()) });
    })
      .on('error', fail)
      .end();
  });
}

function logLine(second, sprint, gate, result, more = {}) {
  const ts = `2026-03-02T09:00:${String(second).padStart(2, '0')}Z`;
  return `${JSON.stringify({ v: 1, ts, phase: 2, wave: 1, sprint, gate, result, attempt: 1, max: 3, ...more })}\n`;
}

browserTest('an open page follows a run through a retry, beside a second worktree, to its end', async () => {
  const rig = new Rig({
    phases: { 4: ['4.1', { id: '4.2', depends: 'Sprint 4.1' }], 5: ['5.1'] },
    config: 'check: test -f README.md\n',
  });
  fakeClaude(rig, 0.25);
  const { viewer, url } = await rig.watch();
  const { page, shows } = await open(url);
  await shows('h1', 'Nothing has run here yet');

  rig.agent.on({ role: 'review', unit: '4.1', times: 1 }, { verdicts: { '4.1 | 1': 'NOT_MET | README.md:1 is off' } });
  const retry = rig.agent.hold({ role: 'implement', unit: '4.1', attempt: 2 });
  const held = rig.agent.hold({ role: 'implement', unit: '5.1' });
  const other = rig.spawn(['phase-run', '5', '--worktree', '--agent', 'claude']);
  await held.reached();
  await page.waitForURL(/tree=phase-5/);
  const run = rig.spawn(['phase-run', '4', '--agent', 'claude', '--max-cost', '5']);
  await retry.reached();
  await shows('.trees a', 'Phase 4');
  expect(await page.textContent('h1')).toBe('Phase 5 — Work');
  await page.locator('.trees a', { hasText: 'Phase 4' }).click();
  await shows('.says', 'Retrying Sprint 4.1 (attempt 2/3).');
  await shows('.figures', '$0.50 of $5.00');
  expect(await page.title()).toBe('● Running 0/2 · Phase 4 — Work · project');
  expect(await page.locator('.trees a').allInnerTexts()).toEqual([
    expect.stringMatching(/Phase 4.*Running/s),
    expect.stringMatching(/Phase 5.*Running/s),
  ]);
  expect(await page.locator('.across path').count()).toBe(1);
  expect(await page.locator('#timeline .retry').count()).toBe(1);
  const { dir } = rig.journal().findLast(({ type }) => type === 'call.started');
  appendFileSync(join(dir, 'activity.jsonl'), '{"v":1,"kind":"tool","text":"Edit <b>total.ts</b>"}\n');
  await shows('#now', 'Edit <b>total.ts</b>');

  // By keyboard alone: to the unit, then into its failed attempt.
  const tabTo = async (text) => {
    for (let n = 0; n < 15; n++) {
      await page.keyboard.press('Tab');
      if ((await page.evaluate(() => document.activeElement.textContent)).includes(text)) return;
    }
    throw new Error(`Tab never reached ${text}`);
  };
  await tabTo('Sprint 4.1');
  expect(await page.evaluate(() => getComputedStyle(document.activeElement).outlineStyle)).toBe('solid');
  await page.keyboard.press('Enter');
  await page.waitForURL(/unit=4\.1/);
  await shows('#unit-criteria', /Not met.*README\.md:1 is off/s);
  await tabTo('Verify failed');
  await page.evaluate(() => getSelection().selectAllChildren(document.querySelector('#unit h2')));
  const icon = await page.locator('link[rel=icon]').getAttribute('href');

  retry.release();
  expect(await run.ended()).toExit(0);
  await shows('.hero .badge', 'Done');
  await shows('#unit-criteria', '✓ Met');
  await shows('#unit-changes', 'src/4.1/task-1.txt');
  expect(await page.locator('link[rel=icon]').getAttribute('href')).not.toBe(icon);
  expect(
    await page.evaluate(() => [
      document.activeElement.textContent,
      document.activeElement.parentElement.open,
      String(getSelection()),
    ]),
  ).toEqual([expect.stringContaining('Verify failed'), true, 'Sprint 4.1 — Part 4.1']);

  other.child.kill('SIGKILL');
  await shows('.trees a', /Phase 5.*Interrupted/s);
  held.release();
  await page.locator('.trees a', { hasText: 'Phase 5' }).click();
  await shows('#next', /phase-run 5 .*--worktree/);
  expect(await viewer.kill('SIGINT')).toExit(0);
  await shows('#gone', 'The viewer has stopped');
});

browserTest('markup and escape codes in a plan, a diff and an agent’s words show as text', async () => {
  const nasty = (word) => `A <script>window.ran=1</script>\u001b[31m${word}\u001b[0m`;
  const shown = (word) => `<script>window.ran=1</script>${word}`;
  const rig = new Rig({
    phases: { 4: [{ id: '4.1', title: nasty('title'), tasks: [nasty('task')], criteria: [nasty('criterion')] }] },
    config: 'check: test -f README.md\n',
  });
  const write = { 'src/4.1/a.html': `${nasty('diff')} hush-hush-0123\n`, 'src/4.1/z.txt': 'line\n'.repeat(5000) };
  rig.agent.on({ role: 'implement' }, { write, claim: { completed: [1], notes: nasty('notes') } });
  expect(await rig.run('4')).toExit(0);
  const first = rig.journal();
  expect(await rig.run('4')).toExit(0);
  const before = rig.everything();
  rig.env.SHOP_TOKEN = 'hush-hush-0123';

  const { url } = await rig.watch();
  const { page, shows } = await open(url, { viewport: { width: 360, height: 700 }, colorScheme: 'dark' });
  await page.locator('#runs summary').click();
  await page.locator('#runs a').first().click();
  await shows('#earlier', 'This is not the last run that built anything');
  await page.locator('#earlier a').click();
  await page.locator('#earlier').waitFor({ state: 'detached' });
  await page.locator('.node').click();
  await shows('#unit-changes', 'The diff is cut short');
  const text = await page.locator('main').textContent();
  for (const word of ['title', 'task', 'criterion', 'notes', 'diff [masked]']) expect(text).toContain(shown(word));
  expect(text).not.toContain('\u001b');
  expect(await page.evaluate(() => [window.ran, document.scripts.length])).toEqual([undefined, 1]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  expect(rig.everything()).toEqual(before);

  await page.goto('about:blank');
  await page.setContent(htmlReport(first));
  for (const word of ['title', 'criterion', 'notes']) expect(await page.textContent('main')).toContain(shown(word));
  expect(await page.evaluate(() => document.scripts.length)).toBe(0);
});

browserTest('a bare run log is found, or named, and followed as it grows', async () => {
  const lines = logLine(1, '2.1', 'implement', 'pass') + logLine(9, '2.1', 'verify', 'fail', { summary: 'no slug' });
  const rig = new Rig({ git: 'none', files: { [LOG]: `${lines}not json\n` } });
  const found = await rig.watch();
  expect(await (await fetch(found.url)).text()).toContain('Verify — 2.1: no slug');

  const { page, shows } = await open((await rig.watch(LOG)).url);
  await shows('.node', /Sprint 2\.1.*Failed/s);
  await shows('#damaged', 'Skipped 1 line');
  const rest = logLine(20, '2.1', 'implement', 'pass', { attempt: 2 }) + logLine(30, '2.1', 'doc_sync', 'pass');
  appendFileSync(rig.path(LOG), rest);
  await shows('.node', /Done · attempt 2\/3/);
  expect(await page.locator('h1').textContent()).toBe('Phase 2');
  rig.write({ [LOG]: logLine(40, '2.7', 'implement', 'start') });
  await shows('.node', 'Sprint 2.7');
  expect(await page.locator('.node').count()).toBe(1);
});

test('it serves only its own page and screenshots, to whoever has its address', async () => {
  const shots = 'docs/phases/.runs/screenshots';
  const rig = new Rig({
    files: { [`${shots}/home.png`]: PNG, [`${shots}/text.png`]: 'private', 'logo.png': PNG, '../outside.png': PNG },
  });
  symlinkSync(rig.path('../outside.png'), rig.path(`${shots}/link.png`));
  symlinkSync(rig.dir, rig.path(`${shots}/folder`));
  const others = ['text.png', 'link.png', 'folder/outside.png', '../../../../logo.png', 'gone.png'];
  const screenshots = ['home.png', ...others].map((name) => `${rig.path(shots)}/${name}`);
  const result = {
    gate: 'wave_test',
    status: 'PASS',
    checks: [],
    verdicts: [],
    findings: [],
    affected: [],
    changed: [],
  };
  const entries = [
    {
      type: 'run.started',
      workflow: 'phase',
      argv: ['phase-run', '4'],
      command: 'phase-run 4',
      root: rig.root,
      pid: 1,
      maxAttempts: 3,
    },
    {
      type: 'gate.finished',
      units: ['4.1'],
      attempt: 1,
      result: { ...result, browser: { routes: ['/'], viewports: [375], screenshots } },
    },
  ].map((event) => ({ v: 1, ts: '2026-03-02T09:00:00Z', run: 'one', ...event }));
  rig.write({ '.git/phase-run/journal.jsonl': entries.map((entry) => `${JSON.stringify(entry)}\n`).join('') });
  const { url } = await rig.watch();
  const base = new URL(url).pathname;
  const status = async (path, options) => (await ask(url, path, options)).status;

  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/[\w-]{24}\/$/);
  const { headers, body } = await ask(url, `${base}?unit=4.1`);
  expect(headers).toMatchObject({ 'x-content-type-options': 'nosniff', 'referrer-policy': 'no-referrer' });
  expect(headers['content-security-policy']).toMatch(/^default-src 'none'.*script-src 'sha256-.*ancestors 'none'$/);
  expect(String(body).match(/<img /g)).toHaveLength(1);
  expect(await status(base, { headers: { 'if-none-match': headers.etag } })).toBe(304);
  expect(await status(base, { method: 'HEAD' })).toBe(200);
  expect(await status(base, { method: 'POST' })).toBe(405);
  for (const path of ['/', '/screenshot?id=0', `/x${base.slice(1)}`, `/${'a'.repeat(24)}/screenshot?id=0`])
    expect(await status(path), path).toBe(403);
  for (const host of ['example.invalid', 'localhost.example.invalid', '127.0.0.1.example.invalid:80'])
    expect(await status(base, { headers: { host } }), host).toBe(403);

  expect((await ask(url, `${base}screenshot?id=0`)).body).toEqual(PNG);
  const ids = [1, 2, 3, 4, 5, 6, -1, 'length', '', rig.path('logo.png')].map((id) => `screenshot?id=${id}`);
  for (const path of [...ids, '../README.md', '%2e%2e/logo.png', 'journal.jsonl', '?tree=..', '?run=..'])
    expect(await status(base + path), path).toBe(404);
  expect(htmlReport(entries).match(/data:image\/png;base64,[^"]+/g)).toEqual([
    `data:image/png;base64,${PNG.toString('base64')}`,
  ]);

  const named = await rig.watch('.git/phase-run/journal.jsonl');
  expect(await (await fetch(named.url)).text()).toContain('Interrupted');
  const refusals = [
    [['--port', new URL(url).port], 'is in use'],
    [['missing.jsonl'], 'There is no such file'],
    [['docs'], 'This is not a file'],
    [['README.md'], 'No line of this file is from a run log'],
  ];
  for (const [args, message] of refusals) {
    const refused = await rig.cli('watch', ...args);
    expect(refused).toExit(2);
    expect(refused.stderr).toContain(message);
  }
});

test('a file in which the gate found a secret is left out of the diff', async () => {
  const key = `ghp_${'k3Xq9Zt7Lm2Vb8Rw4Yc6Hn1Jd5Fg0Ps3Ae7U'}`;
  const rig = new Rig({ phases: { 4: ['4.1'] } });
  rig.agent.on({ role: 'implement' }, { write: { 'src/4.1/key.js': `export const key = '${key}';\n` } });
  expect(await rig.run('4', '--max-attempts', '1')).toExit(1);

  const page = await (await fetch(`${(await rig.watch()).url}?unit=4.1`)).text();
  expect(page).toContain('a secret was found there: src/4.1/key.js');
  expect(page).toContain('<ins>work of 4.1, task 1</ins>');
  expect(page).not.toContain(key);
});
