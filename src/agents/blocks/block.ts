import type * as z from 'zod';
import { isRecord, parseJson } from '../../system/json.ts';
import { oneLine, plain } from '../../system/text.ts';
import { BULLET, FENCE, matchKey } from './decoration.ts';
import type { BlockShape, Fields, Found } from './fields.ts';

export type Parsed<T> = ({ ok: true; value: T } | { ok: false; problem: string }) & {
  /** The message has no block at all, valid or not. */
  missing?: true;
};

const QUOTE = /^ {0,3}> ?/;
const KEY_LINE = /^[\s#>]*(?:[-*+•]\s+)?([*_`[]{0,3})([a-z](?:[a-z_ -]{0,30}[a-z])?)([*_`\]]{0,3}) ?(?::(.*)|$)/i;

interface KeyLine {
  key: string;
  value: string;
  capitals: boolean;
  bulleted: boolean;
}

/**
 * The last block of a final message, validated. An invalid last block never falls back on an earlier one: prompts end
 * in an invalid block, so that an echo is no result whatever the plan or the diff holds.
 */
export function parseBlock<T>(message: string, shape: BlockShape, schema: z.ZodType<T>): Parsed<T> {
  const lines = plain(message).split('\n');
  const text = lastTextBlock(lines, shape);
  const json = lastJsonBlock(lines, shape);
  const found = json && (!text || json.line >= text.line) ? json : text;
  if (!found) return { ok: false, missing: true, problem: `the message has no ${shape.title} block` };

  const [required] = shape.keys;
  if (!(required in found.fields)) return { ok: false, problem: `the ${shape.title} block has no ${required} field` };
  if (Object.values(found.fields).every((value) => typeof value === 'string' && !value.trim())) {
    return { ok: false, problem: `the ${shape.title} block is empty` };
  }
  const parsed = schema.safeParse(found.fields);
  if (parsed.success) return { ok: true, value: parsed.data };
  const issues = parsed.error.issues.map((issue) => `${String(issue.path[0] ?? shape.title)}: ${issue.message}`);
  return { ok: false, problem: oneLine(issues.join('; '), 400) };
}

/** The last JSON object with the block's keys: in a fence, or running to the end of the message. */
function lastJsonBlock(lines: string[], shape: BlockShape): Found | null {
  const opening = new RegExp(`^(?:\\W{0,6}${shape.title}[*:\\s]*|\\s{0,3})(?=\\{)`, 'i');
  let found: Found | null = null;
  for (let line = 0; line < lines.length; line++) {
    const prefix = opening.exec(lines[line] ?? '');
    if (!prefix) continue;
    let end = line + 1;
    while (end < lines.length && !FENCE.test(lines[end] ?? '')) end++;
    const fields = blockFields(parseJson(lines.slice(line, end).join('\n').slice(prefix[0].length)), shape);
    if (fields) found = { fields, line };
    line = end;
  }
  return found;
}

function blockFields(value: unknown, shape: BlockShape): Fields | null {
  if (!isRecord(value)) return null;
  const entries = Object.entries(value);
  const wrapped = entries.find(([name]) => matchKey(name, [shape.title]));
  if (wrapped) return blockFields(wrapped[1], shape);

  const fields: Fields = {};
  for (const [name, field] of entries) {
    const key = matchKey(name, shape.keys);
    if (key) fields[key] = field ?? 'NONE';
  }
  // A sample of the project's own data, such as {"id": 1, "completed": true}, is not a result block.
  const required = fields[shape.keys[0]];
  if (required === undefined || typeof required === 'boolean') return null;
  return Object.keys(fields).length * 2 >= entries.length ? fields : null;
}

/** The last block that is written as a title line and `KEY: value` lines. */
function lastTextBlock(lines: string[], shape: BlockShape): Found | null {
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
