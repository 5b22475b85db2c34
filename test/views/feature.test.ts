import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import remarkParse from 'remark-parse';
import { unified } from 'unified';
import { describe, expect, test } from 'vitest';
import { failureReason } from '../../src/views/feature/ending.ts';
import { featureRecords } from '../../src/views/feature/orchestration.ts';
import { pullRequestBody } from '../../src/views/feature/pull-request.ts';
import { runJson } from '../../src/views/json.ts';
import { text } from '../../src/views/markdown.ts';
import { scheduleJson, scheduleText } from '../../src/views/schedule.ts';
import { promptFor } from '../../src/views/wording/questions.ts';
import { tempDir } from '../agents/calls.ts';
import { claim, ended, feed, following, gate, ROOT, schedule, shown, started, summaryOf, unit } from './entries.ts';

const FOLDER = 'docs/F03-upload';
const JOURNAL = `${FOLDER}/orchestration-r1.md`;
const plan = { format: 'feature', path: `${ROOT}/${FOLDER}/plan.md`, title: 'Upload' };
const planned = schedule({
  plan,
  units: [unit('F03.1'), unit('F03.2', ['open', 'open']), unit('F03')],
  waves: [['F03.2']],
  skipped: [{ unit: 'F03.1', reason: 'complete' }],
  feature: {
    ...{ id: 'F03', title: 'Upload', folder: FOLDER, prd: 'docs/PRD.md', progress: null },
    options: { maxRetries: 3, pause: false, keepEnv: false, onlyPhases: null, pr: true, ignoreDeps: true },
    gates: [{ name: 'tests', command: 'npm test' }],
    items: [
      { id: 'A-1', title: 'stores', manual: false, ui: false },
      { id: 'A-2', title: 'looks calm', manual: true, ui: true },
    ],
    manifest: [{ criterion: 'A file is stored', items: ['A-1'] }],
    waitsFor: [{ id: 'F01', status: 'fail' }],
  },
});
const evaluation = (cycle, status, verdicts, more = {}) => ({
  ...{ kind: 'evaluation', cycle, afterMerge: false, commit: 'abcdef0123', status, abort: null, excused: [] },
  gates: [{ name: 'tests', command: 'npm test', ok: true, excerpt: '' }],
  items: verdicts.map((verdict, at) => ({ id: `A-${at + 1}`, status: verdict, evidence: `saw ${at} | <b>x</b>` })),
  criteria: [{ text: 'A file is stored', items: ['A-1'], mark: verdicts[0] === 'PASS' ? 'verified' : 'failed' }],
  report: `${FOLDER}/eval-report-${cycle}.md`,
  ...more,
});
const cycle = (value) => ({ type: 'feature.cycle', cycle: value });
const wave = (id) => ({ type: 'wave.opened', wave: id, index: 1, plan, units: { [id]: 'a' } });
const opening = [
  { ...started(), workflow: 'feature', command: 'phase-run feature F03' },
  { type: 'plan.scheduled', schedule: planned },
  { type: 'feature.started', id: 'r1', journal: JOURNAL, branch: 'upload', notes: [] },
];
const looped = [
  ...opening,
  wave('F03.2'),
  { type: 'unit.implemented', unit: 'F03.2', claim: claim({ blocked: [2], reasons: { 2: 'no key' } }) },
  { ...gate('PASS', { gate: 'commit', commits: { from: '1111111a', to: '2222222b' } }), units: ['F03.2'] },
  wave('F03'),
  { type: 'call.started', call: 'c1', role: 'evaluate', units: ['F03'], agent: 'claude' },
  cycle(evaluation(0, 'fail', ['FAIL', 'PASS'])),
  { ...gate('FAIL', { gate: 'evaluate' }, 3), units: ['F03'] },
  { type: 'gate.retried', gate: 'evaluate', units: ['F03'], attempt: 2 },
  { type: 'unit.implemented', unit: 'F03', claim: claim({ notes: 'Mended the route' }) },
  cycle({ kind: 'fix', cycle: 1, status: 'committed', items: ['A-1'], commit: '3333333c' }),
  cycle(evaluation(1, 'fail', ['PASS', 'FAIL'])),
];
const conclusion = (outcome, cause) => ({ outcome, cycles: 1, cause, uncommitted: [] });
const concluded = (outcome, cause) => ({ type: 'feature.concluded', conclusion: conclusion(outcome, cause) });
const end = (outcome, cause) => ended({ kind: 'feature', ...conclusion(outcome, cause) }, 1);
const ITEMS = { kind: 'items', failed: ['A-2'], blocked: [], abort: null };
const MERGE = { kind: 'merge', ref: 'origin/main', files: ['a.js'], reason: 'markers remain', open: true };

function expectAll(output, parts) {
  for (const part of parts) expect(output).toContain(part);
}

describe('the terminal', () => {
  test('tells of each cycle once, and of no attempts', () => {
    const output = shown(looped);
    expectAll(output, [
      'Group 2 of 2: F03.2',
      'exercising 1 item (claude)',
      '✗ Evaluate — cycle 0: fail (1 passed, 1 failed)',
      '✓ Fix — cycle 1 of 3: committed (3333333)',
      'Now passing: A-1',
      'No longer passing: A-2',
    ]);
    expect(output).not.toMatch(/attempt|Wave|Sprint/);
  });

  test.each([
    ['stuck', ITEMS, ['fix cycle 1 made no progress', 'FAIL A-2: saw 1', 'phase-run feature F03']],
    ['exhausted', ITEMS, ['--max-retries N', `${FOLDER}/eval-report-1.md`, JOURNAL, 'BLOCKED: no key']],
    ['aborted', { kind: 'fixer', reason: 'the contract is wrong' }, ['the contract is wrong']],
    ['aborted', { kind: 'dependencies', waitsFor: [{ id: 'F01', status: 'fail' }] }, ['F01 (fail)', '--ignore-deps']],
    ['pr-blocked', MERGE, ['a.js', 'markers remain', 'still open', 'git commit', 'git merge --abort']],
    ['pr-blocked', { ...MERGE, open: false }, ['No merge is open', 'git merge origin/main']],
  ])('closes a run that is %s', (outcome, cause, parts) => {
    const output = shown([...looped, end(outcome, cause)]);
    expectAll(output.slice(output.indexOf(`F03: ${outcome} — `)), parts);
  });

  test.each([
    [{ status: 'created', url: 'https://x.test/pull/7', closes: 4 }, ['https://x.test/pull/7 (created; closes #4)']],
    [{ status: 'by-hand', cause: 'push', detail: 'denied', commands: ['git push'] }, ['warning', 'denied', 'git push']],
  ])('reports the pull request: %j', (pullRequest, parts) => {
    expectAll(shown([...opening, { type: 'feature.published', pullRequest }, end('success')]), parts);
  });

  test('closes a run that is manual-pending with the commands that it left', () => {
    const handOver = { detail: 'Add a remote first.', commands: ['git push', 'gh pr create'] };
    const output = shown([...looped, ended({ kind: 'feature', ...conclusion('manual-pending'), handOver }, 3)]);
    expectAll(output, ['F03: manual-pending — ', 'Add a remote first.', '\n  git push\n  gh pr create\n']);
  });

  test('gives the command that stops a kept environment', () => {
    const environment = { urls: ['http://localhost:4100'], stop: 'kill 12', notes: '' };
    const output = shown([...looped, { type: 'feature.kept', environment }, end('stuck', ITEMS)]);
    expectAll(output, ['http://localhost:4100', 'To stop it: kill 12']);
  });

  test.each([
    ['F03.2', 'group F03.2'],
    ['2', 'fix cycle 2'],
  ])('pauses before %s, where Enter goes on', (before, words) => {
    const asked = promptFor({ kind: 'pause', before }, ROOT);
    expect(asked).toMatchObject({ message: expect.stringContaining(words), choices: [], empty: 'go' });
    expect(shown([...opening, ended({ kind: 'paused', before }, 3)])).toContain(`Paused before ${words}`);
  });
});

test('a dry run lists the groups, the gates, the items and the manifest', () => {
  const parts = ['skipped: committed', '2. Task 2 of F03.2', 'npm test', 'looks calm (MANUAL)', 'stored → A-1'];
  expectAll(scheduleText(planned, ROOT), [...parts, 'docs/PRD.md', 'F01 (fail)']);
  expect(scheduleJson([planned])).toMatchObject({
    ...{ feature: { id: 'F03' }, waves: [['F03.2']], gates: planned.feature.gates, items: planned.feature.items },
    groups: [{ number: 1, skipped: 'committed' }, { steps: [{ n: 1 }, { n: 2 }] }],
    manifest: planned.feature.manifest,
  });
});

test("the JSON's status is the outcome", () => {
  const summary = summaryOf([...looped, concluded('stuck', ITEMS), end('stuck', ITEMS)]);
  expect(runJson(summary)).toMatchObject({
    status: 'stuck',
    feature: { id: 'F03', outcome: 'stuck', cycles: 1, journal: JOURNAL, items: [{ status: 'PASS' }, { id: 'A-2' }] },
  });
});

describe('the records', () => {
  function recorded(events) {
    const root = tempDir();
    const warnings = [];
    const listen = following((summary) => featureRecords(summary, root, (problem) => warnings.push(problem)));
    feed(listen, events);
    return { root, listen, warnings, read: (path = JOURNAL) => readFileSync(join(root, path), 'utf8') };
  }

  test('hold every cycle, with evidence as text', () => {
    const { read } = recorded(looped);
    expectAll(read(`${FOLDER}/eval-report-0.md`), ['format 1 -->', '| A-1 | FAIL | saw 0 \\| &lt;b>', '✗ failed']);
    expectAll(read(), [
      ...['format 1 -->', '`running`', '--max-retries 3', '1111111..2222222', 'Mended the route', 'no key'],
      ...['| 0 | evaluation | fail | 1 | 1 | 0 | 0 | 0 |', 'Flipped to PASS: A-1', 'Flipped from PASS: A-2'],
    ]);
  });

  test('let a repeated cycle replace the earlier one, unless it follows the merge', () => {
    const clean = (more) => cycle(evaluation(1, 'clean', ['PASS', 'PASS'], more));
    const rows = recorded([...looped, clean(), clean({ afterMerge: true })])
      .read()
      .match(/^\| 1 \| evaluation.*? \| \w+/gm);
    expect(rows).toEqual(['| 1 | evaluation | clean', '| 1 | evaluation after the merge | clean']);
  });

  test('say how a run stopped, unless it was concluded', () => {
    const signal = ended({ kind: 'signal', signal: 'SIGINT' }, 130);
    expect(recorded([...looped, signal]).read()).toContain('Stopped by SIGINT');
    const { listen, read } = recorded([...looped, concluded('stuck', ITEMS)]);
    const before = read();
    feed(listen, [signal]);
    expect(before).toContain('`stuck`: fix cycle 1');
    expect(read()).toBe(before);
  });

  test('warn once of a file that cannot be written', () => {
    const { root, listen, warnings } = recorded([]);
    mkdirSync(join(root, JOURNAL), { recursive: true });
    feed(listen, looped);
    expect(warnings).toMatchObject([{ file: join(root, JOURNAL) }]);
  });
});

test('no text becomes HTML, a link, emphasis or a block in markdown', () => {
  const pieces = ['<b>', '<!--', '[a](b)', '![a](b)', '[', ']', '(', ')', ':', '`', '``', '\\', '# ', '- ', '1. ', '>'];
  const types = (node) => [node.type, ...(node.children ?? []).flatMap(types)];
  const parser = unified().use(remarkParse);
  const values = fc.array(fc.constantFrom(...pieces, '<1@b.c>', '_ ', '_', '*', '~~~', '\n', ' ', 'a'), {
    maxLength: 9,
  });
  fc.assert(
    fc.property(values, (parts) => {
      const found = types(parser.parse(text(parts.join(''))));
      expect(found.filter((type) => !/^(root|paragraph|text|inlineCode)$/.test(type))).toEqual([]);
    }),
    { seed: 1, numRuns: 500 },
  );
});

describe("the pull request's body", () => {
  const body = (more) =>
    pullRequestBody({
      ...{ id: 'F03', title: 'Upload', summary: null, groups: 2, fixes: 1, linkBase: null },
      ...{ evaluation: evaluation(1, 'clean', ['PASS']), documents: ['docs/a (b)/spec.md'], reports: [] },
      ...more,
    });

  test('gives the criteria, the counts, the links and the issue', () => {
    expectAll(body({ closes: 4, linkBase: 'https://x.test/blob/up' }), [
      ...['Implements F03: Upload.', 'A file is stored (A-1)', 'Phases: 2', 'Fix cycles: 1', '\nCloses #4\n'],
      '(https://x.test/blob/up/docs/a%20%28b%29/spec.md)',
    ]);
  });

  test.each([
    [
      'Files < 2 GB (max_size) & a@b.co use `<video>` [beta], as in #3',
      'Files < 2 GB (max_size) & a@\u200bb.co use `<video>` [beta], as in #\u200b3',
    ],
    ['ask @team, not `@types/node`', 'ask @\u200bteam, not `@types/node`'],
    ['Fixes #1, closes: a/b#2', 'Fixes #\u200b1, closes: a/b#\u200b2'],
    ['src/__tests__/a_b.ts, __init__.py, `__x__`', 'src/\\_\\_tests\\_\\_/a_b.ts, \\_\\_init\\_\\_.py, `__x__`'],
    ['src/**/*.ts, 2 * 3, ~/a~', 'src/\\*\\*/\\*.ts, 2 * 3, \\~/a\\~'],
    ['see https://x.test/~a/__b__/c', 'see https:\u200b//x.test/~a/__b__/c'],
    ['<img src=x>', '&lt;img src=x>'],
  ])('shows %j as text', (summary, expected) => {
    expect(body({ summary })).toContain(`\n${expected}\n`);
  });
});

test.each([
  [{ kind: 'feature', ...conclusion('stuck', ITEMS) }, /^stuck: .*A-2$/],
  [{ kind: 'feature', ...conclusion('pr-blocked', MERGE) }, /^pr-blocked: origin\/main.*a\.js/],
  [{ kind: 'feature', ...conclusion('aborted', { kind: 'fixer', reason: 'x\n'.repeat(300) }) }, /^aborted: .{191}$/],
  [{ kind: 'error', error: 'git', problems: [{ message: 'no HEAD' }] }, /^aborted: no HEAD$/],
])('a failure reason starts with the outcome: %#', (ending, pattern) => {
  expect(failureReason(ending)).toMatch(pattern);
});
