import * as z from 'zod';
import type { ItemStatus, ItemVerdict, KeptEnvironment } from '../../journal/feature.ts';
import { isRecord } from '../../system/json.ts';
import { oneLine, unique } from '../../system/text.ts';
import { type BlockShape, type Parsed, parseBlock } from './block.ts';
import { FENCE, isNone, unwrap } from './decoration.ts';
import { asText, cells, freeText, itemList } from './fields.ts';

export interface EvalAnswer {
  /** As answered: an item may be missing, unknown, repeated or without evidence. */
  items: ItemVerdict[];
  abort: string | null;
}

const EVAL: BlockShape = { title: 'EVAL RESULT', keys: ['ITEMS', 'ABORT', 'NOTES'] };
const ABORT_ALONE: BlockShape = { title: 'EVAL RESULT', keys: ['ABORT', 'ITEMS', 'NOTES'] };
const ENV: BlockShape = { title: 'ENV RESULT', keys: ['URLS', 'STOP', 'NOTES'] };

const STATUS = /^[^a-z<]*(pass|fail|block|manual|skip)(?:ed|ped)?[^a-z]*$/i;
const STATUSES: Record<string, ItemStatus> = {
  pass: 'PASS',
  fail: 'FAIL',
  block: 'BLOCKED',
  manual: 'MANUAL',
  skip: 'SKIPPED',
};
const PLACEHOLDER = /^<[^<>\n]*>\s*$/m;
// "NONE (all ran)" is no abort, and "None of the services start" is one.
const NO_ABORT = /^[\s*_`"[]*(?:none|n\/a|no|false)[*_`"\]]*[ \t]*(?:$|\n|[.,;(–—]|-\s)/i;

const evalSchema = z
  .object({
    ITEMS: z.preprocess(jsonRows, itemList).optional(),
    ABORT: freeText,
  })
  .transform(({ ITEMS: rows = [], ABORT: reason }, context): EvalAnswer => {
    // A row that cannot be read is a missing item, which counts as blocked.
    const items = rows.flatMap((row) => readItem(row) ?? []);
    const abort = !reason || NO_ABORT.test(reason) || isPlaceholder(reason) ? null : reason;
    if (items.length === 0 && abort === null) {
      const example = rows[0] ? `, as in "${oneLine(rows[0], 80)}"` : '';
      context.addIssue({ code: 'custom', message: `no row holds a verdict${example}, and ABORT gives no reason` });
    }
    return { items, abort };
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

function isPlaceholder(text: string): boolean {
  return PLACEHOLDER.exec(text)?.index === 0;
}

function readItem(row: string): ItemVerdict | null {
  const parts = cells(row);
  // A title may stand between the id and the verdict, and the evidence may hold bars of its own.
  const at = parts.findIndex((cell, index) => index > 0 && STATUS.test(cell));
  const id = /^[\s*_`["']*([\p{L}\p{N}](?:[\p{L}\p{N}_.-]*[\p{L}\p{N}])?)/u.exec(parts[0] ?? '')?.[1];
  const status = STATUSES[STATUS.exec(parts[at] ?? '')?.[1]?.toLowerCase() ?? ''];
  if (!id || !status) return null;
  const evidence = unwrap(parts.slice(at + 1).join('|'));
  return { id, status, evidence: isNone(evidence) || isPlaceholder(evidence) ? '' : evidence };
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
  return lines
    .join('\n')
    .replace(/\s*\\\n\s*/g, ' ')
    .split('\n')
    .map((line) => line.trim().replace(/^(?:[-*] )?`([^`]+)`$/, '$1'))
    .filter(Boolean)
    .reduce((all, line) => (all ? `${all}${/[;&|]$/.test(all) ? '' : ';'} ${line}` : line), '');
}
