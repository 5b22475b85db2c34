import { type Finding, type GateStatus, isFailure, type Verdict } from '../model/records.ts';
import { digest } from '../system/hash.ts';
import { oneLine, unique } from '../system/text.ts';

/** `key` tells it from other findings of its kind in its file, and must not depend on line numbers. */
export function finding(key: string, fields: Omit<Finding, 'id'>): Finding {
  const id = `${fields.check}-${digest(fields.kind, fields.file ?? '', key).slice(0, 8)}`;
  return { id, ...fields, message: oneLine(fields.message, 600) };
}

/** If a kind has more than `most` findings, merges those in each top-level folder, to keep prompts and output short. */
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

/** Notes that are not the implementer's to fix, which `--strict` therefore does not make blocking. */
const NEVER_STRICT = new Set([
  'no-checks',
  'shared-file',
  'unreadable',
  'main-changed',
  'submodule-moved',
  'dependency-edited-earlier',
]);

/** Excuses the findings that the user waived. With `strict`, notes become blocking. */
export function applyWaivers(findings: Finding[], waived: string[], strict = false): Finding[] {
  return findings.map((item) => ({
    ...item,
    blocking: item.blocking || (strict && !NEVER_STRICT.has(item.kind)),
    ...(!item.excused && waived.includes(item.id) ? { excused: { by: 'waived', reason: '' } } : {}),
  }));
}

/** A failure that sends the work back at once, with no proof and no review. */
export function stopsReview(item: Finding): boolean {
  return isFailure(item) && ['command', 'secret', 'leak'].includes(item.check);
}

export function statusOf(findings: Finding[], verdicts: Verdict[]): GateStatus {
  if (findings.some(isFailure)) return 'FAIL';
  const open = findings.some((item) => !item.excused) || verdicts.some((item) => item.verdict === 'UNVERIFIED');
  return open ? 'PARTIAL' : 'PASS';
}
