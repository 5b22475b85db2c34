import type { ItemStatus, ItemVerdict } from '../../model/feature.ts';
import { oneLine } from '../../system/text.ts';
import { isNone, isPlaceholder, unwrap } from './decoration.ts';
import { cells } from './fields.ts';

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

/** Null for a row with no id or no verdict. A PASS with a remark or a doubt does not count as a verdict. */
export function readItemRow(row: string): ItemVerdict | null {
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
export function unreadableRow(row: string): ItemVerdict | null {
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
