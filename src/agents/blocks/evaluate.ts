import * as z from 'zod';
import type { ItemVerdict, KeptEnvironment } from '../../model/feature.ts';
import { isRecord } from '../../system/json.ts';
import { commandLines } from '../../system/shell-lines.ts';
import { oneLine, unique } from '../../system/text.ts';
import { type Parsed, parseBlock } from './block.ts';
import { FENCE, isPlaceholder } from './decoration.ts';
import { asText, freeText, itemList } from './fields.ts';
import { readItemRow, unreadableRow } from './item-row.ts';
import type { BlockShape } from './shape.ts';

export interface EvalAnswer {
  /** As answered: an item may be missing, unknown, repeated or without evidence. */
  items: ItemVerdict[];
  abort: string | null;
}

const EVAL: BlockShape = { title: 'EVAL RESULT', keys: ['ITEMS', 'ABORT', 'NOTES'] };
const ABORT_ALONE: BlockShape = { title: 'EVAL RESULT', keys: ['ABORT', 'ITEMS', 'NOTES'] };
const ENV: BlockShape = { title: 'ENV RESULT', keys: ['URLS', 'STOP', 'NOTES'] };

const ALL_WELL =
  'n/a|false|(?:no|none|nothing)(?: aborts?)?(?: (?:was )?(?:needed|required|necessary|occurred|to report))?|' +
  "not (?:needed|required|necessary|applicable|aborted)|did(?: not|n['’]t) abort";
// "NONE (all ran)" means that nothing was aborted, while "None of the services start" is a reason to abort.
const NO_ABORT = new RegExp(`^[\\s*_\`"[(]*(?:${ALL_WELL})[*_\`"\\])]*[ \\t]*(?:$|\\n|[.,;(–—]|-\\s)`, 'i');

const evalSchema = z
  .object({
    ITEMS: z.preprocess(jsonRows, itemList).optional(),
    ABORT: freeText,
  })
  .transform(({ ITEMS: rows = [], ABORT: reason }, context): EvalAnswer => {
    const read = rows.map(readItemRow);
    const abort = !reason || NO_ABORT.test(reason) || isPlaceholder(reason) ? null : reason;
    if (!read.some(Boolean) && abort === null) {
      const example = rows[0] ? `, as in "${oneLine(rows[0], 80)}"` : '';
      context.addIssue({ code: 'custom', message: `no row holds a verdict${example}, and ABORT gives no reason` });
    }
    return { items: rows.flatMap((row, at) => read[at] ?? unreadableRow(row) ?? []), abort };
  });

const envSchema = z
  .object({ URLS: itemList, STOP: freeText, NOTES: freeText })
  .refine((block) => !isPlaceholder(block.STOP), { path: ['STOP'], message: 'expected a command, or NONE' })
  .transform((block): KeptEnvironment => {
    const urls = unique(block.URLS.flatMap(readUrls));
    return { urls, stop: shellLine(block.STOP), notes: block.NOTES };
  })
  .refine(({ urls, stop }) => urls.length === 0 || stop !== '', {
    path: ['STOP'],
    message: 'what is left running needs a command that stops it',
  });

export function parseEvalResult(text: string): Parsed<EvalAnswer> {
  const parsed = parseBlock(text, EVAL, evalSchema);
  if (parsed.ok) return parsed;
  const aborted = parseBlock(text, ABORT_ALONE, evalSchema);
  return aborted.ok && aborted.value.items.length === 0 ? aborted : parsed;
}

export function parseEnvResult(text: string): Parsed<KeptEnvironment> {
  return parseBlock(text, ENV, envSchema);
}

/** Items given as a JSON list, or as an object by id, as the lines that they stand for. */
function jsonRows(value: unknown): unknown {
  const rows = isRecord(value)
    ? Object.entries(value).map(([id, item]) => (isRecord(item) ? { id, ...item } : `${id} | ${asText(item)}`))
    : value;
  if (!Array.isArray(rows)) return rows;
  return rows.map((item) => {
    if (!isRecord(item)) return item;
    const row = Object.fromEntries(Object.entries(item).map(([key, cell]) => [key.toLowerCase(), asText(cell)]));
    return [row.id || row.item, row.status || row.verdict || row.result, row.evidence || row.reason].join(' | ');
  });
}

function readUrls(row: string): string[] {
  const urls = row.match(/\b[a-z][a-z\d+.-]*:\/\/(?:\[[\da-f:]+\])?[^\s`<>"'*()[\],]*|\b[\w.-]+:\d{2,5}\b/gi) ?? [];
  return urls.map((url) => url.replace(/[.;:]+$/, ''));
}

/** Quotes and brackets mean something to a shell, so only markdown's own marks are taken off. */
function shellLine(text: string): string {
  const lines = (text.split(/\n\s*\n/)[0] ?? '').split('\n').filter((line) => !FENCE.test(line));
  const script = lines.map((line) => line.trim().replace(/^(?:[-*] )?`([^`]+)`(?:\s+#.*)?$/, '$1')).join('\n');
  return commandLines(script).reduce((all, line) => (all ? `${all}${/[;&]$/.test(all) ? '' : ';'} ${line}` : line), '');
}
