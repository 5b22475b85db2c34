import { appendFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { runLogLines, runLogView } from '../../src/views/run-log.ts';
import { claim, feed, finding, following, gate, opening, started, verdict, wave } from './entries.ts';

const start = (unit, attempt = 1) => ({ type: 'unit.started', unit, title: '', tasks: [1], attempt });
const verifying = (attempt = 1, first = claim()) => ({
  ...{ type: 'gate.started', gate: 'verify', units: ['4.1', '4.2'], attempt },
  claims: { '4.1': first, '4.2': claim() },
});

function lines(events) {
  const fold = following(runLogLines);
  const all = [];
  feed((entry) => all.push(...fold(entry)), events);
  return all;
}

const brief = (events) =>
  lines(events).map((line) =>
    `${line.sprint} ${line.gate} ${line.result} ${line.attempt}/${line.max} ${line.summary}`.trim(),
  );

test('a retried wave logs each gate of each sprint', () => {
  const marks = [1, 2].map((n) => ({ unit: '4.1', n, text: '', status: 'done' }));
  const events = [
    ...[...opening(), start('4.1'), start('4.2'), verifying()],
    gate('FAIL', { affected: ['4.2'], findings: [finding()] }),
    ...[
      start('4.2', 2),
      { type: 'task.progress', unit: '4.2', n: 3, state: 'done' },
      verifying(2),
      gate('PASS', {}, 2),
    ],
    { type: 'sync.finished', units: ['4.1'], marks, files: ['src/a.ts', 'docs/phases/P.md', 'app/docs/phases/P.md'] },
  ];
  expect(brief(events)).toEqual([
    '4.1 implement start 1/3',
    '4.2 implement start 1/3',
    '4.1 implement pass 1/3 done 1',
    '4.2 implement pass 1/3 done 1',
    '4.1 verify pass 1/3 criteria 2/2 met',
    '4.2 verify fail 1/3 "A refund lowers the total" NOT_MET',
    '4.2 implement start 2/3',
    '4.2 task pass 2/3 3',
    '4.2 implement pass 2/3 done 1',
    '4.1 verify pass 2/3 criteria 2/2 met',
    '4.2 verify pass 2/3 criteria 2/2 met',
    '4.1 doc_sync pass 1/1 2 tasks updated',
  ]);
  expect(lines(events).at(-1).files).toEqual(['src/a.ts']);
});

test.each([
  [{ completed: [1, 2], blocked: [4], notes: 'No key.\nMore.' }, 'blocked', 'done 1,2; blocked 4 — No key.'],
  [{ completed: [], blocked: [4] }, 'blocked', 'blocked 4'],
  [{ notes: `\x1b[31m${'x'.repeat(300)}` }, 'pass', `done 1 — ${'x'.repeat(190)}…`],
])('a claim is summed up on one line: %#', (more, result, summary) => {
  expect(lines([...opening(), start('4.1'), verifying(1, claim(more))]).at(-1)).toMatchObject({ result, summary });
});

test.each([
  [
    'only the sprint in doubt is partial',
    gate('PARTIAL', { verdicts: [verdict('4.1', 1), verdict('4.2', 1), verdict('4.2', 2, 'UNVERIFIED')] }),
    ['4.1 verify pass 1/3 criteria 1/1 met', '4.2 verify partial 1/3 criteria 1/2 met; 1 unverified'],
  ],
  [
    'with no check, all are partial',
    gate('PARTIAL', { checks: [] }),
    ['4.1 verify partial 1/3 criteria 2/2 met', '4.2 verify partial 1/3 criteria 2/2 met'],
  ],
  [
    'a sibling that nobody judged has not passed',
    gate('FAIL', { verdicts: [], reviewed: false, affected: ['4.2'], findings: [finding({ message: 'red' })] }),
    ['4.1 verify partial 1/3 criteria 0/2 met; 2 unverified', '4.2 verify fail 1/3 red'],
  ],
])('%s', (_, event, expected) => expect(brief([...opening(), event])).toEqual(expected));

test('a resumed wave logs every claim once', () => {
  const events = [started(0), wave('wave.resumed'), verifying(), verifying(2)];
  expect(brief(events)).toEqual(['4.1 implement pass 1/0 done 1', '4.2 implement pass 1/0 done 1']);
});

function workspace() {
  const root = mkdtempSync(join(tmpdir(), 'run-log-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const warnings = [];
  const listen = following((summary) => runLogView(summary, root, (problem) => warnings.push(problem)));
  feed(listen, opening());
  const folder = join(root, 'docs/phases/.runs');
  return { folder, file: join(folder, 'phase-4.jsonl'), warnings, log: () => feed(listen, [start('4.1')]) };
}

const LINE =
  '{"v":1,"ts":"2026-12-25T10:00:00Z","phase":4,"wave":1,"sprint":"4.1","gate":"implement","result":"start","attempt":1,"max":3,"summary":""}\n';

test('the folder ignores itself, also after it was removed or its rule emptied', () => {
  const { folder, file, log } = workspace();
  for (const damage of [
    () => {},
    () => rmSync(folder, { recursive: true }),
    () => writeFileSync(`${folder}/.gitignore`, ''),
  ]) {
    damage();
    log();
    expect(readFileSync(`${folder}/.gitignore`, 'utf8')).toBe('*\n');
  }
  expect(readFileSync(file, 'utf8')).toBe(LINE + LINE);
});

test('a torn last line does not spoil the next', () => {
  const { file, log } = workspace();
  log();
  appendFileSync(file, '{"v":1,"ts');
  log();
  expect(readFileSync(file, 'utf8')).toBe(`${LINE}{"v":1,"ts\n${LINE}`);
});

test('failed appends are one warning', () => {
  const { file, log, warnings } = workspace();
  mkdirSync(file, { recursive: true });
  log();
  log();
  expect(warnings).toMatchObject([{ file, message: expect.stringContaining('EISDIR') }]);
});
