import { collecting } from '../../system/errors.ts';
import { decode, readPlanBytes } from '../document.ts';
import { proseLines } from '../lines.ts';

const SPRINT_HEADING = /^\W*#{1,4}\s+\W*sprint\s+\d+\./i;

/** Sprints in code fences and comments do not count. Read errors are ignored here, and reported by the reader. */
export function hasSprints(path: string): boolean {
  const text = collecting([], () => decode(readPlanBytes(path), path).text) ?? '';
  return /sprint/i.test(text) && proseLines(text).some((line) => SPRINT_HEADING.test(line.text));
}
