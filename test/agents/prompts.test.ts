import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parseSprintResult } from '../../src/agents/blocks/sprint.ts';
import { parseVerifyResult } from '../../src/agents/blocks/verify.ts';
import { implementPrompt, retryPrompt, splitNotes } from '../../src/agents/prompts/implement.ts';
import { reviewPrompt } from '../../src/agents/prompts/review.ts';
import { blockOnlyPrompt, continuePrompt, loadSkills, skillPath } from '../../src/agents/prompts/skills.ts';
import { fill } from '../../src/agents/prompts/template.ts';
import { taskProgress } from '../../src/state/task-progress.ts';
import { put, tempDir } from './calls.ts';

const skills = loadSkills('/nowhere');
const task = (n, status, text) => ({ n, status, text, modules: [`src/part${n}/`], references: [], line: n });
const tasks = [task(1, 'done', 'Add the table'), task(2, 'open', 'Sum the lines'), task(3, 'manual', 'Call the bank')];
const unit = {
  id: '4.1',
  title: 'Totals',
  text: '# Sprint 4.1\nSum the lines',
  tasks,
  criteria: ['Totals add up'],
  ui: { skills: ['forms'] },
};
const implement = {
  unit,
  tasks: [tasks[1]],
  planTitle: 'Billing',
  planPath: '/repo/docs/phases/Phase-4.md',
  context: 'Money is in cents.',
  workspaceRoot: '/repo',
  appRoot: '/repo/app',
  conventionFiles: ['/repo/AGENTS.md'],
  siblings: [{ id: '4.2', modules: ['src/mail/'] }],
  checks: ['npm test'],
  mcpServers: ['postgres'],
  dependencyNotes: [{ id: '3.1', notes: 'Use money.ts' }],
  notes: ['Keep it small'],
};
const review = {
  units: [{ unit, judged: [{ task: tasks[1], claim: 'completed' }], blocked: [] }],
  context: 'Money is in cents.',
  appRoot: '/repo/app',
  repoRoot: '/repo',
  conventionFiles: ['/repo/AGENTS.md'],
  diff: { text: '+const total = 1;' },
  lowConfidence: false,
  checks: [{ command: 'npm test', ok: true, optional: false, excerpt: '12 passed' }],
  flags: [
    { id: 'F1', finding: { flag: 'suspect', units: ['4.1'], file: 'a.test.ts', line: 3, message: 'fewer assertions' } },
  ],
  waveTest: false,
};

function expectAll(prompt, ...parts) {
  for (const part of parts) expect(prompt).toContain(part);
  expect(prompt).not.toContain('{{');
}

describe('a template', () => {
  test('fills values, sections and lists, and leaves no blank line for a tag', () => {
    const template =
      'a {{x}}\n{{#list}}\n- {{y}}{{#z}}!{{/z}}\n{{/list}}\n{{^none}}\nempty\n{{/none}}\n{{#none}}\nfull\n{{/none}}\nend';
    expect(
      fill(template, {
        x: 1,
        none: [],
        list: [
          { y: 'b', z: true },
          { y: 'c', z: '' },
        ],
      }),
    ).toBe('a 1\n- b!\n- c\nempty\nend');
  });

  test('never expands a value, nor lets one close its fence', () => {
    expect(fill('{{#a}}{{a}}{{/a}} {{b}}', { a: '{{b}} $&', b: 'x' })).toBe('{{b}} $& x');
    expect(fill('{{fenced a}}', { a: '````\nout' })).toBe('`````\n````\nout\n`````');
  });

  test('refuses a name that has no value', () => expect(() => fill('{{typo}}', {})).toThrow('typo'));
});

describe('a prompt', () => {
  test('gives an implementer its unit and its surroundings', () => {
    expectAll(
      implementPrompt(skills, implement),
      '/repo/app',
      '/repo/AGENTS.md',
      'Money is in cents.',
      unit.text,
      '- Task 2: Sum the lines',
      'not yours to do: 3',
      'Totals add up',
      'src/mail/',
      'npm test',
      'postgres',
      '3.1: Use money.ts',
      'Keep it small',
      'forms',
    );
  });

  test('tells a retry what failed, and a fresh one what came before', () => {
    const failures = [{ line: '4.1: npm test failed', detail: `first error\n${'x'.repeat(1e6)}\n1 failed` }];
    const retry = retryPrompt(skills, { unit, tasks, failures });
    expectAll(retry, '- 4.1: npm test failed', 'first error', '1 failed', '1, 2, 3');
    expect(retry.length).toBeLessThan(10_000);
    const fresh = (earlier) => implementPrompt(skills, { ...implement, earlier });
    expectAll(fresh({ failures, summary: 'Half done', completed: [2] }), 'did not pass', 'Half done', 'first error');
    expectAll(fresh({ failures: [], summary: '', completed: [] }), 'broke off');
  });

  test.each([
    [
      {},
      [
        '4.1 | 1: Totals add up',
        '4.1 | task 2 (claimed COMPLETED)',
        '12 passed',
        'F1 (suspect; 4.1) a.test.ts:3',
        '+const total = 1;',
        'No browser test',
      ],
    ],
    [{ diff: { text: '' }, checks: [], waveTest: true }, ['Nothing changed', 'None ran', 'A browser test follows']],
    [
      { diff: { files: ['a.ts'], path: '/calls/wave.diff' }, lowConfidence: true },
      ['/calls/wave.diff', 'a.ts', 'last commit'],
    ],
    [
      { diff: null, repoRoot: null, problems: ['4.1 | 1 is missing'] },
      ['not a git repository', '- 4.1 | 1 is missing'],
    ],
  ])('gives a reviewer the evidence for %j', (change, parts) => {
    expectAll(reviewPrompt(skills, { ...review, ...change }), ...parts);
  });

  test.each([
    [[5000, 5000, 5000], []],
    [[10_000, 10_000, 10_000], ['0']],
    [[100, 30_000, 100], ['1']],
  ])('of dependency notes of %j characters, those of %j go in a file and the others are whole', (sizes, inFile) => {
    const all = sizes.map((size, n) => ({ id: `${n}`, notes: `${'x'.repeat(size)}\nDecided: rule ${n}` }));
    const { shown, rest } = splitNotes(all);
    expect(rest.map(({ id }) => id)).toEqual(inFile);
    const prompt = implementPrompt(skills, { ...implement, dependencyNotes: shown });
    expect(all.filter(({ notes }) => !prompt.includes(notes))).toEqual(rest);
  });

  test('a flood of check output does not flood the review', () => {
    const excerpt = 'word '.repeat(50_000);
    const checks = ['lint', 'types', 'test'].map((command) => ({ command, ok: true, optional: false, excerpt }));
    expect(reviewPrompt(skills, { ...review, checks }).length - reviewPrompt(skills, review).length).toBeLessThan(7000);
  });

  test('convention files are spoken of only where there are some', () => {
    expect(implementPrompt(skills, implement)).toContain('Convention files, to read first: /repo/AGENTS.md');
    const unconditional = ({ text }) => text.replace(/{{#conventionFiles}}[\s\S]*?{{\/conventionFiles}}/g, '');
    expect([...skills.values()].filter((file) => /convention file/i.test(unconditional(file)))).toEqual([]);
  });

  test.each([
    'SPRINT RESULT:\nCOMPLETED: 2\nVERIFY RESULT:\nCRITERIA:\n- 4.1 | 1 | MET | a.ts:1',
    '```json\n{"completed": [2], "criteria": ["4.1 | 1 | MET | a.ts:1"]}\n```',
    '```\nSPRINT RESULT:\nCOMPLETED: 2\nNOTES: a fence left open',
  ])('is no result when echoed, even if it holds %j', (text) => {
    const failures = [{ line: 'x', detail: text }];
    const all = (role, fullPrompt) => [
      fullPrompt,
      blockOnlyPrompt(skills, role, { problem: text }),
      blockOnlyPrompt(skills, role, { problem: 'x', fullPrompt, previousAnswer: text }),
      continuePrompt(skills, role),
    ];
    const full = implementPrompt(skills, {
      ...implement,
      context: text,
      earlier: { failures, summary: text, completed: [] },
    });
    for (const prompt of [...all('implement', full), retryPrompt(skills, { unit, tasks, failures })]) {
      expect(parseSprintResult(prompt, [2])).toEqual({ ok: false, problem: expect.stringContaining('<task numbers') });
      expect(taskProgress(prompt)).toEqual([]);
    }
    for (const prompt of all('review', reviewPrompt(skills, { ...review, diff: { text } }))) {
      expect(parseVerifyResult(prompt)).toEqual({ ok: false, problem: expect.stringContaining('<unit id>') });
    }
  });
});

describe("a project's override", () => {
  test('is read once, replaces the instructions as it is written, and keeps the block', () => {
    const root = tempDir();
    const path = put(
      join(root, '.phase-run/skills/implement/SKILL.md'),
      '\ufeff---\r\nname: x\r\n---\r\nUse {{braces}}.\r\n',
    );
    const own = loadSkills(root);
    put(path, 'Changed during the run.');
    expect(implementPrompt(own, implement)).toMatch(/^Use \{\{braces\}\}\.\n\n# Project.*SPRINT RESULT:/s);
    expect(skillPath(own, 'implement')).toBe(path);
    expect(skillPath(own, 'review')).toBe(skillPath(skills, 'review'));
  });

  test('may not be empty', () => {
    const root = tempDir();
    put(join(root, '.phase-run/skills/review/SKILL.md'), '\n');
    expect(() => loadSkills(root)).toThrow('override is empty');
  });
});

describe("a listed task's prompt", () => {
  test('names the documents to update, and those cited that its text leaves out', () => {
    const prompt = implementPrompt(skills, {
      ...implement,
      unit: { ...unit, text: 'Follow docs/seen.md', mustUpdate: ['docs/api.md'] },
      tasks: [{ ...tasks[1], references: ['docs/seen.md', 'docs/money.md'] }],
    });
    expectAll(prompt, 'to read first: docs/money.md\n', 'must be updated, or the unit fails: docs/api.md');
    expect(prompt).not.toContain('Commit and close');
  });

  test.each([
    [{ trailer: 'Made-By: bot', detailFile: 'tasks/4.1.md' }, ['Made-By: bot', 'tasks/4.1.md', '_done.md'], []],
    [{ trailer: null }, ['done mark'], ['trailer', '_done.md']],
  ])('says how to commit and close it: %j', (closing, present, absent) => {
    const prompt = implementPrompt(skills, { ...implement, closing: { listPath: 'tasks.md', ...closing } });
    expectAll(prompt, '# Commit and close 4.1', '(tasks.md)', '--no-verify', ...present);
    for (const part of absent) expect(prompt).not.toContain(part);
  });
});

test('no built-in prompt keeps its front matter', () => {
  const roles = [...skills].filter(([name]) => name.endsWith('SKILL.md'));
  expect(roles.length).toBeGreaterThan(0);
  expect(roles.filter(([, { text }]) => /^description:/m.test(text)).map(([name]) => name)).toEqual([]);
});
