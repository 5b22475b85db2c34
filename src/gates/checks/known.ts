import type { CheckResult } from '../../model/records.ts';
import { type BaseTests, newFailures } from '../../model/tests.ts';
import { clipped } from '../../system/mask.ts';
import { readResults } from './stored.ts';

const DESCRIBED = 10;
const MESSAGE_LENGTH = 800;

/**
 * Marks the failed tests that failed before the work too. If they are the whole failure, the check passes. If other tests
 * failed besides, its excerpt shows only those.
 */
export function withKnownFailures(result: CheckResult, base: BaseTests = {}): CheckResult {
  if (result.ok) return result;
  // A unit's own command may never have run before, and yet run the same tests as the project's.
  const before = base[result.command];
  const failedBefore = new Set((before ? [before] : Object.values(base)).flatMap((run) => stillFailing(run, base)));
  const known = result.tests?.failed.filter((id) => failedBefore.has(id)) ?? [];
  if (known.length === 0) return result;
  const marked = { ...result, known };
  if (result.tests?.incomplete) return marked;
  const fresh = newFailures(marked);
  if (fresh.length === 0) return { ...marked, ok: true, excerpt: `${result.tests?.passed} passed` };
  const results = readResults(result.tests);
  const described = fresh
    .slice(0, DESCRIBED)
    .map((id) => `FAILED ${id}\n${clipped(results.get(id)?.message ?? '', MESSAGE_LENGTH)}`.trim());
  const named = fresh.slice(DESCRIBED, 10 * DESCRIBED).map((id) => `FAILED ${id}`);
  return { ...marked, excerpt: [...described, named.join('\n')].join('\n\n').trim() };
}

/** The failed tests of a run, less those that another command has since seen pass on a later tree. */
function stillFailing({ failed, tree, at }: BaseTests[string], base: BaseTests): string[] {
  if (failed.length === 0) return [];
  const later = Object.values(base)
    .filter((run) => run.at > at && run.tree !== tree)
    .map(readResults);
  return failed.filter((id) => !later.some((results) => results.get(id)?.status === 'passed'));
}
