import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isStepPlan, readStepFile } from '../../src/plans/steps/read.ts';
import { planOf } from '../../src/plans/steps/units.ts';
import { stepPlans } from '../support/step-plan.ts';

const parse = (text: string) => readStepFile(Buffer.from(text), '/p/notes.md').model;
const plan = (text: string, appDir?: string) => planOf(readStepFile(Buffer.from(text), '/p/notes.md'), appDir);
const steps = (body: string) => parse(`## Steps\n${body}`).phases.flatMap((phase) => phase.steps);
const ONE = '## Steps\n1. Go. Verify: gone.\n';

test('written markdown reads as its model', () => {
  const property = fc.property(stepPlans, ({ markdown, model }) => {
    expect(parse(markdown)).toEqual(model);
    expect(isStepPlan(markdown)).toBe(true);
  });
  fc.assert(property, { seed: 9, numRuns: 150 });
});

test.each([
  ['1. Do. Verify: v. Why: w.', 'Do.', 'w.', 'v.'],
  ['1. Do.\n   - Why: w.\n   - **Verify:** v.', 'Do.', 'w.', 'v.'],
  ['1. Do.\n\nWhy: w.\n\nverify: v.\n\n---\n', 'Do.', 'w.', 'v.'],
  ['1. Do.\n\nVerify: v.\n---\n### Phase: B', 'Do.', '', 'v.'],
  ['1. Do. *Verify: v.*', 'Do.', '', 'v.'],
  ['1. Do.\n   Verify:\n   ```\n   Why: no\n   ```', 'Do.', '', '```\nWhy: no\n```'],
  ['1. Print `a Verify: b` and "Why:".', 'Print `a Verify: b` and "Why:".', '', ''],
  ['1. We must verify: it. <!-- Why: no -->', 'We must verify: it. <!-- Why: no -->', '', ''],
  ['1. Verify: the release.', 'Verify: the release.', '', ''],
  ['1) [MANUAL] Do.', '[MANUAL] Do.', '', ''],
  ['1. [x](a.md) is a link.', '[x](a.md) is a link.', '', ''],
  ['1. Do.\n  1. one\n  2. two', 'Do.\n1. one\n2. two', '', ''],
  ['1. Do. Verify: v.\n   ### Phase: Next', 'Do.', '', 'v.'],
  ['1. Do. Verify: v.\n### Notes\nProse.', 'Do.', '', 'v.'],
])('%j is one step', (body, text, why, verify) => {
  expect(steps(body)).toEqual([{ n: 1, done: false, text, why, verify, line: 2 }]);
});

test.each([
  ['### Phase: a, b | c', 'a b c', 'a, b | c'],
  ['### PHASE 2 — Query', 'Query', 'Query'],
  ['### Phase 2.1: Query', 'Query', 'Query'],
  ['### Phase 2.1', 'Phase 2.1', 'Phase 2.1'],
  ['### **Phase:** Query', 'Query', 'Query'],
  ['## Phase: Query', 'Query', 'Query'],
  ['### Phase: Acceptance', 'Acceptance 2', 'Acceptance'],
  ['### Phase: steps', 'steps 2', 'steps'],
])('%s is the phase %s', (heading, id, name) => {
  expect(parse(`${ONE}${heading}\nIntro.\n2. More.`).phases).toMatchObject([
    { id: 'steps', name: null, steps: [{ verify: 'gone.' }] },
    { id, name, intro: 'Intro.', steps: [{ n: 2, line: 5 }] },
  ]);
});

test.each([
  ['# Notes\n', [[1, 'no Steps section']]],
  ['## Steps\n- a\n', [[1, 'no numbered steps']]],
  ['## Steps\n1. [x] a\n## Backend\n2. b. Verify: b.', [[4, 'Step 2 stands under "Backend"']]],
  [`${ONE}## Backend\n1. b.\n   Verify: b.`, [[4, 'outside the Steps section']]],
  [`${ONE}## Tests\nThen:\n2. b`, [[5, 'outside the Steps section']]],
  [`${ONE}## Notes\n### Phase: B\n2. b`, [[5, 'outside the Steps section']]],
  [`${ONE}## Acceptance Criteria\nTBD`, [[3, 'No criterion can be read']]],
  [`${ONE}## Acceptance Criteria\n### It works`, [[3, 'No criterion can be read']]],
  [`${ONE}## Acceptance Criteria\n| a | b |\n|-|-|`, [[3, 'No criterion can be read']]],
  [`## Decisions\n### Success Criteria\n- a\n${ONE}`, [[2, 'in the Decisions section']]],
  [`---\nstatus:\n  phase: 1\n---\n${ONE}`, [[2, 'a list or a map']]],
  [
    '## Steps\n1. a\n1. b\n1. c',
    [
      [3, 'already used on line 2'],
      [4, 'already used on line 2'],
    ],
  ],
  [
    `${ONE}### Phase:\n1. b\n2.\n## Steps\n`,
    [
      [3, 'no name'],
      [4, 'already used'],
      [5, 'no text'],
      [6, 'second Steps'],
    ],
  ],
])('%j is refused with every problem', (text, found) => {
  const problems = found.map(([line, words]) =>
    expect.objectContaining({
      file: '/p/notes.md',
      line,
      message: expect.stringContaining(words as string),
      hint: expect.any(String),
    }),
  );
  expect(() => parse(text)).toThrow(expect.objectContaining({ problems }));
});

test.each([
  ['- `a.ts`, `b/` — see `c.ts`\n- **New:** d.ts: the view\n- e.ts holds it\n- None', ['a.ts', 'b/', 'd.ts', 'e.ts']],
  ['| File | Change |\n|---|---|\n| `a.ts` | new |', ['a.ts']],
  ['These will change:\n\n```\nsrc/a.ts  # new\nMakefile\n```', ['src/a.ts', 'Makefile']],
])('the Files section %j names its paths', (body, files) => {
  expect(parse(`## Files\n${body}\n${ONE}`).files).toEqual(files);
});

test.each([
  ['# Tasks\n## T-1: Login\n### Steps\n1. a', false],
  ['```\n## Steps\n1. a\n```', false],
  ['## Steps\n- [ ] a\n## Notes\n1. b', false],
  ['Steps\n-----\n1. a', true],
])('isStepPlan(%j) is %s', (text, expected) => {
  expect(isStepPlan(text)).toBe(expected);
});

test('phases are units, and acceptance is the last', () => {
  const text = `# Plan: Find\n## Objective\nFind.\n## Decisions\n- FTS.\n## Files\n- web/src/a.ts\n- website/b.ts
## Steps\n### Phase: A\n1. [x] One. Verify: v1.\n2. Two\n   lines. Verify: v2.
## Tests\nUnit.\n## Acceptance Criteria\n- [x] Found.\n  - fast\n- Listed.\n`;
  const { title, context, units, warnings } = plan(text, 'web');
  expect([title, warnings]).toEqual(['Find', []]);
  expect(context).toBe('## Objective\n\nFind.\n\n## Decisions\n- FTS.\n\n## Files\n- web/src/a.ts\n- website/b.ts');
  const modules = ['src/a.ts', 'website/b.ts'];
  expect(units).toMatchObject([
    {
      id: 'A',
      criteria: ['v2.'],
      checks: [],
      tasks: [
        { status: 'done', modules },
        { n: 2, text: 'Two lines.' },
      ],
    },
    {
      id: 'acceptance',
      tasks: [],
      criteria: ['Found. - fast', 'Listed.'],
      text: expect.stringMatching(/Listed.*Unit/s),
    },
  ]);
  const digests = (other: string) => plan(other).units.map((unit, index) => unit.digest === units[index].digest);
  expect(digests(text.replaceAll('[x] ', '').replaceAll('\n', '\r\n'))).toEqual([true, true]);
  expect(digests(text.replace('v1', 'v0'))).toEqual([false, true]);
  expect(digests(text.replace('Unit', 'None'))).toEqual([true, false]);
});

test.each([
  [`## Steps\n${Array.from({ length: 11 }, (_, n) => `${n + 1}. a Verify: b\n`).join('')}`, '11 steps and no phases'],
  ['## Steps\n1. a', 'Step 1 has no "Verify:"'],
  [`${ONE}### Phase: B`, 'Phase B has no steps'],
  [`---\nstatus: completed\n---\n${ONE}`, '1 of 1 steps are unmarked'],
  [`${ONE}## Acceptance Criteria\nIt works.`, 'not a list'],
  [`${ONE}## Notes\n### Phase: B\n1. b`, 'outside the Steps section'],
  [`## Backend\n1. b. Verify: b.\n${ONE}`, 'outside the Steps section'],
])('warning %#', (text, words) => {
  expect(plan(text).warnings).toMatchObject([{ message: expect.stringContaining(words) }]);
});

test.each([
  ['## Success Criteria\n- [ ] a', ['a']],
  ['## Definition of Done\nAll of these hold.\n- a\n\nAnd so\ndoes b.', ['a', 'And so does b.']],
  ['## Acceptance Criteria\nIt works.\n\nIt prints:\n```\nok\n```', ['It works.', 'It prints: ok']],
  ['## Acceptance Criteria\n| Id | What |\n|-|-|\n| 1 | a |\n| 2 | b |', ['1 — a', '2 — b']],
  ['## Acceptance Criteria\n```gherkin\nGiven a\nThen b\n```', ['Given a Then b']],
  ['### Acceptance Criteria\n- [ ] a', ['a']],
  ['### Acceptance Criteria\n1. a\n2. b', ['a', 'b']],
  ['## Verification\n### Acceptance\n- a\n### By hand\n- b', ['a']],
  ['## Notes\n**Success criteria:**\n- a\n\n**Risks:**\n- b', ['a']],
  ['## Acceptance Criteria\nNone.\n<!-- later -->', []],
  ['## Next Steps\n1. a. Verify: a.\n2. b\n## Risks\n1. a\n2. b', []],
])('%j has the criteria %j', (rest, criteria) => {
  expect(plan(ONE + rest).units).toMatchObject([{ tasks: [{ text: 'Go.' }], criteria: ['gone.'] }, { criteria }]);
});

test('the steps go on after criteria that stand among them', () => {
  const { units } = plan(`${ONE}#### Acceptance\n1. a\n### Phase: B\n#### Acceptance\n- b\n\n2. c. Verify: c.`);
  expect(units).toMatchObject([{ tasks: [{ n: 1 }] }, { tasks: [{ n: 2 }] }, { criteria: ['a', 'b'] }]);
});

test.each([
  ['[CUT] Drop.', 'cut'],
  ['[ ] [Deferred] Drop.', 'deferred'],
  ['**[CUT]** Drop. Verify: v.', 'cut'],
  ['[x] [CUT] Drop.', 'done'],
])('the step %j is %s, and nothing waits for it', (step, status) => {
  const { units, warnings } = plan(`---\nstatus: completed\n---\n## Steps\n1. ${step}`);
  expect(units).toMatchObject([{ tasks: [{ text: 'Drop.', status }], criteria: [] }, { unproven: false }]);
  expect(warnings).toEqual([]);
});

test('criteria that stand a level above the steps keep their subheadings', () => {
  const { criteria } = parse(`## Plan\n#${ONE}## Acceptance Criteria\n### Functional\n- a\n### Tests\n- b`);
  expect(criteria).toMatchObject([{ text: 'a' }, { text: 'b' }]);
});
