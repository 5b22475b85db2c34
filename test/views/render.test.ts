import { readFileSync, symlinkSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import fc from 'fast-check';
import { chromium } from 'playwright-core';
import { expect, test } from 'vitest';
import { QUIET_FLAGS } from '../../src/gates/browser/launch.ts';
import { readStepFile } from '../../src/plans/steps/read.ts';
import { html } from '../../src/views/html/html.ts';
import { inlineMarkdown, markdown, withoutMarkup } from '../../src/views/html/markdown.ts';
import { stepOutline } from '../../src/views/render/from-steps.ts';
import { extractPlan } from '../../src/views/render/payload.ts';
import { planPage } from '../../src/views/render/plan-page.ts';
import { browser, browserTest } from '../support/browser.ts';
import { inOrder } from '../support/cli-process.ts';
import { phaseFile, Rig } from '../support/rig.ts';
import { stepPlans } from '../support/step-plan.ts';

const PLAN = `---
status: in-progress
owner: storage team
---
# Plan: Export notes

## Decisions
- Archives are zip files.

## Objective
Let people take their notes away.

## Context
Notes live in one table.

## Files
- src/__tests__/export.ts (new)

## Steps
### Phase: Pack
1. [x] Collect the notes. Why: one query is enough. Verify: none is missing.
2. Write the archive. Verify: it opens.
### Phase: Offer
3. Add the button. Verify: a click downloads it.

## Completion Report
The button is still to come.

## Acceptance Criteria
- [x] Every note is in the archive.
- [ ] It can be downloaded.

## Risks
Large accounts are slow.
`;

const rigWith = (files) => new Rig({ files, git: 'none' });

function groupsOf(page: string) {
  return page
    .split('<section class="phase-group"')
    .slice(1)
    .map((group) => ({
      name: /data-phase="([^"]*)"/.exec(group)?.[1],
      cards: [
        ...group.matchAll(/<article class="step-card[^>]*data-step="(\d+)" data-state="(\w+)">(.*?)<\/article>/gs),
      ].map(([, n, state, body]) => ({ n: Number(n), state, body })),
    }));
}
const statesOf = (page) =>
  groupsOf(page).map(({ name, cards }) => [name, ...cards.map(({ n, state }) => `${n} ${state}`)]);

test('a step plan is written beside itself, with every part in its place', async () => {
  const rig = rigWith({ 'docs/export.md': PLAN });

  const rendered = await rig.cli('render', 'docs/export.md');

  expect(rendered).toExit(0);
  expect(rendered.stdout).toBe('docs/export.html\n');
  const page = rig.read('docs/export.html');
  expect(statesOf(page)).toEqual([
    ['Pack', '1 done', '2 open'],
    ['Offer', '3 open'],
  ]);
  expect(page).toMatch(
    inOrder(
      ...['<main>', 'In progress', 'Export notes', '<progress value="1" max="3"', 'storage team', 'take their notes'],
      ...[
        'one table',
        'zip files',
        '<code>src/__tests__/export.ts</code> .new.',
        'Collect the notes',
        'one query',
        'none is missing',
      ],
      ...['"Done"', 'Every note', '"Open"', 'be downloaded', 'Large accounts', 'still to come'],
    ),
  );
  expect((await rig.cli('render', 'docs/export.md', '-o', '-')).stdout).toBe(page);
  expect(await rig.cli('render', 'docs/export.md')).toExit(0);
});

test("a phase file's sprints are the groups, and none of its other text is left out", async () => {
  const tasks = [{ status: 'x' }, { status: 'BLOCKED' }, { status: 'CUT' }];
  const sprints = phaseFile(4, [{ id: '4.1', tasks, checks: ['npm test'], extra: '### Notes\nMind the cache.' }]);
  const list =
    '# Sprint 4.2 — Lists\n### Tasks\n#### Front\n- [ ] Wrap a\n  long line\n  - a detail\n#### Back\n| # | Task | Owner |\n|-|-|-|\n| 2 | # of rows | storage |\n\n---\n\n## Scope Guard\nNo sync.\n';
  const rig = rigWith({ 'Phase-4-Work.md': `${sprints}\n---\n\n# Later work\n\n${list}` });

  expect(await rig.cli('render', 'Phase-4-Work.md', '-o', 'out/page.html')).toExit(0);

  const page = rig.read('out/page.html');
  expect(statesOf(page)).toEqual([
    ['Part 4.1', '1 done', '2 blocked', '3 cut'],
    ['Lists', '1 open', '2 open'],
  ]);
  expect(page).toMatch(
    inOrder(
      ...['<progress value="1" max="4"', 'What phase 4 is for', 'The goal of 4.1', 'Build piece 1', 'src/4.1/'],
      ...[
        'Part 4.1 works',
        'npm test',
        'Mind the cache',
        'Later work',
        'Front',
        'Wrap a long line',
        'a detail',
        '</article>',
      ],
      ...['Back', '<p># of rows', 'Owner', 'storage', 'No sync'],
    ),
  );
  expect(page.match(/Build piece 1|long line/g)).toHaveLength(2);
  expect((await rig.cli('render', '--extract', 'out/page.html')).stdout).toBe(rig.read('Phase-4-Work.md'));
});

test('a number names a phase, whose commands are shown as written', async () => {
  const commands = ['npx jest src/__tests__/a.js', "grep -c '<br>\\.' *a*.txt | wc -l", 'make __all__'];
  const extra = `### Verification\n- cli: ${commands[0]}\n- **cli:** ${commands[1]} (optional)\n- cli:\n  - ${commands[2]}`;
  const rig = new Rig({ phases: { 3: [{ id: '3.1', extra }] }, files: { 'src/a.js': '' } });
  rig.cwd = rig.path('src');

  expect(await rig.cli('render', '3')).toExit(0);

  const page = rig.read('docs/phases/Phase-3-Work.html');
  for (const command of commands) expect(page).toContain(`<code>${command.replace('<br>', '&lt;br&gt;')}</code>`);
  const missing = await rig.cli('render', '4');
  expect(missing).toExit(2);
  expect(missing.stderr).toMatch(/no file for phase 4.*Phases found: 3/s);
});

const AWKWARD = `\ufeff${PLAN}\n\`</script></template>\` é \u001b[31m\n\n<!-- open`.replaceAll('\n', '\r\n');

test.each([
  ['UTF-8 with a BOM and CRLF', Buffer.from(AWKWARD)],
  ['UTF-16', Buffer.from(AWKWARD, 'utf16le')],
  ['Latin-1', Buffer.from(`${PLAN}café`, 'latin1')],
])('a plan in %s comes back byte for byte, even from a page whose line ends were changed', async (_, bytes) => {
  const rig = rigWith({ 'plan.md': bytes });
  expect(await rig.cli('render', 'plan.md')).toExit(0);
  rig.write({ 'plan.html': rig.read('plan.html').replaceAll('\n', '\r\n') });

  expect(
    await rig.sh('phase-run render --extract plan.html > a.md && phase-run render --extract plan.html -o b.md'),
  ).toExit(0);

  expect(readFileSync(rig.path('a.md'))).toEqual(bytes);
  expect(readFileSync(rig.path('b.md'))).toEqual(bytes);
  expect(await rig.cli('render', '--extract', 'plan.html', '-o', 'plan.md')).toExit(0);
});

test('what cannot be rendered, extracted or safely written is refused, and nothing changes', async () => {
  const page = planPage(stepOutline(readStepFile(Buffer.from(PLAN), 'plan.md')), Buffer.from(PLAN));
  const rig = rigWith({
    'export.md': PLAN,
    'export.html': '<!doctype html><p>Mine</p>',
    'page.html': page,
    'cut.html': page.slice(0, -200),
    'changed.html': page.replace(/(data-digest="\w+">\n)..../, '$1AAAA'),
    'newer.html': page.replace('name="phase-run-plan" content="1"', 'name="phase-run-plan" content="2"'),
    'tasks.md': '# Tasks\n\n- [ ] Feed the cat\n',
    'docs/F01-login/spec.md': '# Login\n',
    'docs/F01-login/plan.md': '# Plan\n',
    'docs/F01-login/contract.md': '# Contract\n',
    'Phase-1-Bad.md': phaseFile(1, [{ id: '1.1', tasks: [{ status: 'perhaps' }] }]),
  });
  symlinkSync('export.md', rig.path('link.html'));
  const before = rig.everything();
  const cases: [string, RegExp][] = [
    ['export.md', /export\.html.*did not write it/],
    ['export.md -o export.md', /the plan itself/],
    ['export.md -o link.html', /the plan itself/],
    ['export.md -o docs', /not a regular file/],
    ['missing.md', /no such file/],
    ['tasks.md', /Only a step plan or a phase file/],
    ['README.md', /Only a step plan or a phase file/],
    ['docs/F01-login', /Only a step plan or a phase file/],
    ['Phase-1-Bad.md', /Phase-1-Bad\.md:\d+.*perhaps/],
    ['page.html', /--extract/],
    ['--extract missing.html', /no such file/],
    ['--extract export.html', /not a page that/],
    ['--extract cut.html', /damaged/],
    ['--extract changed.html', /damaged/],
    ['--extract newer.html', /format 2.*newer/],
    ['--extract page.html -o tasks.md', /differs from the plan/],
  ];

  for (const [args, message] of cases) {
    const { code, stdout, stderr } = await rig.cli('render', ...args.split(' '));
    expect({ args, code, stdout, stderr }).toEqual({
      args,
      code: 2,
      stdout: '',
      stderr: expect.stringMatching(message),
    });
  }
  expect(rig.everything()).toEqual(before);
});

test('any step plan survives render and extract, and its cards are its steps', () => {
  const words = (text: string) => text.match(/[a-z]{3,}/gi) ?? [];
  const property = fc.property(stepPlans, ({ markdown: text }) => {
    const bytes = Buffer.from(text);
    const plan = readStepFile(bytes, 'plan.md').model;

    const page = planPage(stepOutline(readStepFile(bytes, 'plan.md')), bytes);

    const extracted = extractPlan(page, 'plan.html');
    expect(extracted.equals(bytes)).toBe(true);
    expect(readStepFile(extracted, 'plan.md').model).toEqual(plan);
    expect(statesOf(page)).toEqual(
      plan.phases.map(({ name, steps }) => [
        html`${name}`.markup,
        ...steps.map(({ n, done }) => `${n} ${done ? 'done' : 'open'}`),
      ]),
    );
    const cards = groupsOf(page).flatMap((group) => group.cards);
    for (const [at, step] of plan.phases.flatMap((phase) => phase.steps).entries()) {
      const prose = [step.text, step.why, step.verify].join('\n').replace(/^\s*(?:```|~~~).*|&\w+;|\]\(.*?\)/gm, '');
      expect(cards[at].body.replace(/<[^>]*>/g, '')).toMatch(inOrder(...words(prose)));
    }
  });
  fc.assert(property, { seed: 9, numRuns: 100 });
});

test.each([
  ['**a** `<b>` <i>', '<p><strong>a</strong> <code>&lt;b&gt;</code> <span class="raw">&lt;i&gt;</span></p>'],
  ['[a](https://a.test/?b="c")', '<p><a href="https://a.test/?b=&quot;c&quot;" rel="noreferrer">a</a></p>'],
  ['[a][b]\n\n[b]: ../c.md', '<p><a href="../c.md" rel="noreferrer">a</a></p>'],
  ['![a](b.png)', '<p><a href="b.png" rel="noreferrer">Image: a</a></p>'],
  ['[a](JavaScript:b) [c](java&#9;script:d) [e](data:,f) [g](//h) [i](/\\\\j) [k](file:///l)', '<p>a c e g i k</p>'],
  ['\u001b[31mred\u001b[0m\u0007 &#x202e;text', '<p>red text</p>'],
  [
    '| a |\n|---|\n| `b|c` |',
    '<div class="table"><table><thead><tr><th>a</th></tr></thead><tbody><tr><td><code>b|c</code></td></tr></tbody></table></div>',
  ],
  [
    '~~a~~ b<br>c<BR/>d<!-- e --> `<br><!-- f -->`',
    '<p><s>a</s> b<br>c<br>d <code>&lt;br&gt;&lt;!-- f --&gt;</code></p>',
  ],
  ['<!-- a\n\nb -->\n\n<!-- c --> **d** <i>', '<p><strong>d</strong> <span class="raw">&lt;i&gt;</span></p>'],
  ['a <br onclick=b> <!-- c', '<p>a <span class="raw">&lt;br onclick=b&gt;</span> &lt;!-- c</p>'],
  [
    'a/__b__/c.js __init__.py d/*/e/*.ts __f__ **g/**.',
    '<p>a/__b__/c.js __init__.py d/*/e/*.ts <strong>f</strong> <strong>g/</strong>.</p>',
  ],
  ['# a\n## b', '<h3>a</h3><h4>b</h4>'],
])('the markdown %j is safe HTML', (text, expected) => {
  expect(markdown(text).markup.replaceAll('\n', '')).toBe(expected);
});

test('a line is never a block, and markdown too tangled to parse is shown as typed', () => {
  expect(inlineMarkdown('1. *a*').markup).toBe('1. <em>a</em>');
  for (const text of ['*a '.repeat(20_000), '- '.repeat(5000), '['.repeat(50_000)]) {
    expect(markdown(text).markup).toBe(`<pre>${text}</pre>`);
  }
});

browserTest('in a browser, markup in a plan is text: nothing runs and nothing is loaded', async () => {
  const markup = `"><script>window.ran=1</script><img src=a.png onerror="window.ran=1"> ![b](b.png) [c](javascript:window.ran=1)`;
  const spots =
    /storage team|Export notes|zip files|one table|Pack|Collect the notes|it opens|Every note|Risks|to come/g;
  const rig = rigWith({ 'plan.md': PLAN.replace(spots, `$& ${markup}`) });
  expect(await rig.cli('render', 'plan.md')).toExit(0);
  const url = pathToFileURL(rig.path('plan.html')).href;
  const instance = await chromium.launch({ executablePath: browser as string, args: QUIET_FLAGS });
  try {
    const tab = await instance.newPage();
    const seen: string[] = [];
    tab.on('request', (request) => seen.push(request.url()));
    tab.on('console', (message) => seen.push(message.text()));

    await tab.goto(url);

    expect(seen).toEqual([url]);
    expect(await tab.evaluate('window.ran')).toBeUndefined();
    expect(await tab.locator('script, img, [onerror], a[href^=javascript]').count()).toBe(0);
    expect((await tab.innerText('main')).match(/<script>window\.ran=1<\/script>/g)).toHaveLength(10);
    expect(await tab.locator('.phase-group').first().getAttribute('data-phase')).toContain('Pack "><script>');
    expect(await tab.evaluate('getComputedStyle(document.querySelector(".step-card")).display')).toBe('grid');
    await expect(tab.addScriptTag({ content: 'window.ran = 1' })).rejects.toThrow(/Content Security Policy/);
  } finally {
    await instance.close();
  }
});

test.each([
  ['**A** ~~b~~ [c](https://c.test/(1))<br>d<!-- e -->', 'A b c d'],
  ['Test src/__tests__/*.js and __init__.py', 'Test src/__tests__/*.js and __init__.py'],
  ['Read `a_*b*` into a Map<K> &amp; 2 * 3', 'Read `a_*b*` into a Map<K> & 2 * 3'],
  ['1. See https://c.test/a_b_c', '1. See https://c.test/a_b_c'],
])('the title %s is named without its markup', (title, words) => {
  expect(withoutMarkup(title)).toBe(words);
  expect(withoutMarkup(title, 'bare')).toBe(words.replaceAll('`', ''));
});
