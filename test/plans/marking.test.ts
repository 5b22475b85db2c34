import { chmodSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyMarks } from '../../src/plans/phase/mark.ts';
import { readPhase } from '../../src/plans/phase/read.ts';
import { phaseSource } from '../../src/plans/phase/source.ts';
import { PATH, problemsOf, read, sprint, workspace } from './support.ts';

const WORDS = {
  open: '—',
  active: '~',
  done: 'x',
  blocked: 'BLOCKED',
  manual: 'MANUAL',
  cut: 'CUT',
  deferred: 'DEFERRED',
};
const ENCODINGS = [
  (text) => Buffer.from(text),
  (text) => Buffer.from(`\ufeff${text}`),
  (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
  (text) => Buffer.concat([Buffer.of(0xe9, 0xf0, 0x9f, 0xc0, 0x0a), Buffer.from(`é\n\n${text}`)]),
  (text) => Buffer.from(`é\n\n${text}`.replaceAll('—', '\x97').replace(/[^\0-\xff]/g, '?'), 'latin1'),
];

function marked(bytes, n, status) {
  const file = readPhase(Buffer.from(bytes), PATH);
  const { text } = file.plan.units[0].tasks.find((task) => task.n === n);
  return applyMarks(file, [{ unit: '1.1', n, text, status }]).bytes;
}

test('a mark changes its Status cell and no other byte, in any encoding and with any line end', () => {
  const status = fc.constantFrom(...Object.keys(WORDS));
  const title = fc.constantFrom('Same', '支払い 🎉', 'café `a|b`', 'x \\| —');
  fc.assert(
    fc.property(
      fc.array(fc.tuple(status, title), { minLength: 1, maxLength: 5 }),
      fc.nat(),
      status,
      fc.constantFrom(...ENCODINGS),
      fc.constantFrom('\n', '\r\n', '\r'),
      fc.constantFrom('spaced', 'tight', 'aligned', 'list'),
      (rows, pick, next, encode, eol, style) => {
        const line = (word, n, text) =>
          ({
            spaced: `| ${text} | ${word} | ${n} |`,
            tight: `|${text}|${word}|${n}|`,
            aligned: `| ${text.padEnd(12)} | ${word.padEnd(8)} | ${n} |`,
            list: `- [${word === '—' ? ' ' : word}] ${text}`,
          })[style];
        const header = style === 'list' ? [] : [line('Status', '#', 'Task'), '|-|-|-|'];
        const render = (list) =>
          encode(['# Sprint 1.1', ...header, ...list.map(([s, text], n) => line(WORDS[s], n + 1, text))].join(eol));
        const index = pick % rows.length;
        const bytes = marked(render(rows), index + 1, next);
        expect(bytes.toString('latin1')).toBe(render(rows.with(index, [next, rows[index][1]])).toString('latin1'));
        expect(read(bytes).units[0].tasks[index].status).toBe(next);
        expect(read(bytes).units[0].digest).toBe(read(render(rows)).units[0].digest);
      },
    ),
    { seed: 7, numRuns: 250 },
  );
});

test.each([
  [
    'a missing column',
    '| # | Task |\n|---|---|\n| 1 | a |\n| 2 | b |',
    '| Status | # | Task |\n|--------|---|---|\n| x | 1 | a |\n| — | 2 | b |',
  ],
  [
    'a missing column and no outer pipes',
    'No | Task\n-- | --\n1 | a',
    'Status | No | Task\n------ | -- | --\nx | 1 | a',
  ],
  ['a short row', '| Task | Module | Status |\n|-|-|-|\n| a |', '| Task | Module | Status |\n|-|-|-|\n| a | | x |'],
  ['an empty cell', '| Status | Task |\n|-|-|\n| | a |', '| Status | Task |\n|-|-|\n| x | a |'],
  ['a centred cell', '| Status | Task |\n|-|-|\n|   —    | a |', '| Status | Task |\n|-|-|\n|   x    | a |'],
  ['a comment', '| Status | Task |\n|-|-|\n| ~ <!-- me --> | a |', '| Status | Task |\n|-|-|\n| x <!-- me --> | a |'],
])('marks a table with %s, and the digest stays', (_, before, after) => {
  const bytes = marked(`# Sprint 1.1\n${before}`, 1, 'done');
  expect(bytes.toString()).toBe(`# Sprint 1.1\n${after}`);
  expect(read(bytes).units[0].digest).toBe(read(`# Sprint 1.1\n${before}`).units[0].digest);
});

test('the digest changes with the text', () => {
  const text = sprint('1.1', '### Acceptance\n- [ ] Fast');
  const edits = [text, text.replace('Fast', 'Slow'), text.replace('src/', 'lib/'), text.replace('Build', 'Drop')];
  expect(new Set(edits.map((edit) => read(edit).units[0].digest)).size).toBe(4);
});

const rows = '| — | 1 | Same |\n| — | 2 | Same |\n';
const TWINS = sprint('1.1', '', rows) + sprint('1.10', '', rows);
const done = (unit, n, text = 'Same') => ({ unit, n, text, status: 'done' });

test('marks the right row of the file, once, and keeps its mode', () => {
  const path = join(workspace({ 'plan.md': TWINS }), 'plan.md');
  chmodSync(path, 0o640);
  const source = phaseSource(path);
  expect([source.mark([done('1.10', 2)]), source.mark([done('1.10', 2)])]).toEqual([1, 0]);
  expect(readFileSync(path, 'utf8')).toBe(sprint('1.1', '', rows) + sprint('1.10', '', rows.replace('— | 2', 'x | 2')));
  expect(statSync(path).mode & 0o777).toBe(0o640);
});

test('writes nothing when one row has gone or changed', () => {
  const path = join(workspace({ 'plan.md': TWINS }), 'plan.md');
  const problems = problemsOf(() => phaseSource(path).mark([done('1.1', 1), done('1.1', 2, 'Old'), done('1.1', 3)]));
  expect(problems.map((problem) => problem.message)).toEqual([
    expect.stringMatching(/task 2 .* has changed/),
    expect.stringMatching(/task 3 .* is gone/),
  ]);
  expect(readFileSync(path, 'utf8')).toBe(TWINS);
});
