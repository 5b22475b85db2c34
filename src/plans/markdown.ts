import { stripVTControlCharacters } from 'node:util';
import type { ListItem, RootContent } from 'mdast';
import remarkParse from 'remark-parse';
import { unified } from 'unified';
import { UserError } from '../system/errors.ts';
import { flowText } from './inline.ts';
import { checkDepth } from './limits.ts';
import { detached, type Line, proseLines, splitLines } from './lines.ts';
import { simpleBlocks } from './simple-blocks.ts';

/**
 * One block of a document, in a flat list. `text` is its source, from `start` to `end`. An item stands for its first
 * paragraph, and whatever else it holds follows it, one `depth` further in. Tables stay paragraphs: see table.ts.
 */
export interface Block extends Line {
  kind: 'front-matter' | 'heading' | 'paragraph' | 'item' | 'code' | 'html' | 'quote' | 'rule';
  /** How many list items it stands in. */
  depth: number;
  /** A heading's level; 0 for the rest. */
  level: number;
  /** An ordered item's number, as written. */
  number?: number;
}

// Readers take inline text from the source, so that commands and globs stay as typed. Skipping inline syntax is
// also much faster, above all on long runs of brackets or asterisks.
const INLINE = 'attention autolink characterEscape characterReference codeText definition hardBreakEscape htmlText';
const disable = { null: [...INLINE.split(' '), 'labelEnd', 'labelStartImage', 'labelStartLink'] };
const parser = unified().use(remarkParse).data('micromarkExtensions', [{ disable }]).freeze();

// By CommonMark, a line such as `</details>` or `<br>` swallows the heading or table right under it.
const LAYOUT_TAGS = /^ {0,3}<\/?(?:a|br|center|details|div|hr|img|p|section|summary)\b(?!.*-->).*>[ \t]*$/gim;
// By CommonMark, an item such as `- <script> is escaped` is a block of HTML, which swallows the items nested in it.
const TAG_OPENING_ITEM = /^([ \t]*(?:(?:[-*+]|\d{1,9}[.)])[ \t]+)+)<(?!!--)/gm;
// biome-ignore lint/suspicious/noControlCharactersInRegex: a colour code, pasted from a terminal, starts with one
const COLOURED_HEADING = /^((?:\u001b\[[\d;]*m)+)(#{1,6})(?=[ \t])/gm;
// biome-ignore lint/suspicious/noControlCharactersInRegex: the same
const COLOURED_ITEM = /^\s*(?:\u001b\[[\d;]*m)+\s*(?:\d{1,9}[.)] |[-*+] \[.\])/;
const CACHED_CHARACTERS = 8_000_000;

interface Section {
  /** The key it is cached under. */
  source: string;
  blocks: Block[];
  lines: number;
  /** It ends inside a fence or a comment, so the next line that looks like a heading is not one. */
  open: boolean;
}

const cache = new Map<string, Section>();
let cachedCharacters = 0;

/** Parses heading by heading, and only the sections that it has not seen before. Refuses what is nested too deep. */
export function parseMarkdown(text: string, file: string, isFront = holdsFields): Block[] {
  const front = frontMatter(text, isFront);
  refuseColouredItems(text, file);
  const blocks: Block[] = front ? [front] : [];
  const first = front?.end ?? 0;
  const headings = [...text.matchAll(/(?<=[\r\n])#{1,6}[ \t]/g)].map((match) => match.index);
  const cuts = [first, ...headings.filter((offset) => offset > first), text.length];
  let lines = front ? splitLines(front.text).length - 1 : 0;
  for (let index = 0, take = 1; index < cuts.length - 1; ) {
    const start = cuts[index] as number;
    const section = sectionOf(text.slice(start, cuts[index + take]), file, lines);
    if (section.open && index + take < cuts.length - 1) {
      take *= 2;
      continue;
    }
    for (const block of section.blocks) blocks.push(moved(block, start, lines));
    lines += section.lines;
    index += take;
    take = 1;
  }
  return blocks;
}

/** A heading's markdown without its `#` marks or underline, and without colour codes. */
export function headingText(heading: Block): string {
  const text = stripVTControlCharacters(heading.text);
  if (!/^#{1,6}(?:\s|$)/.test(text)) return splitLines(text)[0]?.text.trim() ?? '';
  return text.replace(/^#+/, '').trimEnd().replace(/\s#+$/, '').trim();
}

function moved({ kind, text, start, end, line, depth, level, number }: Block, offset: number, lines: number): Block {
  return { kind, text, start: start + offset, end: end + offset, line: line + lines, depth, level, number };
}

/** Whether what stands between two opening rules is front matter. A plan may also open with a rule, and have another further down. */
export function holdsFields(body: string): boolean {
  const firstLine = /^[^#\s].*/m.exec(body)?.[0] ?? '';
  return /^["']?[\p{L}_][\p{L}\d_ .-]*["']?[:=]/u.test(firstLine) && !/^(?:\||- \[.\] )/m.test(body);
}

function frontMatter(text: string, isFront: (body: string) => boolean): Block | null {
  const match = /^(---|\+\+\+)[ \t]*[\r\n]([\s\S]*?)^(?:\1|\.\.\.)[ \t]*$/my.exec(text);
  if (!match || !isFront(match[2] ?? '')) return null;
  return { kind: 'front-matter', text: match[0], start: 0, end: match[0].length, line: 1, depth: 0, level: 0 };
}

function sectionOf(source: string, file: string, linesBefore: number): Section {
  let section = cache.get(source);
  if (section) cache.delete(source);
  else {
    section = parseSection(detached(source), file, linesBefore);
    cachedCharacters += source.length;
  }
  cache.set(section.source, section);
  while (cachedCharacters > CACHED_CHARACTERS) {
    const [oldest = ''] = cache.keys();
    cache.delete(oldest);
    cachedCharacters -= oldest.length;
  }
  return section;
}

/** A colour code in front of its marker would turn a step or a task into prose. */
function refuseColouredItems(text: string, file: string): void {
  const item = text.includes('\u001b') ? proseLines(text).find((line) => COLOURED_ITEM.test(line.text)) : undefined;
  if (!item) return;
  const message = 'This list item starts with a terminal colour code, so it cannot be read as one.';
  throw new UserError('plan', { file, line: item.line, message, hint: 'Type the start of the line again.' });
}

/** The parser's time grows with the square of the depth, so this is judged from indents and markers first. */
function refuseDeepNesting(source: string, file: string, linesBefore: number): void {
  const indents: number[] = [];
  for (const { text, line } of proseLines(source)) {
    const prefix = /^(?:[ \t]*(?:>|(?:[-*+]|\d{1,9}[.)])(?=[ \t]|$))){1,200}/.exec(text)?.[0];
    if (!prefix || /^(?:-[-\s]*|\*[*\s]*)$/.test(text.trim())) continue;
    const markers = [...prefix.replaceAll('\t', '    ').matchAll(/[-*+>]|\d+/g)];
    const quotes = markers.filter((marker) => marker[0] === '>').length;
    for (const marker of markers.filter((other) => other[0] !== '>')) {
      while ((indents.at(-1) ?? -2) > marker.index - 2) indents.pop();
      indents.push(marker.index);
    }
    checkDepth(quotes + (quotes < markers.length ? indents.length : 0), file, linesBefore + line);
  }
}

function parseSection(source: string, file: string, linesBefore: number): Section {
  const lines = splitLines(source);
  const simple = simpleBlocks(source, lines);
  if (simple) return { source, blocks: simple, lines: lines.length - 1, open: false };
  refuseDeepNesting(source, file, linesBefore);
  const input = asMeant(source);
  const nodes = parser.parse(`${input}${/[\r\n]$/.test(input) ? '' : '\n'}#`).children;
  const open = nodes.at(-1)?.type !== 'heading';
  const blocks: Block[] = [];
  const add = (node: RootContent, kind: Block['kind'], depth: number, more?: Partial<Block>): void => {
    const start = node.position?.start.offset ?? 0;
    const end = Math.min(more?.end ?? node.position?.end.offset ?? 0, source.length);
    const line = node.position?.start.line ?? 1;
    checkDepth(depth, file, linesBefore + line);
    blocks.push({ kind, text: source.slice(start, end), start, end, line, depth, level: 0, ...more });
  };
  const addItem = (item: ListItem, depth: number): void => {
    const [head, ...rest] = item.children;
    const start = item.position?.start.offset ?? 0;
    const digits = /^\d+/.exec(source.slice(start, start + 9))?.[0];
    const more = digits ? { number: Number(digits) } : {};
    const isText = head?.type === 'paragraph' || (head?.type === 'html' && flowText(head.value) !== '');
    if (isText) add(head, 'item', depth, more);
    else add(item, 'item', depth, { ...more, end: start });
    for (const child of isText ? rest : item.children) visit(child, depth + 1);
  };
  const visit = (node: RootContent, depth: number): void => {
    if (node.type === 'list') for (const item of node.children) addItem(item, depth);
    else if (node.type === 'heading') {
      const above = splitLines(source.slice(node.position?.start.offset, node.position?.end.offset)).slice(0, -1);
      // A table or several lines with `---` right under them are text and a rule, whatever CommonMark says.
      if (above.length > 1 || above[0]?.text.startsWith('|')) {
        add(node, 'paragraph', depth, { end: (node.position?.start.offset ?? 0) + (above.at(-1)?.end ?? 0) });
      } else add(node, 'heading', depth, { level: node.depth });
    } else if (node.type === 'thematicBreak') add(node, 'rule', depth);
    else if (node.type === 'blockquote') add(node, 'quote', depth);
    else add(node, node.type === 'code' || node.type === 'html' ? node.type : 'paragraph', depth);
  };
  for (const node of open ? nodes : nodes.slice(0, -1)) visit(node, 0);
  return { source, blocks, lines: lines.length - 1, open };
}

/** What the parser is given, so that it sees the blocks that the author meant. Every offset stays as it is. */
function asMeant(source: string): string {
  return (
    source
      .replace(LAYOUT_TAGS, (tags) => ' '.repeat(tags.length))
      // Pasted text has no-break spaces after its markers, and the parser drops a BOM, which would shift every offset.
      .replace(/^\ufeff|[\u00a0\u202f]/g, ' ')
      .replace(TAG_OPENING_ITEM, '$1x')
      .replace(COLOURED_HEADING, (_, codes: string, marks: string) => marks + ' '.repeat(codes.length))
  );
}
