import type { Contract, Item } from '../../model/feature.ts';
import type { Findings } from '../../model/problem.ts';
import { unique } from '../../system/text.ts';
import { bareText, isPlaceholder, withoutNotes } from '../inline.ts';
import type { Row, Table } from '../table.ts';
import { ID_WORD, ITEM_ID } from './item-heads.ts';
import { needsBrowser } from './items.ts';

const RANGE = '\\s*(?:\\.{2,3}|…|[–—~→]|\\s(?:-|to|through|thru|a|até)\\s)\\s*';
// A wildcard, or an id and then the end of a range or more numbers: `A-*`, `A-01..03`, `A-01/02`, `A-01, 02`.
const MENTION = new RegExp(
  `(?<![\\w-])(?:([A-Z][A-Z\\d-]*-)\\*|(${ITEM_ID})(?![\\w-])(?:${RANGE}(${ITEM_ID}|\\d+(?!\\s*\\w))(?![\\w-])|((?:\\s*[/,]\\s*-?\\d+(?![\\w-]| \\w))+))?)`,
  'g',
);
const USUAL_ID = new RegExp(`^${ITEM_ID}$`);
const WORD = new RegExp(`(?<![\\w-])${ID_WORD}`, 'g');
const LONGEST_RANGE = 500;

/** The rows of the manifest's tables, one for each criterion. Marks as `ui` the items that a row tests in a browser. */
export function readManifest(tables: Table[], items: Item[], file: string, found: Findings): Contract['manifest'] {
  const ids = items.map((item) => item.id);
  const covered = new Map<string, string[]>();
  for (const table of tables) {
    const columns = columnsOf(table, ids);
    if (!columns) continue;
    for (const row of table.rows) {
      const { line } = row;
      const criterion = row.cells[columns.criterion]?.text ?? '';
      const named = idsIn(row.cells[columns.items]?.text ?? '', ids);
      for (const id of named.filter((each) => !ids.includes(each))) {
        const message = `The manifest names ${id}, and the contract has no such item.`;
        found.errors.push({ file, line, message, hint: `Correct the id, or add an item headed "### ${id}".` });
      }
      if (isPlaceholder(bareText(criterion))) continue;
      if (named.length === 0) {
        const message = `No item covers the criterion "${criterion}", so it cannot be verified.`;
        found.warnings.push({ file, line, message, hint: 'Name the items that cover it.' });
      }
      covered.set(criterion, unique([...(covered.get(criterion) ?? []), ...named]));
      const others = row.cells.filter((_, column) => column !== columns.criterion && column !== columns.items);
      if (others.some((cell) => needsBrowser(cell.text))) for (const item of items) item.ui ||= named.includes(item.id);
    }
  }
  return [...covered].map(([criterion, named]) => ({ criterion, items: named }));
}

/** What the cells hold decides, since headers come in any language. The header decides where no cell names an item. */
function columnsOf({ header, rows }: Table, ids: string[]): { criterion: number; items: number } | null {
  const names = header.cells.map((cell) => bareText(cell.text));
  const total = (column: number, measure: (text: string) => number): number =>
    rows.reduce((sum: number, row: Row) => sum + measure(row.cells[column]?.text ?? ''), 0);
  const best = (scores: number[]): number => scores.indexOf(Math.max(...scores));
  const isCriterion = (name: string): boolean => /crit[eé]ri|requirement|requisito/i.test(name);
  const scores = names.map((name, column) => {
    const naming = total(column, (text) => Number(idsIn(text, ids).some((id) => ids.includes(id))));
    return naming + (/\b(?:items?|itens|ids?|cover\w*)\b/i.test(name) && !isCriterion(name) ? 0.5 : 0);
  });
  const items = best(scores);
  if (names.length < 2 || scores[items] === 0) return null;
  const named = names.some((name, column) => column !== items && isCriterion(name));
  const lengths = names.map((name, column) =>
    column === items || (named && !isCriterion(name)) ? -1 : total(column, (text) => text.length),
  );
  return { criterion: best(lengths), items };
}

function idsIn(cell: string, known: string[]): string[] {
  // An id of an unusual form is taken as it is written, and so is a misspelt one of the same form.
  const formOf = (id: string): string => id.replace(/\d+/g, '0');
  const forms = known.filter((id) => !USUAL_ID.test(id)).map(formOf);
  const unusual: string[] = [];
  const words = bareText(cell.replace(/-\\?\*/g, '-∗').replace(/\u2011/g, '-'))
    .replaceAll('∗', '*')
    .replace(WORD, (word, at: number, whole: string) => {
      const id = known.find((other) => other.toLowerCase() === word.toLowerCase()) ?? word;
      if (!forms.includes(formOf(id)) || whole.startsWith('-*', at + word.length)) return id;
      unusual.push(id);
      return '';
    });
  const mentions = (text: string): string[] => [...text.matchAll(MENTION)].flatMap((match) => expand(match, known));
  // A note in parentheses may speak of SHA-256, which is no misspelt item.
  const outside = mentions(withoutNotes(words));
  const isAllInNotes = outside.length + unusual.length === 0;
  return unique([
    ...mentions(words).filter((id) => known.includes(id) || outside.includes(id) || isAllInNotes),
    ...unusual,
  ]);
}

function expand([whole, stem, first = '', last, more]: RegExpMatchArray, known: string[]): string[] {
  if (stem) {
    const matching = known.filter((id) => id.startsWith(stem));
    return matching.length > 0 ? matching : [whole];
  }
  const [, prefix, digits = ''] = /^(.*[-.])(\d+)[A-Za-z]?$/.exec(first) ?? [];
  const idOf = (n: number): string => prefix + String(n).padStart(digits.length, '0');
  if (more) return [first, ...(more.match(/\d+/g) ?? []).map((n) => idOf(Number(n)))];
  if (!last) return [first];
  const end = /^\d+$/.test(last) ? idOf(Number(last)) : last;
  const count = Number(end.slice(prefix?.length)) - Number(digits);
  if (!end.startsWith(prefix ?? '') || !(count > 0 && count <= LONGEST_RANGE)) return [first, end];
  const between = Array.from({ length: count - 1 }, (_, index) => idOf(Number(digits) + index + 1));
  return [first, ...between.filter((id) => known.includes(id)), end];
}
