import { describe, expect, test } from 'vitest';
import { HEADER, PATH, problemsOf, read, sprint } from './support.ts';

const FULL = `---
owner: shop
---
# Phase 01 — Checkout

Keep it small.

---

# Sprint 1.1 — Cart

### Goal
A cart
holds items.

### Tasks
| Status | # | Task | Module | Reference |
|---|---|---|---|---|
| — | 1 | Parse \`a | b\` and c \\| d | src/cart/, \`src/*.{ts,js}\`<br>app/(auth)/ (new) | [prices](docs/prices.md#net) |
| MANUAL | 2 | Order a card reader |
| x | 3 | Describe it | README.md |

### Acceptance Criteria
- [ ] An empty cart costs 0
- It refuses:
  - no items

### Dependencies
- Sprint 0.2 (prices)

### Notes
Mind rounding.

### Verification
- assert: Totals are whole cents
- cli: \`npm test -- 'a/**/*_b_'\`
- cli: npm run lint (optional)

---

## Scope Guard
No coupons.
`;

const first = (text) => read(text).units[0];
const tasksOf = (text) => first(text).tasks.map((task) => `${task.n} ${task.status} ${task.text}`);

test('reads every part of a phase file', () => {
  expect(read(FULL)).toMatchObject({
    format: 'phase',
    title: 'Checkout',
    context: '# Phase 01 — Checkout\n\nKeep it small.\n\n## Scope Guard\nNo coupons.',
    warnings: [],
    units: [
      {
        id: '1.1',
        title: 'Cart',
        line: 10,
        goal: 'A cart holds items.',
        text: FULL.slice(FULL.indexOf('# Sprint'), FULL.indexOf('\n\n---\n\n## Scope')),
        tasks: [
          {
            text: 'Parse `a | b` and c | d',
            modules: ['src/cart/', 'src/*.{ts,js}', 'app/(auth)/'],
            references: ['docs/prices.md#net'],
            line: 19,
          },
          { n: 2, status: 'manual', modules: [] },
          { n: 3, status: 'done', modules: ['README.md'] },
        ],
        criteria: ['An empty cart costs 0', 'It refuses: no items', 'Totals are whole cents'],
        checks: [
          { command: "npm test -- 'a/**/*_b_'", optional: false },
          { command: 'npm run lint', optional: true },
        ],
        dependsOn: ['0.2'],
        followsPrevious: false,
      },
    ],
  });
});

test.each([
  ['CRLF and a BOM', `\ufeff${FULL.replaceAll('\n', '\r\n')}`],
  ['CR', FULL.replaceAll('\n', '\r')],
  ['no final newline', FULL.trimEnd()],
  ['UTF-16 LE', Buffer.from(`\ufeff${FULL}`, 'utf16le')],
  ['UTF-16 BE', Buffer.from(`\ufeff${FULL}`, 'utf16le').swap16()],
  ['Windows-1252', Buffer.from(FULL.replaceAll('—', '\x97'), 'latin1')],
])('reads the same plan with %s', (_, bytes) => {
  expect(read(bytes)).toEqual(read(FULL));
});

test.each([
  ['sprints deeper than their sections', FULL.replace('# Sprint', '#### Sprint')],
  ['one level throughout', FULL.replace('# Sprint', '## Sprint').replaceAll('### ', '## ')],
  ['bold labels', FULL.replace(/### (.*)/g, '**$1:**')],
  ['bold labels and no blank lines', FULL.replace(/\n### (.*)/g, '**$1**')],
  ['aliases', FULL.replace('Acceptance Criteria', 'DONE WHEN').replace('Dependencies', '🔗 Depends on')],
  ['a comment between rows', FULL.replace('| MANUAL', '<!-- | — | 9 | Not yet | -->\n\n| MANUAL')],
  ['no-break spaces', FULL.replace(/^(#+|-) /gm, '$1\u00a0')],
  ['layout tags', FULL.replace('### Tasks', '<br>\n### Tasks')],
])('reads the same sprint with %s', (_, text) => {
  const essence = ({ text: _text, digest, line, tasks, ...unit }) => [unit, tasks.map(({ line, ...task }) => task)];
  expect(essence(first(text))).toEqual(essence(first(FULL)));
  expect(read(text).context).toContain('No coupons.');
});

describe('sprint headings', () => {
  test.each([
    ['## sprint 1.10: Ten', '1.10', 'Ten'],
    ['### SPRINT 1.2.5 – 支払い', '1.2.5', '支払い'],
    ['#### Sprint 1.5b - `Half` ##', '1.5b', '`Half`'],
    ['# Sprint 01.1 2FA', '1.1', '2FA'],
    ['## 🚀 **Sprint 1.1 — Go**', '1.1', 'Go'],
    ['Sprint 1.1. Under\n===', '1.1', 'Under'],
  ])('%s', (heading, id, title) => {
    expect(first(`${heading}\n- [ ] a`)).toMatchObject({ id, title });
  });

  test.each([
    ['```md', '```'],
    ['````\n```', '```\n````'],
    ['~~~', '~~~'],
    ['<!--', '-->'],
  ])('there are no sprints or tasks inside %j', (open, close) => {
    const plan = read(`# Sprint 1.1\n- [ ] real\n\n${open}\n- [ ] no\n${sprint('1.2')}${close}\n${sprint('1.3')}`);
    expect(plan.units.map((unit) => `${unit.id} ${unit.tasks.length}`)).toEqual(['1.1 1', '1.3 1']);
  });

  test('a repeated id with no tasks is prose', () => {
    const plan = read(
      `## Sprint 1.1\n- [ ] a\n## Acceptance Criteria\n### Sprint 1.1\n- [ ] b\n# Sprint 1.1 retro\nFine.`,
    );
    expect(plan.units.map((unit) => unit.text)).toEqual(['## Sprint 1.1\n- [ ] a']);
    expect(plan.context).toMatch(/^## Acceptance.*Fine\.$/s);
  });

  test('work that will not run is warned of', () => {
    const plan = read(
      `${sprint('1.1')}${sprint('1.2').replace('Sprint', 'Sprnt').replace('### Tasks', '')}\`\`\`\n${sprint('1.3')}`,
    );
    expect(plan.warnings.map((warning) => warning.message)).toEqual([
      expect.stringContaining('in no sprint'),
      expect.stringContaining('never closed'),
    ]);
  });
});

describe('tasks', () => {
  test.each([
    ['open', ['—', '–', '-', '', '[ ]', 'TODO', '⬜ Pending', '🔴 Not Started', '⬜']],
    ['active', ['~', 'WIP', '🔄 In progress']],
    ['done', ['x', '[X]', '✅', '✔️', '**Done**', '`completed`', '_done_']],
    ['blocked', ['⛔ blocked']],
    ['manual', ['**MANUAL**']],
    ['cut', ['Cut']],
    ['deferred', ['deferred']],
  ])('spellings of %s', (status, words) => {
    const rows = words.map((word, n) => `| ${word} | ${n} | a |\n`).join('');
    expect(first(sprint('1.1', '', rows)).tasks.map((task) => task.status)).toEqual(words.map(() => status));
  });

  test.each([
    [
      ['5', '7'],
      [5, 7],
    ],
    [
      ['T1', 'T3'],
      [1, 3],
    ],
    [
      ['4.1.1', '4.1.2'],
      [1, 2],
    ],
    [
      ['1', '1a', '2'],
      [1, 3, 2],
    ],
    [
      ['B1', 'B2', 'F1'],
      [1, 2, 3],
    ],
    [
      ['', ''],
      [1, 2],
    ],
  ])('numbers %j', (labels, numbers) => {
    const rows = labels.map((label) => `| — | ${label} | a |\n`).join('');
    expect(first(sprint('1.1', '', rows)).tasks.map((task) => task.n)).toEqual(numbers);
  });

  test('several tables are numbered in order, whatever their columns', () => {
    const text = `## Sprint 1.1\n### Backend Tasks\nDescription | State\n--|--\na | x\n### Frontend Tasks\n| Files | Task |\n|-|-|\n| f | b |\n---\n### Deliverables\n- [ ] c`;
    expect(tasksOf(text)).toEqual(['1 done a', '2 open b']);
  });

  test('a checkbox list', () => {
    const text = '# Sprint 1.1\n- [x] a\n  - detail\n  - [ ] b\n- [MANUAL] c\n- [x](link)\n### Notes\n- [ ] idea';
    expect(tasksOf(text)).toEqual(['1 done a', '2 open b', '3 manual c']);
  });

  test.each([
    ['CUT: not needed', 'cut'],
    ['**CUT** for now', 'cut'],
    ['Cut the load time', 'open'],
    ['CUTOVER to v2', 'open'],
  ])('the Goal %s', (goal, status) => {
    expect(first(sprint('1.1', `**Goal:** ${goal}`)).tasks[0].status).toBe(status);
  });
});

test.each([
  ['None', []],
  ['None — can run beside Sprint 1.1', []],
  ['Sprint 1.1 (and not Sprint 1.2)', ['1.1']],
  ['Sprint 1.1; runs in parallel with Sprint 1.2', ['1.1']],
  ['Sprints 2.2 and 2.3', ['2.2', '2.3']],
  ['Sprint 1.2, 1.10', ['1.2', '1.10']],
  ['1.2', ['1.2']],
  ['**Sprint 01.2** and 3 API keys', ['1.2']],
  ['Sprints 1.1–1.3', ['1.1', '1.2', '1.2.5', '1.3']],
  ['Sprint 2.9 to 2.11', ['2.9', '2.10', '2.11']],
  ['Phase 02 complete', ['Phase 2']],
  ['Phases 2 and 3', ['Phase 2', 'Phase 3']],
  ['Phases 2-4', ['Phase 2', 'Phase 3', 'Phase 4']],
  ['Node 20.1 and a login', null],
  ['2.5 GB of disk', null],
])('the dependency %s', (line, dependsOn) => {
  const earlier = ['1.1', '1.2', '1.2.5', '1.3', '1.10'].map((id) => sprint(id)).join('');
  expect(read(earlier + sprint('1.11', `### Dependencies\n- ${line}`)).units.at(-1)).toMatchObject({
    dependsOn: dependsOn ?? [],
    followsPrevious: dependsOn === null,
  });
});

describe('verification', () => {
  const verified = (lines, module = 'src/a.ts') =>
    first(sprint('1.1', `### Verification\n${lines}`, `| — | 1 | a | ${module} |\n`));

  test.each([
    ['- **CLI:** `a  b` (takes `long`)', ['a  b']],
    ['- cli: `a`, `b`', ['a', 'b']],
    ['- cli: test `cat f` = 1 && \\\n  (cd x; ls *)', ['test `cat f` = 1 && (cd x; ls *)']],
    ['cli: a\ncli: b', ['a', 'b']],
    ['- cli:\n  - a\n  - `b`\n- assert: c', ['a', 'b']],
    ['- cli:\n  ```sh\n  a\n  b\n  ```', ['a', 'b']],
    ['- cli: none', []],
  ])('the checks of %j', (lines, commands) => {
    expect(verified(lines).checks.map((check) => check.command)).toEqual(commands);
  });

  test('a route makes it a UI sprint, whose asserts go to the wave test', () => {
    const unit = verified(
      '- ui: `/`, /find?q=a,b (empty)\n- viewports: 375px, 1280x800\n- skills: a, b\n- assert: Neat',
    );
    expect(unit.criteria).toEqual([]);
    expect(unit.ui).toEqual({
      enabled: true,
      routes: ['/', '/find?q=a,b'],
      viewports: [375, 1280],
      skills: ['a', 'b'],
      asserts: ['Neat'],
    });
  });

  test.each([
    ['', 'src/components/, a.css, a.ts', true],
    ['', 'src/components/, a.ts', false],
    ['', 'pages/api/a.ts', false],
    ['- ui: /\n- Skip-UI: TRUE', 'a.tsx', false],
    ['- skip-ui: false', 'a.tsx', true],
  ])('routing of %j with %s', (lines, modules, enabled) => {
    expect(verified(lines, modules).ui.enabled).toBe(enabled);
  });

  test('a line that will not run is warned of', () => {
    expect(read(sprint('1.1', '### Verification\n- npm test')).warnings).toMatchObject([{ line: 9, column: 3 }]);
  });
});

describe('errors', () => {
  test('come all at once, each with its place and a hint', () => {
    const text = [
      sprint('1.1', '**Depends on:** 1.2', '| maybe | 1 | a |\n| ❌ | 1 | b |\n'),
      sprint('1.2', '**Depends on:** Sprints 1.1 and 1.9'),
      `# Sprint 1.3\n${HEADER}\n`,
      sprint('1.2'),
    ].join('');
    const problems = problemsOf(() => read(text));
    expect(problems.map(({ line, column, message }) => `${line}:${column} ${message}`)).toEqual([
      '1:1 Dependency cycle: Sprint 1.1 → 1.2 → 1.1.',
      '6:3 Sprint 1.1: the Status cell "maybe" is not a status.',
      '7:3 Sprint 1.1: the Status cell "❌" is not a status.',
      '7:1 Sprint 1.1: task number 1 is repeated; the first is on line 6.',
      '18:17 Sprint 1.2 depends on Sprint 1.9, which is not in this phase.',
      '20:1 Sprint 1.3 has no tasks.',
      '24:1 Sprint 1.2 appears twice with tasks; the first is on line 11.',
    ]);
    expect(problems.every((problem) => problem.file === PATH && problem.hint)).toBe(true);
  });

  test.each([
    ['an empty file', '', 'no sprints'],
    ['a binary file', 'a\0b', 'not a text file'],
    ['an unknown checkbox', '# Sprint 1.1\n- [?] a', '"[?]"'],
    ['over 2 MB', 'a'.repeat(2 * 1024 * 1024 + 1), '2 MB'],
    ['2,001 sprints', Array.from({ length: 2001 }, (_, n) => sprint(`1.${n}`)).join(''), '2,000'],
    ['deep quotes', `${'>'.repeat(50_000)} a`, '100 levels'],
    ['a deep list on one line', `${'- '.repeat(5000)}a`, '100 levels'],
    ['a deep list', Array.from({ length: 101 }, (_, n) => `${'  '.repeat(n)}- a\n`).join(''), '100 levels'],
  ])('%s is refused', (_, text, cause) => {
    expect(problemsOf(() => read(text))[0].message).toContain(cause);
  });

  test('nesting of 100 is allowed', () => {
    const list = Array.from({ length: 100 }, (_, n) => `${'  '.repeat(n)}- a\n`).join('');
    expect(read(list + sprint('1.1')).units).toHaveLength(1);
  });
});
