import type { Document, Span } from '../document.ts';
import { bareText, flowText, withoutNotes } from '../inline.ts';
import { columnAt, withLineFeeds } from '../lines.ts';
import { type Block, headingText } from '../markdown.ts';

const KINDS = {
  objective: /^(?:objectives?|goals?)$/,
  context: /^(?:context|background)$/,
  decisions: /^(?:decisions?|decisions? (?:log|ledger))$/,
  files: /^files(?: to (?:change|modify|touch))?$/,
  steps: /^(?:implementation )?steps$/,
  criteria: /^(?:acceptance|(?:acceptance|success|completion|done|exit) criteria|definition of done|done when)$/,
  proof: /^(?:verification|tests)$/,
  report: /^completion report$/,
};

export type SectionKind = keyof typeof KINDS | 'other';

/** The span runs from its heading to the end of its last line of text. */
export interface Section extends Span {
  kind: SectionKind;
  heading: Block;
  blocks: Block[];
  /** Where the next section starts, or the file ends. */
  next: number;
}

export interface Outline {
  title: string;
  /** The heading level of its sections. */
  level: number;
  /** What stands under the title, before any section. */
  preamble: Block[];
  sections: Section[];
}

export function outline({ text }: Document, blocks: Block[]): Outline {
  const headings = blocks.filter((block) => block.kind === 'heading' && block.depth === 0);
  const levels = headings.filter((heading) => kindOf(heading.text) === 'steps').map((heading) => heading.level);
  const level = levels.length > 0 ? Math.min(...levels) : 2;
  const [first] = headings;
  const isTitle = first && first.level < Math.max(level, 2) && (first.level < level || kindOf(first.text) === 'other');
  const title = isTitle ? first : undefined;
  const preamble: Block[] = [];
  const sections: Section[] = [];
  for (const block of blocks) {
    if (block === title || block.kind === 'front-matter') continue;
    const open = sections.at(-1);
    // Where Steps is a subheading, the criteria may stand higher and have subheadings of their own.
    const isPart =
      open?.kind === 'criteria' && block.level > open.heading.level && ['other', 'proof'].includes(kindOf(block.text));
    const isSection = block.kind === 'heading' && block.depth === 0 && block.level <= level && !isPart;
    // A step's last line with a rule right under it would be a heading, and cut off the steps after it.
    const sentence = isSection && /^(?!#)(?:\W*(?:why|verify)\W*:.*|.*\.[ \t]*)(?=[\r\n]+ *-)/i.exec(block.text)?.[0];
    if (sentence && open?.kind === 'steps') {
      open.blocks.push({ ...block, kind: 'paragraph', level: 0, text: sentence, end: block.start + sentence.length });
    } else if (isSection && !(open?.kind === 'steps' && phaseName(block) !== null)) {
      const start = lineStart(text, block.start);
      if (open) open.next = start;
      sections.push({ kind: kindOf(block.text), heading: block, blocks: [], start, end: start, next: text.length });
    } else (open?.blocks ?? preamble).push(block);
  }
  for (const section of sections) section.end = sectionEnd(text, section);
  return { title: title ? flowText(headingText(title)).replace(/^plan\s*:\s*/i, '') : '', level, preamble, sections };
}

/** `heading` is its source, with the `#` marks or the underline. */
export function kindOf(heading: string): SectionKind {
  const name = withoutNotes(bareText(heading.split(/[\r\n]/)[0] ?? ''))
    .replace(/^[#\s]*(?:\d+[.)]\s+)?|[\s:#]+$/g, '')
    .toLowerCase();
  return (Object.keys(KINDS) as (keyof typeof KINDS)[]).find((kind) => KINDS[kind].test(name)) ?? 'other';
}

/** Null for a block that is no phase heading. `Phase 2: Query` is named Query, and `Phase 2` is its own name. */
export function phaseName(block: Block): string | null {
  if (block.kind !== 'heading') return null;
  const words = flowText(headingText(block))
    .replace(/^(?:\p{Extended_Pictographic}|\ufe0f|\s)+/u, '')
    .replace(/^(\*\*|__|[*_])(phase.*?)\1/i, '$2');
  const match = /^(phase(?: ?\d[\d.]*[a-z]?| [a-z]| [ivx]+)??)(?: ?[:：—–]| -|\. |$) ?(.*)$/i.exec(words);
  if (!match) return null;
  return match[2] || (/^phase$/i.test(match[1] ?? '') ? '' : (match[1] ?? ''));
}

export function lineStart(text: string, offset: number): number {
  return offset - columnAt(text, offset) + 1;
}

/** The end of the last line of the blocks. A rule that closes them only sets them off from what follows. */
export function endOf(text: string, blocks: Block[]): number {
  const last = blocks.findLast((block) => block.kind !== 'rule');
  return lineEnd(text, last ? last.start + last.text.trimEnd().length : 0);
}

/** The markdown under a section's heading. */
export function bodyOf(text: string, { heading, end }: Section): string {
  return withLineFeeds(text.slice(heading.end, end))
    .replace(/^\s*\n/, '')
    .trimEnd();
}

/** The markdown that a run of blocks covers. */
export function markdownOf(text: string, blocks: Block[]): string {
  const [first] = blocks;
  return first ? withLineFeeds(text.slice(lineStart(text, first.start), endOf(text, blocks))).trimEnd() : '';
}

/** Part of a list item, without the indent that keeps its lines in the item. */
export function dedent(markdown: string, indent: number): string {
  return withLineFeeds(markdown)
    .replace(new RegExp(`\\n(?:\\t| {1,${Math.max(indent, 1)}})`, 'g'), '\n')
    .trim();
}

export function flat(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

/** From the text, since a closing line such as `</details>` is in no block. */
function sectionEnd(text: string, { blocks, next }: Section): number {
  let end = text.slice(0, next).trimEnd().length;
  for (const block of blocks.toReversed()) {
    if (block.kind !== 'rule' || block.depth > 0 || block.end < end) break;
    end = text.slice(0, block.start).trimEnd().length;
  }
  return lineEnd(text, end);
}

function lineEnd(text: string, offset: number): number {
  let end = offset;
  while (end < text.length && text[end] !== '\n' && text[end] !== '\r') end++;
  return end;
}
