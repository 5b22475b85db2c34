import { stripVTControlCharacters } from 'node:util';
import { decode, readPlanBytes } from '../document.ts';
import { bareText } from '../inline.ts';
import { type Line, splitLines, withLineFeeds } from '../lines.ts';
import { type Block, headingText, parseMarkdown } from '../markdown.ts';
import { splitRow, startTable, type Table } from '../table.ts';

/** A heading and all under it, up to the next heading of its level or above. */
export interface Section {
  heading: Block;
  /** The heading's words, without markup. */
  name: string;
  end: number;
  /** The blocks before its first subheading. */
  own: Block[];
  /** The sections that it stands in, nearest first. */
  above: Section[];
}

export interface Outline {
  file: string;
  /** With line feeds, whatever the file has. */
  text: string;
  blocks: Block[];
  sections: Section[];
}

export function readOutline(file: string): Outline {
  // A colour code pasted in front of a heading would hide it.
  const text = withLineFeeds(stripVTControlCharacters(decode(readPlanBytes(file), file).text));
  const blocks = parseMarkdown(text, file);
  const sections: Section[] = [];
  const open: Section[] = [];
  for (const block of blocks) {
    if (block.kind !== 'heading') {
      open[0]?.own.push(block);
      continue;
    }
    while (open[0] && open[0].heading.level >= block.level) (open.shift() as Section).end = block.start;
    const section = { heading: block, name: bareText(headingText(block)), end: text.length, own: [], above: [...open] };
    sections.push(section);
    open.unshift(section);
  }
  return { file, text, blocks, sections };
}

/** The blocks after a heading, up to `end`. */
export function blocksUnder({ blocks }: Outline, { heading, end }: Pick<Section, 'heading' | 'end'>): Block[] {
  return blocks.filter((block) => block.start >= heading.end && block.start < end);
}

/** A stretch of markdown, without the rule that parts it from the next. */
export function markdownOf({ text }: Outline, start: number, end: number): string {
  return text
    .slice(start, end)
    .trim()
    .replace(/(?:^|\n)(?:-{3,}|\*{3,}|_{3,})$/, '')
    .trim();
}

/** The lines of the paragraphs, list items and quotes. Code and comments have none. */
export function linesOf(blocks: Block[]): Line[] {
  return blocks
    .filter((block) => block.kind === 'paragraph' || block.kind === 'item' || block.kind === 'quote')
    .flatMap((block) => splitLines(block.text, block.start, block.line));
}

/** Rows that a blank line parts from their table still belong to it. */
export function tablesIn(blocks: Block[]): Table[] {
  const lines = linesOf(blocks);
  const tables: Table[] = [];
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] as Line;
    const started = startTable(line, lines[at + 1]);
    const table = tables.at(-1);
    if (started) {
      tables.push(started);
      at++;
    } else if (table && line.text.includes('|')) {
      const follows = line.line === (table.rows.at(-1) ?? table.delimiter).line + 1;
      if (follows || line.text.trimStart().startsWith('|')) table.rows.push(splitRow(line));
    }
  }
  return tables;
}

/** Lower case and hyphens, without accents. */
export function slug(text: string): string {
  const letters = text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
  return (letters.match(/[\p{L}\d]+/gu) ?? []).join('-');
}
