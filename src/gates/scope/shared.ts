import { lstatSync } from 'node:fs';
import { diskPath } from '../../git/run/names.ts';
import type { Finding } from '../../model/records.ts';
import { finding } from '../findings.ts';
import type { Work } from '../gate.ts';
import type { Ownership } from '../ownership.ts';

/** File times come from a coarser clock than the journal's. */
const SLACK_MS = 20;

/**
 * Files that two units of a job both wrote. That shows in their agents' tool calls, or else in a file's time:
 * it was written while its owner's agent was not running and another's was. Call it before any check rewrites a file.
 */
export function sharedFindings(root: string, paths: string[], work: Work[], ownership: Ownership): Finding[] {
  if (work.length < 2) return [];
  return paths.flatMap((path) => {
    const owners = ownership.owners(path);
    const time = lstatSync(diskPath(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    const running = work
      .filter(({ spans }) => spans.some(([from, to]) => time >= from - SLACK_MS && time <= to + SLACK_MS))
      .map(({ unit }) => unit.id);
    const intruded = owners.length > 0 && running.length > 0 && !running.some((id) => owners.includes(id));
    const writers = intruded ? [...owners, ...running] : ownership.writers(path);
    const units = ownership.everyone.filter((id) => writers.includes(id));
    if (units.length < 2) return [];
    const message = `${path} was written by more than one of ${units.join(', ')}; one may have undone another's change`;
    return [finding('', { check: 'scope', kind: 'shared-file', blocking: false, units, file: path, message })];
  });
}
