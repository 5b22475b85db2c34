import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { Mark } from '../../src/model/unit.ts';
import { readStepFile } from '../../src/plans/steps/read.ts';
import { reconcileSteps } from '../../src/plans/steps/reconcile.ts';
import { applyFinalizing, applyMarks } from '../../src/plans/steps/source.ts';
import type { Finalizing, StepPlan } from '../../src/plans/steps/step-plan.ts';
import { planOf } from '../../src/plans/steps/units.ts';
import { stepPlans } from '../support/step-plan.ts';

const open = (text: string) => readStepFile(Buffer.from(text), 'p.md');
const mark = (text: string, marks: Mark[], decisions: string[] = []) =>
  applyMarks(open(text), marks, decisions).bytes.toString();
const finalize = (text: string, finalizing: Finalizing) => applyFinalizing(open(text), finalizing).toString();
const GO: Mark = { unit: 'steps', n: 1, text: 'Go.', status: 'done' };
const [TODO, DONE] = ['## Steps\n1. Go.\n', '## Steps\n1. [x] Go.\n'];

test.each([
  ['', '---\nstatus: in-progress\n---\n'],
  ['\ufeff', '\ufeff---\nstatus: in-progress\n---\n'],
  ['---\na: b: c\n---\n', '---\na: b: c\nstatus: in-progress\n---\n'],
  ['---\nStatus: "todo" # note\n---\n', '---\nStatus: "in-progress" # note\n---\n'],
  ['---\nstatus:\n---\n', '---\nstatus: in-progress\n---\n'],
  ['---\nstatus: >\n  todo\na: b\n---\n', '---\nstatus: in-progress\na: b\n---\n'],
  ['---\nstatus:\n  todo\n---\n', '---\nstatus: in-progress\n---\n'],
  ['---\nstatus: todo\n  # note\n---\n', '---\nstatus: in-progress\n  # note\n---\n'],
  ['---\n---\n', '---\nstatus: in-progress\n---\n'],
  ['---\nstatus: todo\n- [ ] a\n---\n', '---\nstatus: in-progress\n- [ ] a\n---\n'],
  ['---\ntodos:\n- [ ] a\n---\n', '---\ntodos:\n- [ ] a\nstatus: in-progress\n---\n'],
])('marking under %j sets the status', (before, after) => {
  expect(reconcileSteps('p.md', Buffer.from(before + TODO), Buffer.from(after + DONE), []).bytes.toString()).toBe(
    before + TODO,
  );
  expect(mark(before + TODO, [GO])).toBe(after + DONE);
  const crlf = (text: string) => text.replaceAll('\n', '\r\n');
  expect(mark(crlf(before + TODO), [GO])).toBe(crlf(after + DONE));
});

test('a box is reused, a marker is removed, and other statuses write nothing', () => {
  expect(mark('## Steps\n1. [ ] Go.\n', [GO])).toContain(DONE);
  expect(mark(DONE, [{ ...GO, status: 'open' }])).toContain(TODO);
  expect(mark(TODO, [{ ...GO, status: 'blocked' }])).toBe(TODO);
});

test('a step or a criterion that changed is refused', () => {
  expect(() => mark(TODO, [{ ...GO, text: 'Stay.' }])).toThrow('it now reads "Go."');
  expect(() => mark(TODO, [{ ...GO, n: 2 }])).toThrow('is gone');
  expect(() => finalize(TODO, { status: 'completed', ticks: [{ text: 'a', ticked: true }], report: '' })).toThrow(
    'gone',
  );
  expect(() => finalize(`${TODO}## Notes\n\`\`\`\n`, { status: 'completed', ticks: [], report: 'a' })).toThrow(
    'read back',
  );
});

test.each([
  ['', '## Decisions\n\n- New.\n\n'],
  ['## Context\nC.\n\n## Files\n', '## Context\nC.\n\n## Decisions\n\n- New.\n\n## Files\n'],
  ['## decisions\nNone yet.\n', '## decisions\nNone yet.\n\n- New.\n'],
  ['## Decisions\n* Old.\n  more\n\n---\n', '## Decisions\n* Old.\n  more\n* New.\n\n---\n'],
  ['## Decisions\n- New.\n', '## Decisions\n- New.\n'],
])('a decision goes into %j', (before, after) => {
  expect(mark(before + TODO, [], ['New.', '- New.', 'None', ' '])).toBe(after + TODO);
});

test('finalizing gives a box only to a ticked criterion, and replaces the report where it stands', () => {
  const text = (status: string, list: string, report: string) =>
    `---\nstatus: ${status}\n---\n${DONE}## Acceptance Criteria\n${list}\n## Completion Report\n\n${report}\n\n## Notes\n`;
  const ticks = ['a', 'b', 'c'].map((name) => ({ text: name, ticked: name === 'a' }));
  expect(finalize(text('todo', '- a\n- b\n- [x] c', 'Old.'), { status: 'completed', ticks, report: '### New\n' })).toBe(
    text('completed', '- [x] a\n- b\n- [ ] c', '### New'),
  );
});

test('finalizing ticks criteria under a subheading, and leaves prose as it is', () => {
  const text = `---\nstatus: completed\n---\n${DONE}### Acceptance Criteria\n- [ ] a\n\nb\n`;
  const ticks = ['a', 'b'].map((name) => ({ text: name, ticked: true }));
  expect(finalize(text, { status: 'completed', ticks, report: '' })).toBe(
    `${text.replace('[ ]', '[x]')}\n## Completion Report\n`,
  );
});

test.each(['1.', '<details>\n\nLog.\n\n</details>', 'a\n\n---', '## Steps\n1. a', '```'])(
  'the report %j is written once',
  (report) => {
    const once = finalize(DONE, { status: 'completed', ticks: [], report });
    expect(open(once).model.sections).toEqual([
      { heading: 'Completion Report', text: expect.stringContaining(report) },
    ]);
    expect(finalize(once, { status: 'completed', ticks: [], report })).toBe(once);
  },
);

const PIECES = [
  '## Steps',
  '#',
  '```',
  '~~~',
  '[x]',
  '[ ]',
  '1.',
  '2)',
  '-',
  '--',
  '---',
  '*',
  '<!--',
  '<pre>',
  '<div>',
];
const hostile = fc
  .array(fc.constantFrom(...PIECES, '>', ' ', ' ', '\n', '\r', '\u2028', '\0', '\ud800', 'é', '$&', '    '), {
    maxLength: 6,
  })
  .map((pieces) => pieces.join(''));

test('writing changes only what it is asked to, can be repeated, and is undone by reconciling', () => {
  const property = fc.property(stepPlans, fc.array(hostile), hostile, ({ markdown, model }, decisions, report) => {
    const marks = planOf(open(markdown)).units.flatMap(({ id, tasks }) =>
      tasks.map(({ n, text }): Mark => ({ unit: id, n, text, status: 'done' })),
    );
    const ticks = model.criteria.map(({ text }) => ({ text, ticked: true }));
    const finalizing: Finalizing = { status: 'completed', ticks, report };
    const written = finalize(mark(markdown, marks, decisions), finalizing);
    expect(finalize(mark(written, marks, decisions), finalizing)).toBe(written);

    const after = readStepFile(Buffer.from(written), 'p.md').model;
    const rest = (plan: StepPlan) => ({
      ...plan,
      status: null,
      frontMatter: plan.frontMatter.filter(([key]) => key !== 'status'),
      decisions: plan.decisions.slice(0, model.decisions.length),
      phases: plan.phases.map((phase) => ({ ...phase, steps: phase.steps.map(({ done, line, ...step }) => step) })),
      criteria: plan.criteria.map(({ text }) => text),
      sections: plan.sections.filter(({ heading }) => heading !== 'Completion Report'),
    });
    expect(rest(after)).toEqual(rest(model));
    expect(after.status).toBe('completed');
    expect(after.phases.every(({ steps }) => steps.every((step) => step.done))).toBe(true);
    expect(after.criteria).toEqual(ticks);
    const added = open(written).sections.find(({ kind }) => kind === 'decisions')?.blocks ?? [];
    expect(added.filter(({ kind, depth, text }) => kind !== 'item' || depth > 0 || /^\[.\]|^$|\n/.test(text))).toEqual(
      [],
    );

    // Every byte of the file is still there in order, apart from the status, the old report and empty boxes.
    const kept = markdown.replace(
      /(?<=status: .?)[a-z-]+|(?<=\[) (?=\])|(?<=## Completion Report).*?(?=\r?\n## Next|$)/gs,
      '',
    );
    let at = 0;
    for (const character of written.split('')) if (character === kept[at]) at++;
    expect(kept.slice(at)).toBe('');

    const marked = Buffer.from(finalize(mark(markdown, marks), finalizing));
    const { bytes, restored, edited } = reconcileSteps('p.md', Buffer.from(markdown), marked, ['steps']);
    expect([bytes.toString(), restored, edited]).toEqual([markdown, [], []]);
  });
  fc.assert(property, { seed: 9, numRuns: 100 });
});

describe('reconciling', () => {
  const [A, B] = [
    '### Phase: A\n1. [x] One big thing.\n2. Two.\n\n',
    '### Phase: B\n3. [x] Three more things.\n4. Four.\n\n',
  ];
  const [LEDGER, CRITERIA] = ['## Decisions\n- First.\n- Second.\n\n', '## Acceptance Criteria\n- [ ] Works.\n'];
  const PLAN = `---\nstatus: todo\n---\n## Context\nOld.\n\n${LEDGER}## Steps\n${A}${B}${CRITERIA}`;
  const run = (current: string | null, own = 'A') => {
    const result = reconcileSteps('p.md', Buffer.from(PLAN), current === null ? null : Buffer.from(current), [own]);
    return { ...result, bytes: result.bytes.toString() };
  };
  const marks = (unit: string, n: number) => ({ marks: [{ unit, n }] });

  // The last column is what stands in place of the first afterwards; null where the edit is undone.
  test.each<[string, string, object, string | null]>([
    ['2. Two', '2. [x] Two', marks('A', 2), null],
    ['[x] Three', 'Three', marks('B', 3), null],
    ['[ ] Works', '[x] Works', marks('acceptance', 1), null],
    ['todo', 'completed', marks('acceptance', 0), null],
    ['---\nstatus: todo\n---\n', '', marks('acceptance', 0), null],
    ['Works.\n', 'Works.\n\n## Completion Report\nDone.\n', marks('acceptance', 0), null],
    ['Two.', 'Nothing.', { restored: ['A'] }, null],
    [A, '', { restored: ['A'] }, null],
    ['- First.\n', '', {}, null],
    ['- Second.\n', '', {}, null],
    [LEDGER, '', {}, null],
    ['- Second.', '- Other.', {}, '- Other.\n- Second.'],
    ['- Second.', '- Second.\n- Third.', {}, '- Second.\n- Third.'],
    ['Four.', 'Four.\n5. [x] Five.', { ...marks('B', 5), edited: ['B'] }, 'Four.\n5. Five.'],
    ['more things', 'more good things', { edited: ['B'] }, 'more good things'],
    ['[x] Three more things', '[x] Else', { ...marks('B', 3), edited: ['B'] }, 'Else'],
    [B, '', { restored: ['B'] }, B],
    ['Phase: A', 'Phase: A (done)', { restored: ['A'] }, null],
    ['4. Four', '3. Four', { restored: ['A'] }, null],
    ['Phase: B', 'Phase: C', { edited: ['B', 'C'] }, 'Phase: C'],
    [B, '### Phase: D\n5. Other.\n\n', { restored: ['B'], edited: ['D'] }, `### Phase: D\n5. Other.\n\n${B}`],
    ['Four.', '[CUT] Four.', marks('B', 4), null],
    ['Four.', 'Four.\n5. [DEFERRED] Five.', { ...marks('B', 5), edited: ['B'] }, 'Four.\n5. Five.'],
    ['[ ] Works', '[x] Runs', { ...marks('acceptance', 1), edited: ['acceptance'] }, '[ ] Runs'],
  ])('%j made %j, beside an edit that stays', (from, to, expected, kept) => {
    const base = PLAN.replace('Old.', 'New.');
    const bytes = base.replace(from, kept ?? from);
    expect(run(base.replace(from, to))).toEqual({ bytes, marks: [], restored: [], edited: [], ...expected });
  });

  test.each([null, '', PLAN.replace('4.', '3.')])('a deleted or unreadable plan comes back whole (%#)', (current) => {
    expect(run(current)).toMatchObject({ bytes: PLAN, restored: ['A'] });
  });

  test.each([
    ['the running phase is renamed', (text) => text.replace('Phase: B', 'Phase: B (done)')],
    [
      'the running phase is renumbered',
      (text) => text.replace('4.', '5.').replace('3.', '4.').replace('Two.', 'Two.\n3. New.'),
    ],
  ])('a new section stays when %s', (_, edit) => {
    const notes = '\n## Notes\nMine.\n';
    expect(run(edit(PLAN) + notes, 'B')).toEqual({ bytes: PLAN + notes, marks: [], restored: ['B'], edited: [] });
  });

  test('criteria come back where other sections took their place', () => {
    const current = PLAN.replace(CRITERIA, '## Tests\n- a\n\n## Tests\n- b\n');
    expect(run(current, 'acceptance')).toMatchObject({ bytes: PLAN, restored: ['acceptance'] });
  });

  test('the criteria come back while they are being judged', () => {
    expect(run(PLAN.replace(CRITERIA, ''), 'acceptance')).toMatchObject({ bytes: PLAN, restored: ['acceptance'] });
  });
});
