// Schemas for the kinds of field that result blocks share. Each takes a field's text, or its JSON value.
import * as z from 'zod';
import { isRecord } from '../../system/json.ts';
import { oneLine, plain, unique } from '../../system/text.ts';
import { BULLET, FENCE, isNone } from './decoration.ts';

const LONGEST_RANGE = 1000;

/** Any number of lines; empty for NONE. */
export const freeText = z
  .unknown()
  .optional()
  .transform((value) => {
    const text = asText(value).trim();
    return isNone(text.split(/\n\s*\n/)[0] ?? '') ? '' : text;
  });

/** A list's items, without their markers; empty for NONE. */
export const itemList = z.unknown().optional().transform(listItems);

/** Task numbers, such as `1, 2`, `[#1, #2]`, `1-3` or NONE. A placeholder is an error. */
export const numberList = z
  .unknown()
  .optional()
  .transform((value, context) => {
    const lines = Array.isArray(value) ? value.map(asText) : numberLines(asText(value));
    const lists = lines.map(readNumbers);
    const bad = lines[lists.indexOf(null)];
    if (bad === undefined) return unique(lists.flatMap((list) => list ?? [])).sort((a, b) => a - b);
    context.addIssue({ code: 'custom', message: `expected task numbers or NONE, not "${oneLine(bad, 60)}"` });
    return z.NEVER;
  });

export interface BlockShape {
  /** Such as `SPRINT RESULT`. */
  title: string;
  /** In capitals, with underscores. The first is the one that every block must have. */
  keys: [string, ...string[]];
}

/** A block's fields by key: text from a block of lines, any value from a JSON one. */
export type Fields = Record<string, unknown>;

export interface Found {
  fields: Fields;
  /** Where the block begins, counted in lines of the message. */
  line: number;
}

export function asText(value: unknown): string {
  if (value === undefined || value === null) return '';
  if (Array.isArray(value)) return value.map(asText).join('\n');
  if (!isRecord(value)) return plain(String(value));
  return Object.entries(value)
    .map(([key, entry]) => `${plain(key)}: ${asText(entry)}`)
    .join('\n');
}

/** A row's cells. A markdown table's outer bars are dropped. */
export function cells(row: string): string[] {
  return row.replace(/^\s*\||\|\s*$/g, '').split('|');
}

function listItems(value: unknown): string[] {
  if (Array.isArray(value)) return value.map((item) => oneLine(asText(item), Infinity)).filter((item) => !isNone(item));
  const items: string[] = [];
  let indent = Infinity;
  let afterGap = false;
  for (const line of asText(value).split('\n')) {
    if (!line.trim() || FENCE.test(line)) {
      afterGap = items.length > 0;
      continue;
    }
    if (items.length === 1 && isNone(items[0] ?? '') && !BULLET.test(line)) break;
    const depth = line.search(/\S/);
    // Prose after the block.
    if (afterGap && depth === 0 && !BULLET.test(line) && !/\||^\W*task\s*#?\d/i.test(line)) break;
    const text = line.replace(BULLET, '').trim();
    if (depth > indent && !BULLET.test(line) && !/^\W*task\s*#?\d|\|.*\|/i.test(line))
      items.push(`${items.pop()} ${text}`);
    else {
      items.push(text);
      indent = depth;
    }
    afterGap = false;
  }
  return items.filter((item) => !isNone(item));
}

/** The first line, and those right after it that go on with the list. */
function numberLines(text: string): string[] {
  const [first = '', ...rest] = text.trim().split('\n');
  const end = rest.findIndex((line) => !/^[\s*+•#-]*(?:task\s*#?)?\d/i.test(line));
  return [first, ...(end < 0 ? rest : rest.slice(0, end))].map((line) => line.replace(/^\s*[-*+•]\s+/, ''));
}

function readNumbers(line: string): number[] | null {
  const list = line
    .replace(/\([^()]*[a-z][^()]*\)/gi, (remark, at) => (at === 0 ? remark : ' '))
    .replace(/[*_`[\]()#"']/g, ' ')
    .replace(/\btasks?(?![a-z])/gi, ' ')
    // A remark after the numbers, unless the list goes on after it.
    .replace(/(?<=\d|none)\s*(?:[:–—]|\s-|\.\s)\s*[a-z](?!.*[,;]\s*\d).*$/i, '');
  if (isNone(list)) return [];
  const words = list
    .replace(/\s*(?:[-–—]|\.\.+|\bto\b|\bthrough\b)\s*/gi, '-')
    .replace(/\.\s*$/, '')
    .split(/[\s,;&]+|\band\b/i)
    .filter(Boolean);
  const numbers: number[] = [];
  for (const word of words) {
    const range = /^(\d{1,9})(?:-(\d{1,9}))?$/.exec(word);
    if (!range) return null;
    const [from, to] = [Number(range[1]), Number(range[2] ?? range[1])];
    if (to < from || to - from > LONGEST_RANGE) return null;
    for (let n = from; n <= to; n++) numbers.push(n);
  }
  return numbers;
}
