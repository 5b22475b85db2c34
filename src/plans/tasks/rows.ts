import type { Problem } from '../../model/problem.ts';
import type { Document, Edit } from '../document.ts';
import { bareText, isPlaceholder } from '../inline.ts';
import { splitLines } from '../lines.ts';
import { type Cell, type Row, setCell, splitRow, startTable, type Table } from '../table.ts';
import { type Entry, type ListFile, newEntry } from './entry.ts';
import { CRITERIA, DEPENDENCIES, doneWord, isStruck, statusOf, strike } from './fields.ts';
import { titleOf } from './items.ts';
import { detailLink } from './links.ts';
import { inlineNeeds } from './needs.ts';
import type { Placed } from './outline.ts';

/** The table rows that are tasks. */
export function rowEntries(blocks: Placed[], list: ListFile, document: Document, warnings: Problem[]): Entry[] {
  const tables = blocks
    .filter(
      (block) =>
        block.kind === 'paragraph' && block.depth === 0 && !['legend', 'criteria', 'excluded'].includes(block.zone),
    )
    .flatMap((block) => tableIn(block) ?? []);
  const doneCell = tables
    .flatMap(({ table, columns }) => table.rows.map((row) => row.cells[columns.status]?.text ?? ''))
    .find((text) => statusOf(text) === 'done' && !/[\d(]/.test(text) && bareText(text).split(' ').length === 1);

  return tables.flatMap(({ table, columns, block }) =>
    table.rows.flatMap((row) => {
      const cell = (column: number): string => row.cells[column]?.text ?? '';
      const named = titleOf(cell(columns.title));
      const idCell = bareText(cell(columns.id)).replace(/^(?:#|task )/i, '');
      const id = /^[\w.-]*\w$/.test(idCell) && !isPlaceholder(idCell) ? idCell : named.id;
      const others = row.cells.map((_, column) => column).filter((column) => column !== columns.status);
      const link = detailLink(
        others
          .filter((column) => column !== columns.needs)
          .map(cell)
          .join(' '),
        id,
        list,
      );
      const hasStatus = columns.status >= 0;
      if (!(id || link || (hasStatus && named.rest)) || (!id && /^totals?$/i.test(named.rest))) return [];
      const status = hasStatus ? statusOf(cell(columns.status)) : 'open';
      if (!status) {
        const message = `The status "${cell(columns.status)}" is not a known one, so the task counts as open.`;
        warnings.push({ file: list.path, line: row.line, message });
      }
      const lines = others.filter(cell).map((column) => `${table.header.cells[column]?.text ?? ''}: ${cell(column)}`);
      const lineEnd = /^(?:\r\n|\r|\n)?/.exec(document.text.slice(row.end, row.end + 2))?.[0] ?? '';
      return newEntry({
        id,
        title: (id === named.id || !named.id ? named.rest : bareText(cell(columns.title))) || (id ?? ''),
        text: lines.join('\n').replaceAll('~~', ''),
        status: isStruck(cell(columns.title)) || isStruck(cell(columns.id)) ? 'done' : (status ?? 'open'),
        line: row.line,
        headings: block.headings,
        criteria: cell(columns.criteria)
          .split(/\s*<br\s*\/?>\s*/i)
          .filter((text) => !isPlaceholder(text)),
        needs: [
          { text: cell(columns.needs), file: list.path, line: row.line, kind: 'named' },
          ...inlineNeeds(cell(columns.title), list.path, row.line),
        ],
        link,
        tick: hasStatus
          ? [setCell(table, row, columns.status, doneCell ?? doneWord(cell(columns.status)))]
          : strikeRow(row, cell(columns.title) ? columns.title : columns.id),
        hasStatus,
        marked: hasStatus,
        span: { start: row.start, end: row.end + lineEnd.length },
      });
    }),
  );
}

type Columns = Record<'id' | 'title' | 'status' | 'needs' | 'criteria', number>;

function tableIn(block: Placed): { table: Table; columns: Columns; block: Placed } | null {
  const lines = splitLines(block.text, block.start, block.line);
  const first = lines.findIndex((line, index) => startTable(line, lines[index + 1]));
  const table = lines[first] && startTable(lines[first], lines[first + 1]);
  if (!table) return null;
  table.rows = lines
    .slice(first + 2)
    .filter((line) => line.text.includes('|'))
    .map(splitRow);
  const names = table.header.cells.map((cell) => bareText(cell.text) || cell.text);
  const column = (...patterns: RegExp[]): number =>
    patterns.map((pattern) => names.findIndex((name) => pattern.test(name))).find((index) => index >= 0) ?? -1;
  const title = column(/^(?:title|task name)$/i, /^task$/i, /^(?:name|story|item|feature|summary|description|file)$/i);
  const id = column(
    /^(?:task )?(?:id|#|no\.?|number)$/i,
    ...(names[title]?.toLowerCase() === 'task' ? [] : [/^task$/i]),
  );
  const columns = {
    id,
    title,
    status: column(/^(?:status|state|done\??|[✓✔✅])$/iu),
    needs: column(DEPENDENCIES),
    criteria: column(CRITERIA),
  };
  const isSummary =
    id < 0 && /^(?:phase|milestone|sprint)$/i.test(names[0] ?? '') && !/^(?:task|title)/i.test(names[title] ?? '');
  return (title < 0 && (id < 0 || columns.status + columns.needs === -2)) || isSummary
    ? null
    : { table, columns, block };
}

function strikeRow(row: Row, column: number): Edit[] {
  const { raw, start } = (row.cells[column] ?? row.cells[0]) as Cell;
  return strike({ start: start + raw.length - raw.trimStart().length, end: start + raw.trimEnd().length });
}
