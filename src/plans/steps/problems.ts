import type { Problem } from '../../model/problem.ts';
import { flowText } from '../inline.ts';
import { isExcluding } from '../left-out.ts';
import { splitLines } from '../lines.ts';
import { type Block, headingText } from '../markdown.ts';
import { isBlank, readCriteria } from './criteria.ts';
import { type FrontMatter, isNested } from './front-matter.ts';
import type { Section } from './outline.ts';
import type { PlacedPhase } from './phases.ts';

// What keeps a step plan from being read.

/** What looks like a step, outside the Steps section. */
export interface Stray {
  line: number;
  n: number;
  section: Section;
  /** It continues the numbering of the steps, rather than only looking like a step. */
  isCertain: boolean;
}

const NOT_NOW = /\b(?:next|later|future|follow|out of scope|deferred|backlog|roll ?back|alternatives?)/i;

export function stepProblems([section, ...extra]: Section[], phases: PlacedPhase[]): Problem[] {
  const example = 'as in "1. Add the table. Verify: the migration applies."';
  if (!section) {
    return [{ line: 1, message: 'The plan has no Steps section.', hint: `Add "## Steps" and a list, ${example}` }];
  }
  const problems: Problem[] = [];
  const add = (line: number, message: string, hint: string): number => problems.push({ line, message, hint });
  if (phases.every(({ steps }) => steps.length === 0)) {
    add(section.heading.line, 'The Steps section has no numbered steps.', `Number each step, ${example}`);
  }
  const lines = new Map<number, number>();
  let count = 0;
  for (const { phase, line, steps } of phases) {
    if (phase.name === '') add(line, 'The phase has no name.', 'Name it, as in "### Phase: Index".');
    for (const { step, task } of steps) {
      count++;
      if (!task) add(step.line, `Step ${step.n} has no text.`, 'Say what to do on its first line, or remove it.');
      const first = lines.get(step.n);
      if (first === undefined) lines.set(step.n, step.line);
      else {
        const hint = `Number the steps 1, 2, 3 and so on, straight through all phases. That makes this one ${count}.`;
        add(step.line, `The step number ${step.n} is already used on line ${first}.`, hint);
      }
    }
  }
  for (const { heading } of extra) {
    const hint = `Move its steps into the one on line ${section.heading.line}, under a "### Phase:" heading.`;
    add(heading.line, 'The plan has a second Steps section.', hint);
  }
  return problems;
}

export function strayProblem({ line, n, section }: Stray): Problem {
  return {
    line,
    message: `Step ${n} stands under "${flowText(headingText(section.heading))}", outside the Steps section, and would not run.`,
    hint: 'Move it into Steps, under a "### Phase: Name" heading. If it is not a step, make it a bullet.',
  };
}

/** Criteria that are there and cannot be judged must not let the plan complete. */
export function criteriaProblems(text: string, parts: Section[], ledgers: Section[]): Problem[] {
  return parts.flatMap((part) => {
    const { line } = part.heading;
    if (ledgers.some(({ blocks }) => blocks.includes(part.heading))) {
      const message = 'These criteria stand in the Decisions section, where each new decision would join them.';
      return { line, message, hint: 'Give them a section of their own: "## Acceptance Criteria".' };
    }
    if (isBlank(part) || readCriteria(text, part.blocks).length > 0) return [];
    const hint = 'Write each one as "- [ ] …", or remove the section.';
    return { line, message: 'No criterion can be read here, so the plan could not be judged.', hint };
  });
}

export function statusProblems({ status }: FrontMatter): Problem[] {
  if (!status || !isNested(status)) return [];
  const hint = 'Keep that under another key, and write "status: todo".';
  return [
    { line: status.line.line, message: 'The status holds a list or a map, and a run writes one word there.', hint },
  ];
}

/** The first stray of each section. */
export function straySteps(sections: Section[], phases: PlacedPhase[], criteria: Section[]): Stray[] {
  const home = sections.findIndex(({ kind }) => kind === 'steps');
  const highest = phases.flatMap(({ steps }) => steps).reduce((most, { step }) => Math.max(most, step.n), 0);
  const judged = new Set(criteria.flatMap(({ blocks }) => blocks));
  return sections.flatMap((section, index) => {
    if (home < 0 || ['steps', 'report'].includes(section.kind) || isExcluding(headingText(section.heading))) return [];
    const items = numberedIn(section.blocks.filter((block) => !judged.has(block)));
    const isOther = section.kind === 'other' && !NOT_NOW.test(section.heading.text);
    const adjoins = index > home && sections.slice(home + 1, index).every(({ kind }) => kind === 'other');
    const listStarts = items.filter(({ n }, at) => index > home && n - 1 !== items[at - 1]?.n);
    const carriesOn = listStarts.find(({ n, verifies }) => n === highest + 1 || (n > highest && verifies));
    const item = carriesOn ?? items.find(({ verifies }) => verifies && isOther);
    return item ? [{ line: item.line, n: item.n, section, isCertain: item === carriesOn || adjoins }] : [];
  });
}

/** A number right under a line of prose opens no list item, but is meant as one. */
function numberedIn(blocks: Block[]): { n: number; line: number; verifies: boolean }[] {
  const items: { n: number; line: number; verifies: boolean }[] = [];
  const note = (text: string): void => {
    const last = items.at(-1);
    if (last) last.verifies ||= /\bVerify\W{0,3}:/.test(text.replace(/`[^`]*`/g, ''));
  };
  for (const block of blocks.filter(({ kind }) => kind === 'item' || kind === 'paragraph')) {
    if (block.depth === 0 && block.number !== undefined)
      items.push({ n: block.number, line: block.line, verifies: false });
    for (const { text, line } of splitLines(block.text, 0, block.line)) {
      const digits = block.kind === 'paragraph' && block.depth === 0 && /^(\d{1,3})[.)][ \t]+\S/.exec(text)?.[1];
      if (digits) items.push({ n: Number(digits), line, verifies: false });
      note(text);
    }
  }
  return items;
}
