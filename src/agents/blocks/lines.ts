import { BULLET, FENCE, matchKey } from './decoration.ts';
import type { BlockShape, Found } from './shape.ts';

const QUOTE = /^ {0,3}> ?/;
const KEY_LINE = /^[\s#>]*(?:[-*+•]\s+)?([*_`[]{0,3})([a-z](?:[a-z_ -]{0,30}[a-z])?)([*_`\]]{0,3}) ?(?::(.*)|$)/i;

interface KeyLine {
  key: string;
  value: string;
  capitals: boolean;
  bulleted: boolean;
}

/** The last block that is written as a title line and `KEY: value` lines. */
export function lastTextBlock(lines: string[], shape: BlockShape): Found | null {
  for (let line = lines.length - 1; line >= 0; line--) {
    const title = lines[line] ?? '';
    const rest = afterTitle(title, shape);
    if (rest === null) continue;
    const body = lines.slice(line + 1).map((text) => (QUOTE.test(title) ? text.replace(QUOTE, '') : text));
    const fenced = lines.slice(0, line).filter((text) => FENCE.test(text.replace(QUOTE, ''))).length % 2 === 1;
    return { line, fields: splitFields([rest, ...body], shape.keys, fenced) };
  }
  return null;
}

/** The text after the block's title. Null if the line is not a title, such as a sentence that mentions one. */
function afterTitle(line: string, shape: BlockShape): string | null {
  const words = shape.title.replaceAll(' ', '[ _-]');
  const match = new RegExp(`^[^\\p{L}\\p{N}]{0,20}${words}(?: ?\\([^)]{0,40}\\))?[\\s*_\`\\]:=#-]*(.*)$`, 'iu').exec(
    line,
  );
  if (!match) return null;
  const rest = match[1] ?? '';
  if (keyLine(rest, shape.keys)) return rest;
  return /^(?:\{.*|(?:sprint )?[\d.]+[*:]*|)\s*$/i.test(rest) ? '' : null;
}

function splitFields(lines: string[], keys: string[], startsFenced: boolean): Record<string, string> {
  const fields: Record<string, string> = {};
  let open: KeyLine | undefined;
  let fenced = startsFenced;
  let inCode = false;
  for (const line of lines) {
    const fence = FENCE.exec(line);
    if (fence && !open) fenced = !fenced;
    else if (fence && fenced && !inCode && !fence[2]) break;
    else if (fence) inCode = !inCode;

    const next = inCode ? null : keyLine(line, keys);
    if (next && !(next.key in fields) && (!open || endsField(open, next))) {
      open = next;
      fields[next.key] = next.value;
    } else if (open) {
      fields[open.key] += `\n${line}`;
    }
  }
  return fields;
}

/** Free text has lines such as "Manual: run the migration", which differ in style from the block's own keys. */
function endsField(open: KeyLine, next: KeyLine): boolean {
  if (next.bulleted && !open.bulleted) return false;
  return open.key !== 'NOTES' || next.capitals || !open.capitals || next.value === '';
}

function keyLine(line: string, keys: string[]): KeyLine | null {
  const [, opening = '', word = '', closing = '', after] = KEY_LINE.exec(line.trimEnd()) ?? [];
  const key = matchKey(word, keys);
  if (!key || (after === undefined && !opening && !/^\s*#/.test(line))) return null;
  let value = (after ?? '').trim();
  // Emphasis that opened before the key closes after the colon, or else at the end of the line.
  if (opening && !closing) {
    value = /^[*_`\]]/.test(value) ? value.slice(opening.length) : value.replace(/[*_`\]]{1,3}$/, '');
  }
  return { key, value: value.trim(), capitals: word === word.toUpperCase(), bulleted: BULLET.test(line) };
}
