import * as z from 'zod';
import type { ItemStatus, ItemVerdict, KeptEnvironment } from '../../model/feature.ts';
import { isRecord } from '../../system/json.ts';
import { commandLines } from '../../system/shell-lines.ts';
import { oneLine, unique } from '../../system/text.ts';
import { type Parsed, parseBlock } from './block.ts';
import { FENCE, isNone, isPlaceholder, unwrap } from './decoration.ts';
import { asText, type BlockShape, cells, freeText, itemList } from './fields.ts';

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

const STATUSES: Record<string, ItemStatus> = {
  pass: 'PASS',
  fail: 'FAIL',
  block: 'BLOCKED',
  manual: 'MANUAL',
  skip: 'SKIPPED',
};
const VERDICT = /^([^\p{L}<]*)(pass|fail|block|manual|skip)(?:ed|ped)?(?!\p{L})(.*)$/iu;
const DECORATION = /^(?:[\s*_`"'[\]().!✅✔✓☑🟢]|\ufe0f)*$/u;
const SHOUTED = /\b(?:PASS|FAIL|BLOCK|MANUAL|SKIP|PARTIAL|UNVERIFIED|INCONCLUSIVE|ERROR)(?:ED|PED)?\b/;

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

/** Null for a row with no id or no verdict. A PASS with a remark or a doubt does not count as a verdict. */
function readItemRow(row: string): ItemVerdict | null {
  const parts = cells(row);
  // A title may stand between the id and the verdict, and the evidence may hold bars of its own.
  let at = parts.findIndex((cell, index) => index > 0 && isMeantAsVerdict(cell));
  // The title "Skip (link)" must not hide the FAIL after it.
  if (at > 0 && /^\W*(?:fail|block)(?:ed)?\W*$/i.test(parts[at + 1] ?? '')) at++;
  const [, before = '', word = '', after = ''] = VERDICT.exec(parts[at] ?? '') ?? [];
  const [id, status] = [idOf(row), STATUSES[word.toLowerCase()]];
  if (!id || !status || (status === 'PASS' && !DECORATION.test(before + after))) return null;
  const said = unwrap(parts.slice(at + 1).join('|'));
  const remark = /[\p{L}\d]/u.test(after) ? after.replace(/^[\s*_`:,;–—-]+|[\s*_`]+$/g, '') : '';
  return { id, status, evidence: `${remark} ${isNone(said) || isPlaceholder(said) ? '' : said}`.trim() };
}

/** An unreadable row blocks the item that it names, whatever other rows say. A table's header names no item. */
function unreadableRow(row: string): ItemVerdict | null {
  const id = idOf(row);
  if (!id || !/[\d_-]/.test(id)) return null;
  return { id, status: 'BLOCKED', evidence: `the evaluator's row holds no clear verdict: ${oneLine(row, 300)}` };
}

function idOf(row: string): string | undefined {
  return /^[\s*_`["']*([\p{L}\p{N}](?:[\p{L}\p{N}_.-]*[\p{L}\p{N}])?)/u.exec(cells(row)[0] ?? '')?.[1];
}

/** "Failed uploads are listed" is a title. "Failed (twice)" and "FAIL on a retry" are not. */
function isMeantAsVerdict(cell: string): boolean {
  const after = VERDICT.exec(cell)?.[3];
  return SHOUTED.test(cell) || (after !== undefined && /^\P{L}*$|^[\s*_`]*(?:[([?:,;–—]|-\s)/u.test(after));
}
