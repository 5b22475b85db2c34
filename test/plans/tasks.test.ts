import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import fc from 'fast-check';
import { afterAll, describe, expect, it } from 'vitest';
import { unitState } from '../../src/model/unit.ts';
import { findTaskList, findTaskLists } from '../../src/plans/tasks/find.ts';
import { taskSource } from '../../src/plans/tasks/source.ts';

const scratch = mkdtempSync(join(tmpdir(), 'task-lists-'));
afterAll(() => rmSync(scratch, { recursive: true }));

function folderOf(files) {
  const root = mkdtempSync(join(scratch, 'p'));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text as string);
  }
  return root;
}

function project(files, phase?) {
  const root = folderOf(files);
  const source = taskSource(findTaskList(root), { root, phase });
  const summary = () =>
    source
      .read()
      .units.map(
        (unit) => `${unit.id}${unitState(unit) === 'open' ? '' : '!'}${unit.dependsOn.map((id) => `<${id}`).join('')}`,
      )
      .join(' ');
  return { root, source, summary, text: (name) => readFileSync(join(root, name), 'utf8') };
}

const BOX = '- [ ] One\n';

describe('finding a list', () => {
  it.each([
    [{ 'tasks.md': BOX, 'tasks/README.md': BOX, 'PRD.md': BOX }, ['tasks.md']],
    [{ 'tasks/00-index.md': BOX, 'tasks/01-a.md': '' }, ['tasks/00-index.md']],
    [{ 'tasks/README.md': 'One file a task.', 'tasks/01-a.md': '' }, ['tasks']],
    [{ 'tasks/_done.md': '# T-1 A' }, ['tasks']],
    [{ 'tasks/prd-login.md': '', 'PRD.md': 'Prose.', 'scripts/ralph/prd.json': '{' }, ['scripts/ralph/prd.json']],
    [{ 'specs/a/tasks.md': BOX, '.kiro/specs/b/tasks.md': BOX }, ['specs/a/tasks.md', '.kiro/specs/b/tasks.md']],
  ])('in %j', (files, expected) => {
    const root = folderOf(files);
    expect(findTaskLists(root).map((path) => relative(root, path))).toEqual(expected);
  });

  it('says what it looked for, or what it found', () => {
    expect(() => findTaskList(folderOf({}))).toThrow(/tasks\.md.*prd\.json/);
    expect(() => findTaskList(folderOf({ 'PRD.md': BOX, 'fix_plan.md': BOX }))).toThrow('PRD.md, fix_plan.md');
  });
});

describe('reading a list', () => {
  it.each([
    [
      'ids',
      {
        'tasks.md':
          '- [x] T-014 A\n- [ ] **T001**: B\n- [ ] 03. C\n- [ ] 2.1 D\n- [ ] 2FA login\n- [ ] Same\n- [ ] Same',
      },
      'T-014! T001 03 2.1 2fa-login same same-2',
    ],
    [
      'struck entries',
      { 'tasks.md': '- [ ] ~~T-1 A~~\n- [ ] T-2 ~~B~~ (dropped)\n- [ ] T-3 ~~Old~~ new' },
      'T-1! T-2! T-3',
    ],
    [
      'boxes that are not tasks',
      {
        'tasks.md':
          'Legend:\n- [ ] waiting\n\n## Work\n```\n- [ ] fenced\n```\n- [ ] A\n\n## Done when\n- [ ] it works',
      },
      'a',
    ],
    ['a task whose title is a status', { 'tasks.md': '- [x] Done\n- [ ] T-8 Pending\n- [x] T-9 Done' }, 'T-8 T-9!'],
    ['parents', { 'tasks.md': '- [x] A\n  - [ ] a\n- [ ] B\n  - [x] b' }, 'a! b'],
    [
      'inline dependencies',
      {
        'tasks.md':
          '- [ ] T-1 A\n- [ ] T-2 B (depends on T-1)\n- [ ] T-3 C (depends on: T-1, T-2) — [details](tasks/T-3.md)',
      },
      'T-1 T-2<T-1 T-3<T-1<T-2',
    ],
    [
      'a table',
      {
        'tasks.md':
          '| # | Task | Deps | Status |\n|-|-|-|-|\n| 01 | A | — | ✅ Done |\n| 02 | B | 1 | todo |\n| 03 | C | 01–02 | |',
      },
      '01! 02<01 03<01<02',
    ],
    [
      'a table of dependencies',
      { 'tasks.md': '- [ ] T1 A\n- [ ] T2 B\n\n## Dependencies\n| Task | Depends on |\n|-|-|\n| T2 | T1 |' },
      'T1 T2<T1',
    ],
    [
      'a folder',
      {
        'tasks/01-a.md': '# A\n## Dependencies\n- none\n',
        'tasks/02-b.md': '---\ndepends_on: [01-a]\nstatus: done\n---\n# B',
        'tasks/03-c.md': '# C\n## Dependencies\n- Task 02 - Import, and clean up\n- `zod`\n\nBlocks:\n- 10\n',
        'tasks/10-d.md': '# D\n**Depends on:** All previous\n',
      },
      '01 02!<01 03<02 10<01<02<03',
    ],
    [
      'an archive kept by hand',
      { 'tasks.md': '- [ ] T-2 B (depends on: T-1)', 'tasks/_done.md': '# Done\n## T-1: A\nBlocks:\n- T-2\n' },
      'T-2<T-1',
    ],
    [
      'stories',
      {
        'PRD.md':
          '### US-1: A\n**Acceptance Criteria:**\n- [x] a\n### US-2: B\n**Acceptance Criteria:**\n- [x] a\n- [ ] b',
      },
      'US-1! US-2',
    ],
    [
      'Task Master',
      {
        '.taskmaster/tasks/tasks.json':
          '{"tasks":[{"id":1,"title":"A","status":"cancelled"},{"id":2,"title":"B","dependencies":[1]}]}',
      },
      '1! 2<1',
    ],
    [
      'Ralph',
      {
        'prd.json':
          '{"userStories":[{"id":"B","title":"b","priority":2},{"id":"A","title":"a","priority":1,"passes":true}]}',
      },
      'A! B',
    ],
  ])('reads %s', (_, files, expected) => {
    expect(project(files).summary()).toBe(expected);
  });

  it('takes criteria and documents from the detail file', () => {
    const detail =
      '# A\nFollow docs/style.md. Update `docs/api.md`.\nUpdate README.md if needed.\n## Done when\n- [ ] it runs\n- it stops\n## Notes\n- other';
    const [unit] = project({ 'tasks.md': '- [ ] T-1 A', 'tasks/T-1-a.md': detail, 'docs/style.md': '' }).source.read()
      .units;
    expect(unit).toMatchObject({
      criteria: ['it runs', 'it stops'],
      mustUpdate: ['docs/api.md'],
      tasks: [{ text: 'A', references: ['docs/style.md'] }],
    });
    expect(unit.text).toContain(detail);
  });

  it('reports every unknown id and cycle at once, with its line', () => {
    const { source } = project({ 'tasks.md': '- [ ] T-1 A (depends on: T-2)\n- [ ] T-2 B (depends on: T-1, T-9)' });
    const problems = [
      expect.objectContaining({ line: 2, message: expect.stringContaining('T-9') }),
      expect.objectContaining({ line: 1, message: expect.stringContaining('T-1 → T-2 → T-1') }),
    ];
    expect(() => source.read()).toThrow(expect.objectContaining({ problems }));
  });

  it.each([
    ['tasks.md', '# Nothing', 'holds no tasks'],
    ['prd.json', '{"a":', 'not valid JSON'],
    ['prd.json', '{"a":1}', 'not a task list'],
    ['prd.json', '{"userStories":[{"title":"A","passes":"no"}]}', 'userStories.0.passes'],
  ])('refuses %s holding %s, and still names its files', (name, text, message) => {
    const { source, root } = project({ [name]: text });
    expect(() => source.read()).toThrow(message);
    expect(source.files()).toEqual([join(root, name), join(root, 'tasks/_done.md')]);
  });

  const phased = {
    'tasks.md':
      '## Phase 1: Base\n- [ ] A\n## Phase 2: Accounts (active)\n### Mail\n- [ ] B\n## Phase 12: Later\n- [ ] C',
  };
  it.each([
    [undefined, 'b'],
    ['1', 'a'],
    ['phase 12', 'c'],
    ['BASE', 'a'],
    ['Phase 2: Accounts', 'b'],
  ])('keeps to the phase %s', (phase, id) => {
    expect(project(phased, phase).source.read().active).toEqual([id]);
  });

  it('lists the phases when one is unknown', () => {
    expect(() => project(phased, '7').source.read()).toThrow(/no phase "7".*Phase 1: Base/);
  });
});

describe('closing a task', () => {
  it('archives the detail file, and is done with it', () => {
    const files = {
      'tasks.md': '# Work\n- [ ] T-1 A\n  - note\n- [ ] T-2 B (depends on: T-1)\n',
      'tasks/T-1-a.md': '# A\n# T-2 comes next',
      'tasks/T-2-b.md': 'B',
    };
    const { source, summary, text, root } = project(files);
    const { digest } = source.read().units[1];
    source.close('T-1');
    const archive = text('tasks/_done.md');
    expect(archive).toContain(files['tasks/T-1-a.md']);
    expect(text('tasks.md')).toBe('# Work\n- [ ] T-2 B (depends on: T-1)\n');
    expect(existsSync(join(root, 'tasks/T-1-a.md'))).toBe(false);
    expect([summary(), source.read().units[0].digest]).toEqual(['T-2<T-1', digest]);
    source.close('T-1');
    expect(text('tasks/_done.md')).toBe(archive);

    // As a kill right after the archive's write would leave it.
    for (const [name, was] of Object.entries(files)) writeFileSync(join(root, name), was);
    source.close('T-1');
    expect([summary(), text('tasks/_done.md')]).toEqual(['T-2<T-1', archive]);
    source.close('T-2');
    expect(source.read().units).toEqual([]);
  });

  it.each([
    ['- [ ] Same [details](tasks/a.md)\n- [ ] Same [details](tasks/b.md)\n', 'same', 'same-2'],
    ['- [ ] Same [details](tasks/a.md)\n- [ ] Same\n', 'same', 'same-2'],
    ['- [ ] T-1 Same [details](tasks/a.md)\n- [ ] T-1 Same [details](tasks/b.md)\n', 'T-1', 'T-1-2'],
    ['- [ ] T-3 C\n- [ ] Redo [it](tasks/T-3-c.md)\n', 'T-3', 'redo-it'],
  ])('leaves the other task of %j open under its own id', (list, id, left) => {
    const { source, summary } = project({
      'tasks.md': list,
      'tasks/a.md': 'x',
      'tasks/b.md': 'x',
      'tasks/T-3-c.md': 'x',
    });
    expect(summary()).toBe(`${id} ${left}`);
    source.close(id);
    expect(summary()).toBe(left);
  });

  it.each([
    ['tasks.md', '- [ ] 1 Follow [the record](docs/0001-a.md)', '- [x] 1 Follow [the record](docs/0001-a.md)'],
    ['tasks.md', '- T-1 A\n- T-2 B', '- ~~T-1 A~~\n- T-2 B'],
    [
      'tasks.md',
      '| ID | Task | Status |\n|-|-|-|\n| 1 | A | Todo |',
      '| ID | Task | Status |\n|-|-|-|\n| 1 | A | Done |',
    ],
    ['tasks/01-a.md', '# A\n**Status:** pending\n', '# A\n**Status:** done\n'],
    ['.kiro/specs/a/tasks.md', '- [-] 1. A\n  - [ ]* 1.1 B', '- [x] 1. A\n  - [x]* 1.1 B'],
    ['prd.json', '{"stories": [{ "title": "A" }]}', '{"stories": [{ "passes": true, "title": "A" }]}'],
  ])('marks %s holding %j in its own way', (name, before, after) => {
    const { source, text } = project({ [name]: before, 'docs/0001-a.md': 'Keep.' });
    const [{ id, digest }] = source.read().units;
    expect(source.mark([{ unit: id, n: 1, text: '', status: 'blocked' }])).toBe(0);
    expect(source.mark([{ unit: id, n: 1, text: '', status: 'done' }])).toBe(1);
    expect([text(name), text('docs/0001-a.md')]).toEqual([after, 'Keep.']);
    expect(source.read().units[0]).toMatchObject({ id, digest });
    expect(unitState(source.read().units[0])).toBe('complete');
  });

  it('changes only the mark, in any format, encoding and line end', () => {
    const status = (done) => (done ? 'done' : 'pending');
    const formats = {
      'tasks.md': (tasks) =>
        tasks.map(([title, done]) => `- [${done ? 'x' : ' '}] Do ${title}\n  - [${done ? 'x' : ' '}] part\n`).join(''),
      'tasks/tasks.md': (tasks) =>
        `| # | Task | Status  |\n|-|-|-|\n${tasks.map(([title, done], n) => `| ${n} | ${title} | ${status(done).padEnd(7)} |\n`).join('')}`,
      'prd.json': (tasks) =>
        JSON.stringify({ userStories: tasks.map(([title, passes]) => ({ title, passes })) }, null, '\t'),
      '.taskmaster/tasks/tasks.json': (tasks) =>
        JSON.stringify(
          {
            master: {
              tasks: tasks.map(([title, done], id) => ({
                id,
                title,
                subtasks: [{ id: 1, title, status: status(done) }],
                status: status(done),
              })),
            },
          },
          null,
          1,
        ),
    };
    const encodings = [
      (text) => Buffer.from(text),
      (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`),
      (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
      (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
    ];
    const title = fc.constantFrom('same', 'größe 🎉', '"passes": false', 'a [ ] box', '{"x\\": [1]}');
    const lists = fc.array(fc.tuple(title, fc.boolean()), { minLength: 1, maxLength: 6 });
    const property = fc.property(
      fc.constantFrom(...Object.keys(formats)),
      fc.constantFrom(...encodings),
      lists,
      fc.nat(),
      (name, encode, tasks, pick) => {
        const { source } = project({ [name]: encode(formats[name](tasks)) });
        const names = () => source.read().units.map(({ id, digest }) => [id, digest]);
        const before = names();
        const chosen = pick % tasks.length;
        source.close(before[chosen][0]);
        expect(readFileSync(source.path)).toEqual(
          encode(formats[name](tasks.map(([text, done], n) => [text, done || n === chosen]))),
        );
        expect(names()).toEqual(before);
      },
    );
    fc.assert(property, { seed: 7, numRuns: 120 });
  });
});
