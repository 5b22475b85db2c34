import { type Finding, type GateStatus, isFailure, type Verdict } from '../journal/records.ts';
import { digest } from '../system/hash.ts';
import { oneLine } from '../system/text.ts';

/** `key` tells it from other findings of its kind in its file, and must not depend on line numbers. */
export function finding(key: string, fields: Omit<Finding, 'id'>): Finding {
  const id = `${fields.check}-${digest(fields.kind, fields.file ?? '', key).slice(0, 8)}`;
  return { id, ...fields, message: oneLine(fields.message, 600) };
}

/** Notes that no retry of the implementer's could mend, which `--strict` therefore leaves as notes. */
const UNMENDABLE = new Set(['no-checks', 'skipped', 'unreadable']);

/** Applies `--strict` and the user's waivers. */
export function settle(findings: Finding[], options: { strict: boolean; waived: string[] }): Finding[] {
  return findings.map((item) => ({
    ...item,
    blocking: item.blocking || (options.strict && !UNMENDABLE.has(item.kind)),
    ...(!item.excused && options.waived.includes(item.id) ? { excused: { by: 'waived', reason: '' } } : {}),
  }));
}

export function statusOf(findings: Finding[], verdicts: Verdict[]): GateStatus {
  if (findings.some(isFailure)) return 'FAIL';
  const open = findings.some((item) => !item.excused) || verdicts.some((item) => item.verdict === 'UNVERIFIED');
  return open ? 'PARTIAL' : 'PASS';
}
