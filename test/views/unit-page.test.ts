import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { QUIET_FLAGS } from '../../src/gates/browser/launch.ts';
import { browser, browserTest } from '../support/browser.ts';
import { inOrder } from '../support/cli-process.ts';
import { Rig } from '../support/rig.ts';

const numbered = (word, length) => Array.from({ length }, (_, at) => `${word} ${at + 1}\n`).join('');
const pathsIn = (page) => [...page.matchAll(/class="path">([^<]*)/g)].map(([, path]) => path);

/** A unit's panel in the viewer, and in the report. */
async function panels(rig, unit) {
  const viewer = await (await fetch(`${(await rig.watch()).url}?unit=${unit}`)).text();
  const report = (await rig.cli('report', '--html', '-')).stdout;
  const panel = (page, id) => page.split(`<section class="panel unit" id="${id}"`)[1].split('</section>')[0];
  return [panel(viewer, 'unit'), panel(report, `unit-${unit}`)];
}

browserTest('every file of a change is shown by its whole name, and a citation leads to its line', async () => {
  const task = '**Bold** ~~gone~~ [spec](https://spec.test/) [near](a.md)<br>in src/__tests__/a.js <!-- aside -->';
  const criteria = ['It is *locked*', 'It is far', 'It is untouched', 'It has notes'];
  const rig = new Rig({
    phases: { 1: [{ id: '1.1', title: 'A [**cart**](https://spec.test/)', module: '.', tasks: [task], criteria }] },
    files: {
      'src/cart.js': numbered('cart', 60),
      'src/old name.js': numbered('moved', 20),
      'src/same.js': numbered('same', 30),
      'src/link': 'a file\n',
      'src/gone.js': 'gone\n',
    },
    config: 'check: test -f README.md\n',
  });
  const write = {
    'Cargo.lock': numbered('crate', 2700),
    'src/cart.js': numbered('cart', 60).replace('cart 5\n', 'five\rmore\n++ b/x\n'),
    'src/plan b/notes.md': 'diff --git a/x b/x\nno line end',
    'src/say "hé"\t日本.txt': 'hello\n',
    'src/logo.png': Buffer.from([0x89, 0, 1, 0xff]),
  };
  const sh = 'mv "src/old name.js" "src/new name.js" && ln -sf same.js src/link';
  rig.agent.on({ role: 'implement' }, { work: false, write, sh, remove: ['src/gone.js'] });
  const verdicts = {
    '1.1 | 1': 'MET | Cargo.lock:2500 pins it',
    '1.1 | 2': 'MET | `src/cart.js` line 40, and not src/cart.js:900',
    '1.1 | 3': 'MET | see (src/same.js:12-14) and src/new name.js#L7',
    '1.1 | 4': 'MET | `src/plan b/notes.md:2`',
  };
  rig.agent.on({ role: 'review' }, { verdicts });
  expect(await rig.run('1')).toExit(0);
  expect(await rig.cli('report', '--html', '../report.html')).toExit(0);

  const instance = await chromium.launch({ executablePath: browser as string, args: QUIET_FLAGS });
  onTestFinished(() => instance.close());
  const page = await instance.newPage({ viewport: { width: 360, height: 700 }, reducedMotion: 'reduce' });
  for (const url of [`${(await rig.watch()).url}?unit=1.1`, pathToFileURL(join(rig.dir, 'report.html')).href]) {
    await page.goto(url);
    expect(await page.locator('.diff > summary').allTextContents()).toEqual([
      'src/cart.js +2 −1',
      'src/gone.js deleted+0 −1',
      'src/link mode 100644 → 120000+1 −1',
      'src/logo.png new · binary',
      'src/new name.js renamed from src/old name.js',
      'src/plan b/notes.md new+2 −0',
      'src/say "hé"\\t日本.txt new+1 −0',
      'Cargo.lock new · generated+2700 −0',
      'README.md ',
      'src/same.js ',
    ]);
    const file = (name) => page.locator('.diff', { has: page.locator('.path', { hasText: name }) });
    const rows = await file('cart.js')
      .locator('.code > *')
      .evaluateAll((all) => all.map((row) => [row.dataset.old, row.dataset.new, row.textContent].join('|')));
    expect(rows.slice(0, 8)).toEqual([
      '||⋯ 1 line',
      '2|2|cart 2',
      '3|3|cart 3',
      '4|4|cart 4',
      '5||cart 5',
      '|5|fivemore',
      '|6|++ b/x',
      '6|7|cart 6',
    ]);
    expect(await file('cart.js').getAttribute('open')).toBe('');
    expect(await file('Cargo.lock').getAttribute('open')).toBeNull();

    const reached = [];
    for (const link of await page.locator('[id$=-criteria] a.citation').all()) {
      await link.click();
      const target = page.locator(':target');
      await target.waitFor();
      reached.push([await link.textContent(), (await target.textContent())?.slice(0, 14)]);
    }
    expect(reached).toEqual([
      ['Cargo.lock:2500', 'crate 2500'],
      ['src/cart.js', 'cart 39'],
      ['src/cart.js:900', '⋯ 1 linecart 2'],
      ['src/same.js:12-14', 'same 12'],
      ['src/new name.js#L7', 'moved 7'],
      ['src/plan b/notes.md:2', 'no line end'],
    ]);

    expect((await page.locator('[id$=-tasks] li > div').innerHTML()).trim()).toBe(
      '<strong>Bold</strong> <s>gone</s> <a href="https://spec.test/" rel="noreferrer">spec</a> near<br>in src/__tests__/a.js',
    );
    expect(await page.locator('.node .title').innerText()).toBe('A cart');
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  }
});

test.each([
  ['a wave', []],
  ['--isolate', ['--isolate']],
])('in %s, a parked unit and its sibling that passed each show their own diff', async (_, flags) => {
  const rig = new Rig({ phases: { 1: ['1.1', '1.2'] }, config: 'check: test -f README.md\n' });
  rig.agent.on({ role: 'review' }, { verdicts: { '1.2 | 1': 'NOT_MET | src/1.2/task-1.txt:1 is wrong' } });
  await rig.run('1', '--keep-going', '--max-attempts', '1', ...flags);
  expect(rig.statuses(1)).toEqual({ '1.1': ['x'], '1.2': ['—'] });

  for (const unit of ['1.1', '1.2'])
    for (const panel of await panels(rig, unit)) {
      expect(pathsIn(panel)).toEqual([`src/${unit}/task-1.txt`]);
      const [, anchor] = /class="citation" href="#([^"]+)"/.exec(panel) ?? [];
      expect(panel).toContain(`<div id="${anchor}" data-old="" data-new="1"><ins>work of ${unit}, task 1</ins>`);
    }
});

test('a parked task shows its diff, less a secret that no gate has seen', async () => {
  const key = `ghp_${'k3Xq9Zt7Lm2Vb8Rw4Yc6Hn1Jd5Fg0Ps3Ae7U'}`;
  const rig = new Rig({ files: { 'TASKS.md': '- [ ] Add a cart\n' }, config: 'check: test -f README.md\n' });
  const write = { 'cart.js': 'a cart\n', 'key.js': `const key = '${key}';\n` };
  rig.agent.on({ role: 'implement' }, { work: false, write, exit: 1 });
  expect(await rig.run('work', '--max-attempts', '1')).toExit(1);

  const page = (await rig.cli('report', '--html', '-')).stdout;
  expect(page).toMatch(inOrder('Parked', 'a secret was found there: key.js', '<ins>a cart</ins>'));
  expect(page).not.toContain(key);
});

test('a finding links to the line that it is about', async () => {
  const suite = (name) => `const { test } = require('node:test');\n\n${name}('adds', () => {});\n`;
  const rig = new Rig({
    files: { 'TASKS.md': '- [ ] T-1 Add up\n', 'a.test.js': suite('test') },
    config: 'check: "true"\n',
  });
  rig.agent.on({ role: 'implement' }, { work: false, write: { 'a.test.js': suite('test.skip') } });
  expect(await rig.run('work', '--max-attempts', '1')).toExit(1);

  const page = await (await fetch(`${(await rig.watch()).url}?unit=T-1`)).text();
  const [, anchor] = /Finding<\/span><div>(?:(?!<\/li>).)*?class="citation" href="#([^"]+)"/.exec(page) ?? [];
  expect(page).toContain(`<div id="${anchor}" data-old="" data-new="3"><ins>test.skip(`);
});

test('a unit shows its proof, and its new, known and flaky failures', async () => {
  const suite = (tests) =>
    `const { test } = require('node:test'), { ok } = require('node:assert'), fs = require('node:fs');
const { value } = require('../src/a.js');
${Object.entries(tests)
  .map(([title, body]) => `test('${title}', () => { ${body}; });\n`)
  .join('')}`;
  const old = {
    'was red': 'ok(value < 0)',
    'is small': 'ok(value < 3)',
    moody: 'const { FLIP } = process.env; if (value === 2 && !fs.existsSync(FLIP)) ok(fs.writeFileSync(FLIP, ""))',
  };
  const rig = new Rig({
    phases: { 1: [{ id: '1.1', module: '.' }] },
    files: { 'src/a.js': 'exports.value = 1;\n', 'test/old.test.js': suite(old) },
    config: 'check: node --test\n',
  });
  rig.env.FLIP = join(rig.dir, 'flip');
  rig.agent.on({ role: 'implement' }, ({ attempt }) => ({
    work: false,
    write: { 'src/a.js': `exports.value = ${4 - attempt};\n`, 'test/a.test.js': suite({ grew: 'ok(value > 1)' }) },
  }));
  expect(await rig.run('1', '--prove', '--allow-red')).toExit(0);

  for (const panel of await panels(rig, '1.1')) {
    const [now, attempts] = panel.replace(/<[^>]*>/g, ' ').split(' Attempts ');
    expect(now).toMatch(
      inOrder('Proof', '1 test fails on the old source', 'grew', 'Known', 'was red', 'Flaky', 'moody'),
    );
    expect(now).not.toContain('New failure');
    expect(attempts).toMatch(/New failure +1 test failed with this work +test\/old.test.js &gt; is small +!/);
  }
});
