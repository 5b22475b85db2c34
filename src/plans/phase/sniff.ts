import { collecting } from '../../system/errors.ts';
import { decode, readPlanBytes } from '../document.ts';
import { proseLines } from '../lines.ts';

const SPRINT_HEADING = /^\W*#{1,4}\s+\W*sprint\s+\d+\./i;

/** A sprint in a code fence or a comment is an example. Why a file cannot be read is for its reader to say. */
export function hasSprints(path: string): boolean {
  const text = collecting([], () => decode(readPlanBytes(path), path).text) ?? '';
  return /sprint/i.test(text) && proseLines(text).some((line) => SPRINT_HEADING.test(line.text));
}
