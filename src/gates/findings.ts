import { type Finding, type GateStatus, isFailure, type Verdict } from '../model/records.ts';
import { digest } from '../system/hash.ts';
import { oneLine, unique } from '../system/text.ts';

/** `key` tells it from other findings of its kind in its file, and must not depend on line numbers. */
export function finding(key: string, fields: Omit<Finding, 'id'>): Finding {
  const id = `${fields.check}-${digest(fields.kind, fields.file ?? '', key).slice(0, 8)}`;
  return { id, ...fields, message: oneLine(fields.message, 600) };
}

/** Past `most` findings of one kind, those in one top-level folder become one, so that a prompt and a screen can hold them. */
export function inGroups(findings: Finding[], most: number): Finding[] {
  const groups = new Map<string, Finding[]>();
  const counts = new Map<string, number>();
  for (const { kind } of findings) counts.set(kind, (counts.get(kind) ?? 0) + 1);
  for (const item of findings) {
    const folder = item.file?.includes('/') ? item.file.split('/')[0] : '';
    const key = (counts.get(item.kind) ?? 0) > most ? `${item.kind} ${folder}` : item.id;
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return [...groups.values()].map(([first, ...rest]) => {
    const { id: _, ...fields } = first as Finding;
    if (rest.length === 0) return first as Finding;
    const files = [fields.file, ...rest.map((item) => item.file)].join('\n');
    const units = unique([fields, ...rest].flatMap((item) => item.units));
    return finding(files, {
      ...fields,
      units,
      message: `${fields.message} (and so with ${rest.length} more files)`,
      detail: files,
    });
  });
}

/** Notes that no retry of the implementer's could mend, which `--strict` therefore leaves as notes. */
const UNMENDABLE = new Set(['no-checks', 'shared-file', 'unreadable', 'main-changed', 'submodule-moved']);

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
