import type { Edit, Span } from './document.ts';
import { flowText, literalSpans } from './inline.ts';
import type { Line } from './lines.ts';

/** The span is everything between two pipes, padding included. */
export interface Cell extends Span {
  raw: string;
  text: string;
}

export interface Row extends Line {
  cells: Cell[];
}

export interface Table {
  header: Row;
  /** The row of dashes. */
  delimiter: Row;
  rows: Row[];
}

/** The table that these two lines begin, if they do. GFM's own tables would split a cell at a pipe in a code span. */
export function startTable(line: Line, next: Line | undefined): Table | null {
  if (!next?.text.includes('|') || !line.text.includes('|') || !/^[\s|:–—-]+$/.test(next.text)) return null;
  const delimiter = splitRow(next);
  if (!delimiter.cells.every((cell) => /^:?[-–—]+:?$/.test(cell.text))) return null;
  return { header: splitRow(line), delimiter, rows: [] };
}

export function splitRow(line: Line): Row {
  const { text } = line;
  const literals = literalSpans(text);
  const pipes: number[] = [];
  let next = 0;
  for (const { 0: mark, index } of text.matchAll(/\\.|\|/g)) {
    while ((literals[next]?.end ?? Infinity) <= index) next++;
    if (mark === '|' && index < (literals[next]?.start ?? Infinity)) pipes.push(index);
  }
  const first = text.length - text.trimStart().length;
  const bounds = pipes[0] === first ? pipes : [first - 1, ...pipes];
  if (flowText(text.slice((bounds.at(-1) ?? 0) + 1))) bounds.push(text.trimEnd().length);
  const cells = bounds.slice(1).map((end, index) => {
    const start = (bounds[index] as number) + 1;
    const raw = text.slice(start, end);
    return { raw, text: flowText(raw).replaceAll('\\|', '|'), start: line.start + start, end: line.start + end };
  });
  return { ...line, cells };
}

/** Puts `word` in a cell, padded as the table is. A row too short to have the cell is filled up to it. */
export function setCell(table: Table, row: Row, column: number, word: string): Edit {
  const gap = gapOf(table);
  const cell = row.cells[column];
  if (!cell) {
    const end = row.cells.at(-1)?.end ?? row.end;
    const text = `${`|${gap}`.repeat(column - row.cells.length)}|${gap}${word}${gap}`;
    return { start: end, end, text: row.text[end - row.start] === '|' ? text : `${gap}${text}|` };
  }
  const blank = cell.raw.trim() === '';
  const lead = blank ? gap : cell.raw.slice(0, cell.raw.length - cell.raw.trimStart().length);
  const trail = blank ? gap : cell.raw.slice(cell.raw.trimEnd().length);
  const width = alignedWidth(table, row, column);
  const comments = literalSpans(cell.raw).filter((span) => span.kind === 'comment');
  const content = [word, ...comments.map((span) => cell.raw.slice(span.start, span.end))].join(' ');
  if (!width) return { start: cell.start, end: cell.end, text: lead + content + trail };
  const after = trail.slice(0, 1);
  const room = Math.max(1, width - content.length - after.length);
  const before = lead.length > 1 && trail.length <= 1 ? ' '.repeat(room) : lead.slice(0, room);
  return { start: cell.start, end: cell.end, text: (before + content + after).padEnd(width) };
}

/** Adds a first column. */
export function addColumn(table: Table, name: string, wordOf: (row: Row) => string): Edit[] {
  const gap = gapOf(table);
  const aligned = table.rows.every((row) => row.text.length === table.header.text.length);
  const insert = (row: Row, word: string, pad: string): Edit => {
    const start = row.start + row.text.length - row.text.trimStart().length;
    const text = row.text.trimStart().startsWith('|') ? `|${pad}${word}${pad}` : `${word}${pad}|${pad}`;
    return { start, end: start, text };
  };
  const spaced = /\s/.test(table.delimiter.cells[0]?.raw ?? '');
  return [
    insert(table.header, name, gap),
    insert(table.delimiter, '-'.repeat(name.length + (spaced ? 0 : 2 * gap.length)), spaced ? ' ' : ''),
    ...table.rows.map((row) => insert(row, wordOf(row).padEnd(aligned && gap ? name.length : 0), gap)),
  ];
}

function gapOf(table: Table): string {
  return table.header.cells.some((cell) => cell.raw !== cell.raw.trim()) ? ' ' : '';
}

/** The width to keep where the column's pipes line up, and 0 where each cell is as wide as its text. */
function alignedWidth(table: Table, row: Row, column: number): number {
  const raw = row.cells[column]?.raw ?? '';
  if (isPadded(raw) || (raw.trim() === '' && raw.length > 2)) return raw.length;
  // A word that fills its cell says nothing about the style, so the other cells decide.
  const width = table.header.cells[column]?.raw.length ?? 0;
  if (table.rows.some((other) => (other.cells[column]?.raw.length ?? width) < width)) return 0;
  return [table.header, ...table.rows].some((other) => other.cells.some((cell) => isPadded(cell.raw))) ? width : 0;
}

function isPadded(raw: string): boolean {
  return raw.trim() !== '' && (raw.startsWith('  ') || raw.endsWith('  '));
}
