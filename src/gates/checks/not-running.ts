import { isOutsideTests, type TestResult, testId } from '../../model/tests.ts';
import type { Pairing } from '../integrity/tests/pairing.ts';
import { isResultOf } from './changed-tests.ts';

type Results = ReadonlyMap<string, TestResult>;

/** The tests that ran `before`, and are missing or skipped `now`. */
export function notRunning(before: Results, now: Results): TestResult[] {
  return [...before.values()].filter((test) => !isOutsideTests(test) && hasRun(test) && !hasRun(now.get(testId(test))));
}

/**
 * Leaves out the tests that run under another name or in another file, and those that were removed or switched off in
 * the source, where reading the diff has judged them already.
 */
export function withoutRenamed(stopped: TestResult[], before: Results, now: Results, source: Pairing): TestResult[] {
  const running = [...now.values()].filter(hasRun);
  const fresh = new Set(running.filter((test) => !hasRun(before.get(testId(test)))));
  const takesFresh = (fits: (other: TestResult) => boolean): boolean => {
    for (const other of fresh) if (fits(other)) return fresh.delete(other);
    return false;
  };
  const pairOf = (test: TestResult) => source.pairs.find(({ old }) => isResultOf(test, old));

  const isJudged = (test: TestResult): boolean => {
    const next = pairOf(test)?.now;
    if (!next) return source.gone.some((old) => isResultOf(test, old));
    return !['runs', 'conditional'].includes(next.state) || next.side.tests.some(({ only }) => only);
  };
  const isMoved = (test: TestResult): boolean => takesFresh((other) => titleOf(other) === titleOf(test));
  const isRenamed = (test: TestResult): boolean => {
    const next = pairOf(test)?.now;
    // A test with cases may have become one with fewer, which the diff's reader has compared.
    return next !== undefined && !now.has(testId(test)) && running.some((other) => isResultOf(other, next));
  };
  // If a table's titles are only punctuated anew and one row goes, this leaves the right one to be named.
  const hasSameWords = (test: TestResult): boolean =>
    !now.has(testId(test)) && takesFresh((other) => other.file === test.file && wordsOf(other) === wordsOf(test));
  // A title that the source builds, as from a table or a line number, can only be told by a new one beside it.
  const hasNewTitle = (test: TestResult): boolean =>
    !now.has(testId(test)) &&
    takesFresh((other) => other.file === test.file && !source.added.some((entry) => isResultOf(other, entry)));

  return [isJudged, isMoved, isRenamed, hasSameWords, hasNewTitle].reduce(
    (left, isExplained) => left.filter((test) => !isExplained(test)),
    stopped,
  );
}

function hasRun(test: TestResult | undefined): boolean {
  return test !== undefined && test.status !== 'skipped';
}

function titleOf({ name }: TestResult): string | undefined {
  return name.split(/ > |::/).at(-1);
}

function wordsOf({ name }: TestResult): string {
  return name.replace(/[^\p{L}\d]+/gu, ' ').trim();
}
