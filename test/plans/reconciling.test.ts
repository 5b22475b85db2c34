import fc from 'fast-check';
import { expect, test } from 'vitest';
import { phaseSource } from '../../src/plans/phase/source.ts';
import { PATH, read, sprint } from './support.ts';

const A = sprint('1.1', '', '| ✅ | 1 | Old |\n');
const B = sprint('1.2', '### Acceptance\n- [ ] Works', '| — | 1 | Mine |\n| MANUAL | 2 | Sign |\n');
const C = sprint('1.3', '', '| — | 1 | Later |\n');
const PLAN = `# Phase 1\n\n${A}${B}${C}`;

function reconcile(current, recorded = PLAN) {
  const result = phaseSource(PATH).reconcile(Buffer.from(recorded), current && Buffer.from(current), ['1.2']);
  return { ...result, bytes: result.bytes.toString(), marks: result.marks.map(({ unit, n }) => `${unit}#${n}`) };
}

const SIGNED = PLAN.replace('MANUAL', 'x');
const added = (word) => PLAN.replace('Later |\n', `Later |\n| ${word} | 2 | New |\n`);

test.each([
  ['nothing', PLAN, {}],
  ['a tick of its own row', PLAN.replace('— | 1 | Mine', 'x | 1 | Mine'), { marks: ['1.2#1'] }],
  ['an invented status', PLAN.replace('— | 1 | Mine', 'finished | 1 | Mine'), { marks: ['1.2#1'] }],
  ['a cut of a later row', PLAN.replace('— | 1 | Later', 'CUT | 1 | Later'), { marks: ['1.3#1'] }],
  ['a checkout that loses an earlier tick', PLAN.replace('✅', '—'), { marks: ['1.1#1'] }],
  ['a ticked criterion', PLAN.replace('[ ]', '[x]'), {}],
  ['a ticked MANUAL row', SIGNED, { bytes: SIGNED }],
  ['a ticked MANUAL row and a weaker criterion', SIGNED.replace('Works', 'Runs'), { bytes: SIGNED, restored: ['1.2'] }],
  ['its own sprint deleted', PLAN.replace(B, ''), { bytes: PLAN.replace(B, `${B.trimEnd()}\n\n`), restored: ['1.2'] }],
  ['a new preamble', `Hello\n\n${PLAN}`, { bytes: `Hello\n\n${PLAN}` }],
  [
    'another row reworded and ticked',
    PLAN.replace('— | 1 | Later', 'x | 1 | Soon'),
    { bytes: PLAN.replace('Later', 'Soon'), marks: ['1.3#1'], edited: ['1.3'] },
  ],
  ['a row added as done', added('x'), { bytes: added('—'), marks: ['1.3#2'], edited: ['1.3'] }],
  [
    'a sprint added as done',
    `${PLAN}# Sprint 1.4\n- [x] New\n`,
    { bytes: `${PLAN}# Sprint 1.4\n- [ ] New\n`, marks: ['1.4#1'], edited: ['1.4'] },
  ],
  [
    'other work put in a finished row',
    PLAN.replace('Old', 'Other'),
    { bytes: PLAN.replace('✅ | 1 | Old', '— | 1 | Other'), marks: ['1.1#1'], edited: ['1.1'] },
  ],
  ['another sprint deleted', PLAN.replace(C, ''), { bytes: PLAN.replace(C, ''), edited: ['1.3'] }],
  ['the file deleted', null, { restored: ['1.2'] }],
  ['the file overwritten', 'All done.', { restored: ['1.2'] }],
  ['the file left with an error', `${PLAN}# Sprint 1.4\n`, { restored: ['1.2'] }],
])('after %s', (_, current, expected) => {
  expect(reconcile(current)).toEqual({ bytes: PLAN, marks: [], restored: [], edited: [], ...expected });
});

test('a checkout that loses the Status column gets it back', () => {
  const recorded = `# Sprint 1.1\n| Status | Task |\n|-|-|\n| x | a |\n\n${B}`;
  expect(reconcile(`# Sprint 1.1\n| Task |\n|-|\n| a |\n\n${B}`, recorded)).toMatchObject({
    bytes: recorded,
    marks: ['1.1#1'],
    edited: [],
  });
});

test('a row inserted in a list does not shift the ticks', () => {
  const result = reconcile(`# Sprint 1.1\n- [x] new\n- [x] a\n- [ ] b\n${B}`, `# Sprint 1.1\n- [x] a\n- [ ] b\n${B}`);
  expect(result.bytes).toBe(`# Sprint 1.1\n- [ ] new\n- [x] a\n- [ ] b\n${B}`);
});

test('restored text takes the line ends that the file now has', () => {
  const crlf = PLAN.replaceAll('\n', '\r\n');
  expect(reconcile(crlf.replace('Mine', 'Less')).bytes).toBe(crlf);
});

test('whatever is done to its lines, the own sprint survives and no open task is done', () => {
  const change = fc.constantFrom(
    () => '',
    (line) => line.replace('—', 'x'),
    (line) => `${line}\n${line.replace('— | 1', 'x | 7')}`,
    (line) => `${line} more`,
    (line) => `\`\`\`\n${line}`,
    (line) => line.replace(/1\.\d/, '1.9'),
  );
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.nat(), change), { maxLength: 5 }), (changes) => {
      const lines = PLAN.split('\n');
      for (const [at, edit] of changes) lines[at % lines.length] = edit(lines[at % lines.length]);
      const { units } = read(reconcile(lines.join('\n')).bytes);
      expect(units.find((unit) => unit.id === '1.2').digest).toBe(read(PLAN).units[1].digest);
      const done = units.flatMap((unit) => unit.tasks).filter((task) => task.status === 'done');
      expect(done.filter((task) => task.text !== 'Old')).toEqual([]);
    }),
    { seed: 11, numRuns: 300 },
  );
});
