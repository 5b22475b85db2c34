import type { CheckResult } from '../../model/records.ts';
import { type BaseTests, coversTest, newFailures, type TestResult, testId } from '../../model/tests.ts';
import { clipped } from '../../system/mask.ts';
import { readResults } from './stored.ts';

/** Which failed tests are charged to nobody. */
export interface KnownFailures {
  /** Those that failed there. */
  baseTests?: BaseTests;
  /** Those that test-first tasks left red. */
  redTests?: string[];
  /** Set for a test-first task: whether it added this test. */
  mayFail?(test: TestResult): boolean;
}

const DESCRIBED = 10;
const MESSAGE_LENGTH = 800;

/**
 * Marks the failed tests that failed before the work too, or that a test-first task added. If they are the whole failure,
 * the check passes. If other tests failed besides, its excerpt shows only those.
 */
export function withKnownFailures(ran: CheckResult, context: KnownFailures): CheckResult {
  const { baseTests: base = {}, redTests = [] } = context;
  const result = withTestFirst(ran, context);
  if (result.ok) return result;
  // A unit's own command may never have run before, and yet run the same tests as the project's.
  const before = base[result.command];
  const failedBefore = new Set((before ? [before] : Object.values(base)).flatMap((run) => stillFailing(run, base)));
  const isKnown = (id: string): boolean =>
    failedBefore.has(id) || result.tests?.addedRed?.includes(id) || redTests.some((red) => coversTest(red, id));
  const known = result.tests?.failed.filter(isKnown) ?? [];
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

/** Notes the red tests that a test-first task adds, and those of earlier ones that are mended. */
function withTestFirst(result: CheckResult, { redTests = [], mayFail }: KnownFailures): CheckResult {
  const { tests } = result;
  if (!tests || (redTests.length === 0 && !mayFail)) return result;
  const ran = [...readResults(tests).values()].filter(({ status }) => status !== 'skipped');
  const addedRed = ran.filter((test) => test.status === 'failed' && mayFail?.(test)).map(testId);
  const mended = redTests.filter(
    (id) => !tests.failed.includes(id) && ran.some((test) => coversTest(id, testId(test))),
  );
  return { ...result, tests: { ...tests, addedRed, mended } };
}

/** The failed tests of a run, less those that another command has since seen pass on a later tree. */
function stillFailing({ failed, tree, at }: BaseTests[string], base: BaseTests): string[] {
  if (failed.length === 0) return [];
  const later = Object.values(base)
    .filter((run) => run.at > at && run.tree !== tree)
    .map(readResults);
  return failed.filter((id) => !later.some((results) => results.get(id)?.status === 'passed'));
}
