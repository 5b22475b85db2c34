import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { sourceFor } from '../../src/plans/formats.ts';
import { isExcluding, leftOutOf } from '../../src/plans/left-out.ts';
import { parseMarkdown } from '../../src/plans/markdown.ts';
import { namedModules } from '../../src/plans/modules.ts';
import { unnumberedFiles } from '../../src/plans/phase/find.ts';
import { leftOutLines } from '../../src/views/wording/left-out.ts';
import { select, selectedUnits } from '../../src/workflows/phase/selection.ts';
import { problemsOf, read, workspace } from './support.ts';

const tasksOf = (plan) => plan.units.flatMap((unit) => unit.tasks.map((task) => task.text));
const leftOut = (plan) => plan.leftOut.map(({ line, text, reason }) => `${line} ${text}: ${reason}`);
const open = (name, text) => {
  const root = workspace({ [name]: text });
  return sourceFor(join(root, name), root);
};

describe('what a reader does not use', () => {
  const found = (text) => leftOutOf('a.md', parseMarkdown(text, 'a.md'), { used: [] }).map(({ line }) => line);

  test.each([
    ['- [ ] a\n  1. [x] b\n* [?] c', [1, 2, 3]],
    ['> - [ ] a\n\n[ ] b\n\n### [ ] c\n\n☐ d', [1, 3, 5, 7]],
    ['Text\n\n    - [ ] indented', [3]],
    ['| # | Task |\n|---|---|\n| 1 | a |\n\n| What | Done |\n|---|---|\n| b | [ ] |', [3, 7]],
    ['```\n- [ ] a\n```\n\n<!--\n- [ ] b\n-->\n\n- c <!-- - [ ] d -->\n\n> ```\n> - [ ] e\n> ```', []],
    ['- [x](link) a\n- [1] b\n\n| Risk | Status |\n|---|---|\n| c | open |', []],
  ])('is found in %j', (text, lines) => expect(found(text)).toEqual(lines));

  test.each(['1. a', '- [ ] a'])('is refused where a colour code would hide %s', (item) => {
    expect(problemsOf(() => found(`Text\n\n\u001b[32m${item}\u001b[0m`))).toMatchObject([{ line: 3 }]);
  });

  test('takes a few lines to say, however much it is', () => {
    const sections = Array.from({ length: 50 }, (_, n) => `## Future: ${n}\n${'- [ ] later\n'.repeat(20)}`);
    const lines = leftOutLines(read(`# Sprint 1.1\n- [ ] a\n\n${sections.join('\n')}`).leftOut, '/shop');
    expect(lines).toHaveLength(10);
    expect(lines[0]).toBe('Left out: 1000 open boxes');
    expect(lines[1]).toContain('Phase-1-Shop.md:5: under "Future: 0": [ ] later and 19 more (lines 5-24)');
    expect(lines[9]).toContain('840 more');
  });

  test.each(['Future-proof the API', 'Futures', 'Excluded files list', 'Scope', 'Goals'])(
    '%s excludes nothing',
    (name) => expect(isExcluding(name)).toBe(false),
  );
});

describe('a phase file', () => {
  test.each([
    ['### Task 1: A\nProse.\n### Task 2: B\n- [ ] b\n', [2]],
    ['### Task 1: A\n#### Steps\n- [ ] a\n### Task 2: B\n- [ ] b\n', []],
    ['- [ ] a\n### Task 1: A\nMore about it.\n', []],
  ])('names the task sections of %j that hold no task', (body, lines) => {
    const { warnings } = read(`# Sprint 1.1\n${body}`);
    expect(warnings.filter(({ message }) => message.includes('holds no task')).map(({ line }) => line)).toEqual(lines);
  });

  test.each([
    'Depends on: none',
    'Goal: a shop',
    '**Goal:** a shop',
    '**Dependencies**\n- none',
    'Goal: x\nDepends on: none',
  ])('has its tasks on both sides of %j', (label) => {
    for (const head of ['', '### Tasks\n'])
      for (const gap of ['\n', '\n\n']) {
        expect(tasksOf(read(`# Sprint 1.1\n${head}- [ ] a${gap}${label}${gap}- [ ] b\n`))).toEqual(['a', 'b']);
        expect(tasksOf(read(`# Sprint 1.1\n${head}${label}${gap}- [ ] b\n`))).toEqual(['b']);
      }
  });

  test.each(['Out of Scope', 'Excluded', 'Non-goals', 'Future', "Won't do", 'Future tasks', 'Out of Scope Tasks (1)'])(
    'leaves out what stands under %s',
    (name) => {
      for (const head of [`### ${name}`, `**${name}**`, `${name}:`]) {
        const plan = read(`# Sprint 1.1\n### Tasks (2)\n- [ ] a\n- [ ] b\n\n${head}\n- [ ] c\n`);
        expect([tasksOf(plan), leftOut(plan)]).toEqual([['a', 'b'], [`7 c: under "${name}"`]]);
        expect(tasksOf(read(`# Sprint 1.1\n- [ ] a\n\n${head}\n- [ ] c\n`))).toEqual(['a']);
      }
    },
  );

  test('leaves out a sprint under Future, but not one that only follows a list of non-goals', () => {
    const plan = read(
      '# Shop\n## Non-goals\nNone.\n### Sprint 1.1\n- [ ] a\n## Excluded\n- x\n### Sprint 1.2\n- [ ] b\n## Future\n### Sprint 1.3\n- [ ] c\n',
    );
    expect([tasksOf(plan), leftOut(plan)]).toEqual([['a', 'b'], ['12 c: under "Future"']]);
  });

  test('builds an open box under a ticked one', () => {
    const { tasks } = read('# Sprint 1.1\n- [x] 1.1 a\n  - [ ] 1.1.1 b\n').units[0];
    expect(tasks.map(({ status, line }) => [status, line])).toEqual([
      ['done', 2],
      ['open', 3],
    ]);
  });

  test.each(['1', '#1', 'Sprint 1', '1 (the schema)', '1 — the schema'])(
    'reads "Depends on: %s" among whole numbers',
    (need) => {
      expect(read(`## Sprint 1\n- [ ] a\n## Sprint 2\nDepends on: ${need}\n- [ ] b\n`).units[1].dependsOn).toEqual([
        '1',
      ]);
    },
  );

  test('refuses a whole number that is no sprint, and says how to get a plan that reads', () => {
    const [problem] = problemsOf(() => read('## Sprint 1\nDepends on: 7\n- [ ] a\n'));
    expect(problem).toMatchObject({ line: 2, message: expect.stringContaining('Sprint 7, which is not') });
    expect(problem.hint).toMatch(/phase-run new --from \S*Phase-1-Shop\.md$/);
  });

  test('reads a range as one sprint, which any of its numbers names', () => {
    const text = '## Sprint 6\n- [ ] a\n## Sprint 7-8: Parts\n- [ ] b\n## Sprint 9\nDepends on: 6, 8\n- [ ] c\n';
    const plan = read(text);
    expect(plan.units.map(({ id, title, dependsOn }) => [id, title, dependsOn])).toEqual([
      ['6', '', []],
      ['7-8', 'Parts', []],
      ['9', '', ['6', '7-8']],
    ]);
    const root = workspace({ 'docs/phases/Phase-3.md': text });
    const chosen = (target, range) => selectedUnits(select(root, [target], range)[0], plan).map(({ id }) => id);
    expect([chosen('3.6'), chosen('3.8'), chosen('3.7-8'), chosen('3', { from: '3.7' })]).toEqual([
      ['6'],
      ['7-8'],
      ['7-8'],
      ['7-8', '9'],
    ]);
  });

  test('gives a sprint the criteria that stand further down under its name', () => {
    const text =
      '## Sprint 1.1\n- [ ] a\n## Sprint 1.2\n- [ ] b\n## Acceptance Criteria\n### Sprint 1.1\n- [ ] A works\n### Sprint 1.2\n- B works\n### All\n- [ ] Fast\n';
    const plan = read(text);
    expect(plan.units.map((unit) => unit.criteria)).toEqual([['A works'], ['B works']]);
    expect(leftOut(plan)).toEqual(['11 Fast: in no sprint']);
    expect(read(text.replace('A works', 'A runs')).units[0].digest).not.toBe(plan.units[0].digest);
  });

  test("reads a checklist task's Modules", () => {
    const { tasks } = read(
      '# Sprint 1.1\n- [ ] a (files: src/a.ts, src/b/)\n- [ ] b\n  Files: `c.ts`\n- [ ] c\n  - **Files:**\n    - Create: d.ts\n- [ ] d\n',
    ).units[0];
    expect(tasks.map((task) => task.modules)).toEqual([['src/a.ts', 'src/b/'], ['c.ts'], ['d.ts'], []]);
    expect(tasks[0].text).toBe('a');
    expect(namedModules('Upload files: any size\n```\nFiles: a.ts\n```')).toEqual([]);
  });

  test('with no number in its name is mentioned', () => {
    const root = workspace({
      'docs/phases/Phase-1.md': '',
      'docs/phases/checkout.md': '',
      'docs/phases/README.md': '',
    });
    expect(unnumberedFiles(root).map(({ hint }) => hint)).toEqual(['If it is a phase, name it Phase-2-checkout.md.']);
  });
});

describe('a step plan', () => {
  test('says an open box under a ticked step', () => {
    const plan = open('plan.md', '## Steps\n1. [x] a\n   - [ ] left\n   - [x] built\n2. b\n   - [ ] part\n').read();
    expect(leftOut(plan)).toEqual(['3 left: still open under a ticked step']);
  });

  test('leaves out numbered items and criteria under an excluding heading', () => {
    const plan = open(
      'plan.md',
      '## Steps\n1. a\n### Future\n2. b\n## Acceptance Criteria\n- [ ] A\n### Non-goals\n- [ ] B\n',
    ).read();
    expect([tasksOf(plan), plan.units.at(-1).criteria]).toEqual([['a'], ['A']]);
    expect(leftOut(plan)).toEqual(['4 b: under "Future"', '8 B: under "Non-goals"']);
  });
});

test.each([
  ['tasks.md', 'Only prose.'],
  ['prd.json', '{ "userStories": ['],
  ['plan.md', '## Steps\n1. a\n1. b\n'],
])('the hint for a %s that cannot be read is to draft a phase from it', (name, text) => {
  expect(problemsOf(() => open(name, text).read()).at(-1).hint).toMatch(
    new RegExp(`phase-run new --from \\S*${name}$`),
  );
});
