import type { LeftOut, TaskStatus } from '../model/unit.ts';
import { oneLine } from '../system/text.ts';
import { bareText, flowText, literalSpans, withoutNotes } from './inline.ts';
import { type Line, proseLines, splitLines } from './lines.ts';
import { type Block, headingText } from './markdown.ts';
import { checkboxOf, parseStatus } from './status.ts';
import { type Row, splitRow, startTable } from './table.ts';

/** What a reader made of a document's checkboxes and task rows. */
export interface Reading {
  /** The lines of those that became a task, a part of one or a criterion. */
  used: Iterable<number>;
  /** Why it did not use the one on this line, where it knows better than "not part of any task". */
  reason?(line: number): string | undefined;
  /** What it took to be excluded, where that is not what `excludedBlocks` gives by default. */
  excluded?: Map<Block, string>;
  /** Whether an excluded item with a number and no box would have been a step, and so is reported too. */
  numberedSteps?(item: Block): boolean;
}

const EXCLUDING = new RegExp(
  `^(?:explicit(?:ly)? )?(?:${[
    'out[ -]of[ -]scope|not in scope|not included|excluded|exclusions|non[ -]?goals?|post[ -]completion',
    "(?:won['’]?t|will not) (?:do|fix|have|build|implement)|not (?:doing|planned)|what we(?:['’]re| are) not doing",
    'future(?: (?:work|ideas?|plans?|tasks|scope|phases?|sprints?|steps|enhancements?|improvements?|considerations?|features?|extensions?))?',
  ].join('|')})(?: items| tasks| features)?(?:$| ?[:：/&,]| [-–—] | (?:and|for|in|from) )`,
  'i',
);
const LINE_MARKERS = /^(?:\s*(?:>|(?:[-*+]|\d{1,9}[.)]|#{1,6})(?=\s)))*\s*/;

/** Whether a heading or a label says that what follows is not to be built. "Future-proof the API" does not. */
export function isExcluding(name: string): boolean {
  return EXCLUDING.test(withoutNotes(bareText(name)).replace(/^\d[\d.]*[.)]? /, ''));
}

/**
 * The blocks under a heading such as "Out of Scope", its subsections included, or in the list after a label such as
 * "**Non-goals:**", each with that name. A document's title excludes nothing. `resumes` says which deeper headings
 * end the section all the same.
 */
export function excludedBlocks<B extends Block>(blocks: B[], resumes?: (heading: B) => boolean): Map<B, string> {
  const excluded = new Map<B, string>();
  const title = blocks.find((block) => block.kind !== 'front-matter' && block.kind !== 'html');
  let section: { name: string; level: number } | undefined;
  let label: { name: string; block: B } | undefined;
  for (const block of blocks) {
    if (label && !isUnderLabel(block, label.block)) label = undefined;
    if (block.kind === 'heading') {
      if (section && (block.level <= section.level || resumes?.(block))) section = undefined;
      const name = headingText(block);
      if (!section && !(block === title && block.level === 1) && isExcluding(name))
        section = { name: bareText(name), level: block.level };
    }
    const name = section?.name ?? label?.name;
    if (name) excluded.set(block, name.replace(/ ?[:：]$/, ''));
    else {
      const own = excludingLabel(block);
      if (own) label = { name: own, block: own === bareText(block.text) ? block : { ...block, kind: 'paragraph' } };
    }
  }
  return excluded;
}

/**
 * The same for a plan whose units have headings. "## Future" over "### Sprint 4" excludes that sprint. A section that
 * has a list of its own, or stands above the first unit, only happens to have a higher heading.
 */
export function excludedAmongUnits(blocks: Block[], isUnit: (heading: Block) => boolean): Map<Block, string> {
  const resuming = new Set<Block>();
  let ends = true;
  let isExcluded = false;
  for (const block of blocks) {
    if (block.kind !== 'heading') ends ||= isExcluded && block.kind === 'item';
    else if (isUnit(block)) {
      if (ends) resuming.add(block);
      ends = isExcluded = false;
    } else isExcluded = isExcluding(headingText(block));
  }
  return excludedBlocks(blocks, (heading) => resuming.has(heading));
}

/** The lines that these blocks cover. */
export function linesIn(blocks: Line[]): number[] {
  return blocks.flatMap(({ text, line }) => splitLines(text, 0, line).map((one) => one.line));
}

/** The checkboxes and task rows of a document that its reader did not use, so that one it overlooks is still reported. */
export function leftOutOf(file: string, blocks: Block[], reading: Reading): LeftOut[] {
  const used = new Set(reading.used);
  const excluded = reading.excluded ?? excludedBlocks(blocks);
  const steps = [...excluded.keys()]
    .filter(
      (block) =>
        block.number !== undefined && block.depth === 0 && !checkboxOf(block) && reading.numberedSteps?.(block),
    )
    .map((block): Box => ({ block, line: block.line, text: block.text, status: 'open' }));
  const unused = [...boxesIn(blocks, used), ...steps].sort((a, b) => a.line - b.line);
  return unused.map(({ block, line, text, status }) => {
    const name = excluded.get(block);
    const reason =
      (name && `under "${oneLine(name, 60)}"`) ??
      UNREAD[block.kind] ??
      reading.reason?.(line) ??
      'not part of any task';
    const open = status !== 'done' && status !== 'cut' && status !== 'deferred';
    return { file, line, text: oneLine(flowText(text), 100), open, reason };
  });
}

const UNREAD: Partial<Record<Block['kind'], string>> = {
  quote: 'inside a quotation',
  html: 'inside HTML',
  code: 'indented so far that markdown reads it as code',
};

function excludingLabel(block: Block): string | undefined {
  if (block.kind !== 'paragraph' && block.kind !== 'item') return undefined;
  // A label right under a list item is, to CommonMark, the last line of that item.
  const lines = splitLines(block.text);
  const last = lines.at(-1)?.text.trim() ?? '';
  if (!/[:：]$|(?:\*\*|__)$/.test(last) || (lines.length === 1 && checkboxOf(block))) return undefined;
  return isExcluding(last) ? bareText(last) : undefined;
}

function isUnderLabel(block: Block, label: Block): boolean {
  if (block.depth !== label.depth) return block.depth > label.depth;
  return label.kind === 'paragraph' && (block.kind === 'item' || block.text.startsWith('|'));
}

interface Box {
  block: Block;
  line: number;
  text: string;
  status: TaskStatus | null;
}

/** Whatever looks like a checkbox or a task row, outside code fences, comments and the `used` lines. It is wider than any reader. */
function boxesIn(blocks: Block[], used: Set<number>): Box[] {
  const boxes: Box[] = [];
  let header: Row | undefined;
  for (const block of blocks) {
    if (block.kind === 'front-matter' || !/[[|☐]/.test(block.text)) {
      if (block.kind !== 'html') header = undefined;
      continue;
    }
    const lines = proseLines(blankComments(block.text).replace(/^(?: *>)+/gm, '')).map((line) => ({
      ...line,
      line: line.line + block.line - 1,
    }));
    for (let index = 0; index < lines.length; index++) {
      const line = lines[index] as Line;
      const table = startTable(line, lines[index + 1]);
      if (table) {
        header = table.header;
        index++;
        continue;
      }
      if (used.has(line.line)) continue;
      const box =
        boxOn(line, block.kind === 'item' && line.line === block.line) ??
        (header && line.text.includes('|') ? taskRow(splitRow(line), header) : null);
      if (box) boxes.push({ block, line: line.line, ...box });
    }
  }
  return boxes;
}

/** A mark that means nothing, such as `[?]`, makes a box only in a list item. */
function boxOn(line: Line, isItem: boolean): Pick<Box, 'text' | 'status'> | null {
  const box = checkboxOf({ ...line, text: line.text.replace(LINE_MARKERS, '').replace(/^☐/, '[ ]') });
  return box?.status || (box && isItem) ? { text: box.rest, status: box.status } : null;
}

/** A row with a checkbox in a cell, or one of a table that has a Task column beside a status or a number. */
function taskRow({ cells }: Row, header: Row): Pick<Box, 'text' | 'status'> | null {
  const column = (name: RegExp): number => header.cells.findIndex((cell) => name.test(bareText(cell.text)));
  const [task, state] = [
    cells[column(/^tasks?(?: name| description)?$/i)],
    cells[column(/^(?:status|state|done\??)$/i)],
  ];
  const box = cells.find((cell) => /^(?:- )?\[[ xX~]\](?![([])|^☐/.test(cell.text));
  if (!box && !(task?.text && (state || column(/^(?:#|id|no\.?)$/i) >= 0))) return null;
  const text = task?.text ?? cells.map((cell) => cell.text).join(' ');
  return { text, status: parseStatus(box ? (/\[.\]/.exec(box.text)?.[0] ?? '') : (state?.text ?? '')) };
}

/** Every line stays where it is. */
function blankComments(text: string): string {
  if (!text.includes('<!--')) return text;
  let kept = '';
  for (const { start, end } of literalSpans(text).filter((span) => span.kind === 'comment'))
    kept += text.slice(kept.length, start) + text.slice(start, end).replace(/[^\r\n]/g, ' ');
  return kept + text.slice(kept.length);
}
