import { readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { describe, expect, it } from 'vitest';
import { unitModules, unitState } from '../../src/model/unit.ts';
import { findPlans, sourceFor } from '../../src/plans/formats.ts';
import { findTaskList, findTaskLists } from '../../src/plans/tasks/find.ts';
import { taskSource } from '../../src/plans/tasks/source.ts';
import { orderOf } from '../../src/workflows/queue/order.ts';
import { folderWith } from '../system/support.ts';

function project(files) {
  const root = folderWith(files);
  const source = taskSource(findTaskList(root), { root });
  const at = ({ file, line }) => `${relative(root, file)}:${line}`;
  return {
    root,
    source,
    order: () =>
      orderOf(source.read(), () => false)
        .ready.map(({ id }) => id)
        .join(' '),
    leftOut: () => source.read().leftOut.map((box) => `${at(box)} ${box.reason}`),
    warnings: () => source.read().warnings.map((warning) => `${at(warning)} ${warning.message}`),
    text: (name) => readFileSync(join(root, name), 'utf8'),
  };
}

const BOX = '- [ ] One\n';
const STORY = '### US-1: Cart\n**Acceptance Criteria:**\n- [ ] It adds up\n';
const RALPH = '{"userStories":[{"id":"US-1","title":"Cart"}]}';
const taskMaster = (...tasks) => ({
  '.taskmaster/tasks/tasks.json': JSON.stringify(
    { tasks: tasks.map((task, n) => ({ id: n + 1, title: 'A', ...task })) },
    null,
    1,
  ),
});

describe('boxes that are left out', () => {
  it.each(['Out of Scope', 'Excluded', 'Non-goals', 'Future', "Won't do", 'Post-Completion'])(
    'under %s, in every form',
    (name) => {
      const table = '| # | Task | Status |\n|-|-|-|\n| 7 | Row | todo |';
      const list = `## Now\n- [ ] A\n## ${name}\n- [ ] B\n### Task 9: C\n- [ ] c\n\n${table}\n## Next\n- [ ] D\n`;
      for (const file of ['tasks.md', 'PRD.md']) {
        const { order, leftOut } = project({ [file]: list });
        expect(order()).toBe('a d');
        expect(leftOut()).toEqual([4, 6, 10].map((line) => `${file}:${line} under "${name}"`));
      }
    },
  );

  it('are not ticked with the task that they stand in', () => {
    const list = '- [ ] A\n  - [ ] a\n  - Out of scope:\n    - [ ] b\n';
    const { source, text } = project({ 'tasks.md': list });
    source.close('a');
    expect(text('tasks.md')).toBe(list.replace(/\[ \] a/gi, (box) => box.replace(' ', 'x')));
  });

  it.each([
    [{ 'tasks.md': '- [x] 1.1 A\n  - [ ] 1.1.1 B\n' }, 'tasks.md:2 part of 1.1'],
    [{ 'tasks.md': '### Task 1: A ✅\n- [x] a\n- [ ] b\n' }, 'tasks.md:3 part of 1'],
    [taskMaster({ status: 'done', subtasks: [{ id: 1, title: 'B' }] }), '.taskmaster/tasks/tasks.json:8 part of 1'],
    [{ 'tasks/01-a.md': '# A\nStatus: Done\n- [x] a\n- [ ] b\n' }, 'tasks/01-a.md:4 part of 01'],
    [{ 'tasks.md': '- [x] T-1 A\n', 'tasks/T-1-a.md': '- [x] a\n- [ ] b\n' }, 'tasks/T-1-a.md:2 part of T-1'],
    [{ 'docs/stories/1.1.a.md': '# A\nStatus: Done\n- [ ] b\n' }, 'docs/stories/1.1.a.md:3 part of 1.1'],
  ])('below a done task in %j', (files, said) => {
    expect(project(files).leftOut()).toEqual([`${said}, which is marked done`]);
  });
});

it.each(['Notes', 'Parallel Opportunities', 'Dependencies'])('reads [P] under %s as prose', (heading) => {
  const list = `## Setup\n- [ ] T001 [P] A\n- [P] T002 B\n## ${heading}\n- [P] marks work that shares no file\n`;
  const { order, leftOut } = project({ 'specs/a/tasks.md': list });
  expect(order()).toBe('T001 T002');
  expect(leftOut()).toEqual([]);
});

describe('sections whose steps are boxes', () => {
  it.each([
    ['Task 1: Show ✅ on paid rows', '1 2'],
    ['✅ Task 1: Rows', '2'],
    ['Task 1: ✅ Rows', '2'],
    ['Task 1: Rows ✅', '2'],
    ['Task 1: Rows ✅ (a1b2c3d)', '2'],
    ['Task 1: Rows ✅ Done today', '2'],
  ])('in docs/superpowers/plans, with the heading "%s", leave %s to do', (heading, open) => {
    const plan = `# Plan\n### ${heading}\nText.\n### Task 2: Totals\n${BOX}`;
    expect(project({ 'docs/superpowers/plans/rows.md': plan }).order()).toBe(open);
  });

  const SECTIONS = `### Task 1: Parser
**Files:**
- Create: \`src/parse.ts\`
- Modify: \`src/main.ts:10-20\`

- [ ] **Step 1: Write the failing test**

\`\`\`yaml
depends on: db
\`\`\`

- [ ] **Step 2: Run it to verify it fails**
- [x] **Step 3: Parse dates**
- [ ] **Step 4: Commit**

### Task 2: Notes
1. Describe the parser.

### Task N+1: Verify acceptance criteria
- [ ] Run the linter
`;

  it.each(['', '## Tasks\n', '## Implementation Steps\n', '## Chunk 1: Core\n'])(
    'are one task each under %j',
    (above) => {
      const file = 'docs/plans/dates.md';
      const { root, source, order, leftOut, text } = project({ [file]: `# Dates\n${above}${SECTIONS}` });
      const { units, stages } = sourceFor(join(root, file), root).read();
      expect(findPlans({ workspaceRoot: root, repoRoot: root })).toEqual([join(root, file)]);
      expect([stages, leftOut()]).toEqual([[['1'], ['2'], ['N-1']], []]);
      expect(units[0].criteria).toEqual(['Parser', 'Write the test', 'Parse dates']);
      expect(unitModules(units[0])).toEqual(['src/parse.ts', 'src/main.ts']);
      source.close('1');
      source.close('2');
      const ticked = SECTIONS.replaceAll('[ ] **', '[x] **').replace('Task 2: Notes', '~~$&~~');
      expect([text(file), order()]).toEqual([`# Dates\n${above}${ticked}`, 'N-1']);
      expect(source.read().units.map(({ digest }) => digest)).toEqual(units.map(({ digest }) => digest));
    },
  );

  it.each([
    ['Commit all three', false],
    ['Run tests and verify RED', false],
    ['run tests: new tests must FAIL (red phase)', false],
    ['Verify that the upload is retried on failure', true],
    ['Verify it fails fast on a bad port', true],
  ])('the step %j is a criterion: %s', (step, expected) => {
    const [unit] = project({ 'tasks.md': `## Task 1: A\n- [ ] ${step}\n` }).source.read().units;
    expect(unit.criteria.includes(step)).toBe(expected);
  });

  it.each([
    ['- [ ] Task 1: A\n## Task 1: A\n- [ ] a\n', '1', '- [x] Task 1: A\n## Task 1: A\n- [x] a\n'],
    ['## T-4: A\nStatus: todo\n- [ ] a\n- [CUT] b\n', 'T-4', '## T-4: A\nStatus: done\n- [x] a\n- [CUT] b\n'],
    ['## [ ] Task 1: A\nText.\n', '1', '## [x] Task 1: A\nText.\n'],
    ['## Task 1: A\n### Task 1.1: B\n- [ ] b\n', '1.1', '## Task 1: A\n### Task 1.1: B\n- [x] b\n'],
    ['## Task 1: A\n- [ ] T001 B\n', 'T001', '## Task 1: A\n- [x] T001 B\n'],
  ])('%j is one task', (before, id, after) => {
    const { source, order, text } = project({ 'tasks.md': before });
    const [{ digest }] = source.read().units;
    expect(order()).toBe(id);
    source.close(id);
    expect([text('tasks.md'), order(), source.read().units[0].digest]).toEqual([after, '', digest]);
  });
});

it.each([
  [{ 'tasks/prd.json': RALPH, 'tasks/prd-shop.md': STORY }, ['tasks/prd.json']],
  [{ 'tasks/prd-shop.json': RALPH, 'tasks/0001-prd-shop.md': STORY }, ['tasks/prd-shop.json']],
  [{ 'tasks/prd-shop.md': STORY }, ['tasks/prd-shop.md']],
  [{ 'tasks/prd-shop.md': STORY, 'tasks/tasks-prd-shop.md': BOX }, ['tasks/tasks-prd-shop.md']],
  [{ 'fix_plan.md': BOX, 'openspec/changes/a/tasks.md': BOX, 'docs/plans/a.md': BOX }, ['fix_plan.md']],
  [
    {
      'openspec/changes/a/tasks.md': BOX,
      'openspec/changes/b/tasks.md': '- [x] B',
      'openspec/changes/archive/c/tasks.md': BOX,
    },
    ['openspec/changes/a/tasks.md'],
  ],
  [
    {
      'PRD.md': 'Prose.',
      'docs/plans/a.md': BOX,
      'docs/plans/design.md': 'Prose.',
      'docs/plans/b.md': '## Steps\n1. [ ] A',
    },
    ['docs/plans/a.md'],
  ],
  [{ 'docs/stories/tale.md': 'Prose.' }, []],
])('finds the list in %j', (files, expected) => {
  const root = folderWith(files);
  expect(findTaskLists(root).map((path) => relative(root, path))).toEqual(expected);
});

describe('an index with no status', () => {
  const index = {
    'tasks/README.md': '| # | Task |\n|-|-|\n| 01 | A |\n| 02 | B |\n',
    'tasks/01-a.md': '# A',
    'tasks/02-b.md': '# B',
  };

  it('follows progress.md, and keeps it up to date', () => {
    const { order, warnings, source, text, root } = project({
      ...index,
      'tasks/progress.md': '- [x] Task 01: A\n- [ ] Task 02: B\n',
    });
    expect([order(), warnings()]).toEqual([
      '02',
      ['tasks/progress.md:1 01 is marked done here, so it is not built again.'],
    ]);
    expect(source.files()).toContain(join(root, 'tasks/progress.md'));
    source.close('02');
    expect([order(), text('tasks/progress.md')]).toEqual(['', '- [x] Task 01: A\n- [x] Task 02: B\n']);
  });

  it('follows a detail file whose boxes are all ticked, unless the entry has an open box', () => {
    const details = { 'tasks/01-a.md': '# A\n- [x] a\n', 'tasks/02-b.md': '# B\n## Prerequisites\n- [x] none\n' };
    expect(project({ ...index, ...details }).order()).toBe('02');
    const { order, warnings } = project({ ...details, 'tasks.md': '- [ ] 01 A\n' });
    expect([order(), warnings()]).toEqual(['01', [expect.stringMatching(/^tasks\/01-a.md:2 .*so it is built/)]]);
  });
});

it.each([
  [
    {
      'prd.json': JSON.stringify({
        stories: [undefined, '10', '2', 3].map((priority, id) => ({ id, title: 'A', priority })),
      }),
    },
    '2 3 1 0',
  ],
  [taskMaster({ priority: 'low' }, {}, { priority: 'high', dependencies: [2] }, { priority: 'high' }), '4 2 3 1'],
  [taskMaster({ status: 'review' }, { dependencies: [1] }, {}), '3'],
  [taskMaster({ status: 'deferred' }, { dependencies: [1] }, { dependencies: [2] }, { status: 'blocked' }), ''],
  [taskMaster({ status: 'cancelled' }, { dependencies: [1] }), '2'],
  [{ 'tasks.md': '- [DEFERRED] T-1 A\n- [ ] T-2 B (depends on: T-1)\n- [ ] T-3 C' }, 'T-3'],
])('orders %j as its tool does', (files, expected) => {
  expect(project(files).order()).toBe(expected);
});

it.each(['{\n"stories": [\n{"title": A}]}', '{\n"stories": [{},\n]}', '{\n\n// note\n}', '{\r\n"a":\r\n'])(
  'gives the line of the syntax error in %j',
  (text) => {
    const problems = [expect.objectContaining({ line: 3, message: expect.stringContaining('not valid JSON') })];
    expect(() => project({ 'prd.json': text }).source.read()).toThrow(expect.objectContaining({ problems }));
  },
);

it('takes Modules from a note or a Files line', () => {
  const list = '- [ ] A (files: src/a.ts, src/b/)\n- [ ] B\n  Files: `lib/c.ts`\n- [ ] C\n';
  const { units } = project({ 'tasks.md': list }).source.read();
  expect(units.map((unit) => [unit.title, ...unitModules(unit)])).toEqual([
    ['A', 'src/a.ts', 'src/b/'],
    ['B', 'lib/c.ts'],
    ['C'],
  ]);
});

it('points the implementer of an OpenSpec change to its proposal', () => {
  const files = { 'openspec/changes/a/tasks.md': '## 1. Core\n- [ ] 1.1 A\n', 'openspec/changes/a/proposal.md': '' };
  expect(project(files).source.read()).toMatchObject({
    format: 'openspec',
    context: expect.stringContaining('openspec/changes/a/proposal.md'),
  });
});

it('builds each BMAD story that is ready, and marks it in its file and in sprint-status.yaml', () => {
  const folder = '_bmad-output/implementation-artifacts';
  const story = (status, box = ' ') =>
    `# Story 1.2: Sign in\n\nStatus: ${status}\n\n## Acceptance Criteria\n\n1. It signs in\n\n## Tasks / Subtasks\n\n- [${box}] Form (AC: 1)\n  - [${box}] Field\n`;
  const sprint = (status) => `development_status:\n  1-1-a: done\n  1-2-b: ${status} # next\n  2-1-e: backlog\n`;
  const { source, order, text, leftOut } = project({
    [`${folder}/1-1-a.md`]: story('ready-for-dev'),
    [`${folder}/1-2-b.md`]: story('ready-for-dev'),
    [`${folder}/1-3-c.md`]: story('Ready for Review', 'x'),
    [`${folder}/1-4-d.md`]: story('Draft'),
    [`${folder}/epic-1-retro.md`]: BOX,
    [`${folder}/sprint-status.yaml`]: sprint('ready-for-dev'),
  });
  const { units } = source.read();
  expect(units.map(unitState)).toEqual(['complete', 'open', 'manual', 'complete']);
  expect(units[1]).toMatchObject({ id: '1.2', title: 'Sign in', criteria: ['It signs in'] });
  expect(leftOut()).toEqual([
    `${folder}/sprint-status.yaml:4 without a story file`,
    ...[11, 12].map((line) => `${folder}/1-1-a.md:${line} part of 1.1, which is marked done`),
  ]);
  source.close('1.2');
  expect([text(`${folder}/1-2-b.md`), text(`${folder}/sprint-status.yaml`)]).toEqual([
    story('done', 'x'),
    sprint('done'),
  ]);
  expect([order(), source.read().units[1].digest]).toEqual(['', units[1].digest]);
});

it("builds Backlog.md's tasks by priority, and a parent after its subtasks", () => {
  const task = (id, more, status = 'To Do', box = ' ') =>
    `---\nid: APP-${id}\ntitle: >-\n  Two\n  lines\nstatus: ${status}\n${more}\n---\n\n## Acceptance Criteria\n<!-- AC:BEGIN -->\n- [${box}] #1 It works\n<!-- AC:END -->\n`;
  const urgent = 'priority: high\ndependencies:\n  - task-1';
  const { source, order, text } = project({
    'backlog/completed/app-1 - Old.md': task(1, '', 'Done'),
    'backlog/tasks/app-2 - Parent.md': task(2, 'dependencies: []'),
    'backlog/tasks/app-2.1 - Child.md': task(2.1, 'parent_task_id: APP-2'),
    'backlog/tasks/app-3 - Urgent.md': task(3, urgent),
  });
  expect([order(), source.read().units[0].title]).toEqual(['APP-3 APP-2.1 APP-2', 'Two lines']);
  source.close('APP-3');
  expect(text('backlog/tasks/app-3 - Urgent.md')).toBe(task(3, urgent, 'Done', 'x'));
});
