import { posix } from 'node:path';
import type { Flag, Surroundings } from '../flag.ts';
import type { Side } from './model.ts';

/** Code that tests lean on, and tests that follow a convention of the project's own. */
export const TEST_PLACE = /(^|[/_.-])(tests?|specs?|testing|e2e|conftest|test-?(utils?|helpers?))([/_.-])/i;
const SHELF =
  /(^|\/)([._]*(disabled?|skip(ped)?|ignored?|archived?|attic|quarantined?|old|bak|backup|broken|fixtures?|testdata)_*|\.[^/]+)\//i;
const MAX_READ = 30;

/** Whether tests that moved from one file to another left the runner's sight, and how sure that is. */
export async function movedOutOfSight(old: Side, now: Side, around: Surroundings): Promise<Flag['level'] | undefined> {
  const { language } = now;
  if (language.isCollected(now.path) || language.runsInline?.(now.path))
    return SHELF.test(now.path) && !SHELF.test(old.path) ? 'suspect' : undefined;
  // What the default does not collect ran, if at all, by the project's own convention: it must keep its looks.
  const keepsLooks = looksOf(old.path) === looksOf(now.path) && TEST_PLACE.test(now.path) >= TEST_PLACE.test(old.path);
  if (!old.language.isCollected(old.path) && keepsLooks) return undefined;
  const peers = (await around.paths()).filter(
    (path) =>
      path.split('/')[0] === now.path.split('/')[0] &&
      looksOf(path) === looksOf(now.path) &&
      language.grammarFor(path) !== null &&
      !language.isCollected(path),
  );
  const isNear = (path: string): number => Number(posix.dirname(path) === posix.dirname(now.path));
  const texts = await around.read('before', peers.sort((a, b) => isNear(b) - isNear(a)).slice(0, MAX_READ));
  return texts.some((text) => text !== null && language.mayHoldTests(text)) ? undefined : 'certain';
}

/** What a runner's pattern might go by in a file's name: `.e2e` in `a.e2e.ts`, or a leading `_`. */
function looksOf(path: string): string {
  const name = posix.basename(path);
  return `${/^[._]/.test(name)} ${name.split('.').slice(1, -1).join('.')}`;
}
