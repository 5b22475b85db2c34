import fc from 'fast-check';
import type { Phase, StepPlan } from '../../src/plans/steps/step-plan.ts';

/** The smallest plan with a checkpoint and an acceptance. */
export const STEPS = `# Plan: Search

## Steps
### Phase: Index
1. Add the table. Verify: it exists.
### Phase: Query
2. Add the route. Verify: it answers.

## Acceptance Criteria
- [ ] A note is found.
`;

const AWKWARD = [
  'the index',
  '`Verify: not a label`',
  '``a ` Why: b``',
  '<script>alert(1)</script>',
  '</textarea> & &amp; "quotes"',
  '**bold** and _slanted_',
  'naïve 検索 🚀',
  '[a link](https://example.invalid/a?b=1)',
  '[x] in passing',
  'a | b',
  "$& $1 $' \\d",
  '### Phase: none',
];
const FENCE = '```md\n## Steps\n### Phase: Fenced\n1. [x] no step. Verify: nothing\n- [ ] no box\n```';

const sentence = fc
  .tuple(fc.constantFrom('Add', 'Check', 'Éditer', 'Use'), fc.array(fc.constantFrom(...AWKWARD), { maxLength: 3 }))
  .map(([verb, words]) => `${[verb, ...words].join(' ')} now.`);
const maybe = (text: fc.Arbitrary<string>) => fc.oneof(fc.constant(''), text, text);
const prose = fc
  .tuple(sentence, fc.constantFrom('', '', `\n\n${FENCE}`, '\n\n- one\n- two'))
  .map((two) => two.join(''));

const step = fc.record({
  box: fc.constantFrom('', '', '[ ] ', '[x] ', '[X] '),
  text: sentence,
  more: fc.constantFrom(
    '',
    '',
    '',
    '\n- nested\n- [ ] boxed',
    '\n1. inner\n2. list',
    `\n${FENCE}`,
    '\nand a second line.',
  ),
  why: maybe(sentence),
  verify: maybe(sentence),
  label: fc.constantFrom('@:', '*@:*', '_@:_', '**@:**', '**@**:'),
  ownLine: fc.boolean(),
});

const draft = fc.record({
  status: fc.constantFrom(null, 'todo', 'in-progress', 'completed'),
  quote: fc.constantFrom('', '"', "'"),
  glance: fc.constantFrom('', 'Tier 1: code, [not yaml', 'a <b> & c'),
  title: sentence,
  objective: maybe(prose),
  context: maybe(prose),
  decisions: fc.uniqueArray(sentence, { maxLength: 3 }),
  files: fc.subarray(['src/a.ts', 'test/', 'app/(auth)/page.tsx', 'README.md']),
  unphased: fc.array(step, { maxLength: 3 }),
  names: fc.shuffledSubarray(['Index', 'RED', 'Read, write', '<b>"Ünï"</b> & 検索'], { maxLength: 3 }),
  phases: fc.array(fc.record({ intro: maybe(sentence), steps: fc.array(step, { minLength: 1, maxLength: 4 }) }), {
    minLength: 3,
    maxLength: 3,
  }),
  criteria: fc.array(fc.record({ text: sentence, box: fc.constantFrom('', '[ ] ', '[x] ') }), { maxLength: 3 }),
  others: fc.subarray(['Tests', 'Completion Report', 'Next Steps']),
  otherText: prose,
  casing: fc.constantFrom('as is', 'lower', 'upper'),
  tight: fc.boolean(),
  eol: fc.constantFrom('\n', '\n', '\r\n'),
  bom: fc.constantFrom('', '', '\ufeff'),
  finalEol: fc.boolean(),
});

type Draft = typeof draft extends fc.Arbitrary<infer T> ? T : never;

/** Step plans in many spellings, each with the model that it must read as. Give `fc.assert` a seed. */
export const stepPlans: fc.Arbitrary<{ markdown: string; model: StepPlan }> = draft.map(write);

function write(plan: Draft) {
  const lines: string[] = [];
  const add = (text: string) => lines.push(...text.split('\n'));
  const gap = () => plan.tight || add('');
  const section = (name: string, text: string, always = false) => {
    if (!text && !always) return;
    gap();
    add(`## ${{ 'as is': name, lower: name.toLowerCase(), upper: name.toUpperCase() }[plan.casing]}`);
    gap();
    if (text) add(text);
  };
  const frontMatter: StepPlan['frontMatter'] = [];
  if (plan.glance) frontMatter.push(['glance', plan.glance]);
  if (plan.status) frontMatter.push(['status', plan.status]);
  const fields = frontMatter.map(
    ([key, value]) => `${key}: ${key === 'status' ? plan.quote + value + plan.quote : value}`,
  );
  if (fields.length > 0) add(['---', ...fields, '---'].join('\n'));
  add(`# Plan: ${plan.title}`);
  section('Objective', plan.objective);
  section('Context', plan.context);
  section('Decisions', plan.decisions.map((text) => `- ${text}`).join('\n'));
  section('Files', plan.files.map((path) => `- ${plan.tight ? `\`${path}\`` : path} (new) — a, b.c`).join('\n'));
  section('Steps', '', true);

  const groups = plan.names.map((name, index) => ({ name: name as string | null, ...plan.phases[index] }));
  if (plan.unphased.length > 0) groups.unshift({ name: null, intro: '', steps: plan.unphased });
  if (groups.length === 0) groups.push({ name: null, ...plan.phases[0] });
  let n = 0;
  const phases = groups.map(({ name, intro, steps }): Phase => {
    if (name) add(`### Phase: ${name}`);
    if (intro) add(intro);
    gap();
    const written = steps.map(({ box, text, more, why, verify, label, ownLine }) => {
      const [marker, line] = [`${++n}. `, lines.length + 1];
      const part = (word: string, value: string) =>
        value && `${more ? '\n\n' : ownLine ? '\n' : ' '}${label.replace('@', word)} ${value}`;
      const body = box + text + more + part('Why', why) + part('Verify', verify);
      add(marker + body.replace(/\n(?!\n)/g, `\n${' '.repeat(marker.length)}`));
      return { n, done: /x/i.test(box), text: text + more, why, verify, line };
    });
    gap();
    return { id: name?.replace(', ', ' ') ?? 'steps', name, intro, steps: written };
  });

  section('Acceptance Criteria', plan.criteria.map(({ box, text }) => `- ${box}${text}`).join('\n'));
  for (const heading of plan.others) add(`\n## ${heading}\n${plan.otherText}`);
  const { status, title, objective, context, decisions, files } = plan;
  const criteria = plan.criteria.map(({ text, box }) => ({ text, ticked: box === '[x] ' }));
  const sections = plan.others.map((heading) => ({ heading, text: plan.otherText }));
  return {
    markdown: plan.bom + lines.join(plan.eol) + (plan.finalEol ? plan.eol : ''),
    model: { frontMatter, status, title, objective, context, decisions, files, phases, criteria, sections },
  };
}
