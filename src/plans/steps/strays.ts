import { splitLines } from '../lines.ts';
import type { Block } from '../markdown.ts';
import type { Section } from './outline.ts';
import type { PlacedPhase } from './phases.ts';

/** What looks like a step, outside the Steps section. */
export interface Stray {
  line: number;
  n: number;
  section: Section;
  /** It continues the numbering of the steps, rather than only looking like a step. */
  isCertain: boolean;
}

const NOT_NOW = /\b(?:next|later|future|follow|out of scope|deferred|backlog|roll ?back|alternatives?)/i;

/** The first stray of each section. */
export function straySteps(sections: Section[], phases: PlacedPhase[], criteria: Section[]): Stray[] {
  const home = sections.findIndex(({ kind }) => kind === 'steps');
  const highest = phases.flatMap(({ steps }) => steps).reduce((most, { step }) => Math.max(most, step.n), 0);
  const judged = new Set(criteria.flatMap(({ blocks }) => blocks));
  return sections.flatMap((section, index) => {
    if (home < 0 || ['steps', 'report'].includes(section.kind)) return [];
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
