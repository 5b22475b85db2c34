import { posix } from 'node:path';
import type { Flag, Surroundings } from '../flag.ts';
import type { Side } from './model.ts';

/** Test helpers, and tests that are named by the project's own convention. */
export const TEST_PLACE = /(^|[/_.-])(tests?|specs?|testing|e2e|conftest|test-?(utils?|helpers?))([/_.-])/i;
const SHELF =
  /(^|\/)([._]*(disabled?|skip(ped)?|ignored?|archived?|attic|quarantined?|old|bak|backup|broken|fixtures?|testdata)_*|\.[^/]+)\//i;
const MAX_READ = 30;

/** Whether tests that moved to another file are no longer collected by the runner, and how certain that is. */
export async function movedOutOfSight(old: Side, now: Side, around: Surroundings): Promise<Flag['level'] | undefined> {
  const { language } = now;
  if (language.isCollected(now.path) || language.runsInline?.(now.path))
    return SHELF.test(now.path) && !SHELF.test(old.path) ? 'suspect' : undefined;
  // Only a custom pattern can have collected the old file, so the new path must resemble the old one.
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

/** The parts of a file's name that a runner's pattern might match: `.e2e` in `a.e2e.ts`, or a leading `_`. */
function looksOf(path: string): string {
  const name = posix.basename(path);
  return `${/^[._]/.test(name)} ${name.split('.').slice(1, -1).join('.')}`;
}
