import type { Change } from '../../git/snapshots/work-tree.ts';
import type { CheckResult, GateResult } from '../../model/records.ts';
import { DID_NOT_LOAD, isOutsideTests, newFailures, type TestResult, testId } from '../../model/tests.ts';
import type { Unit } from '../../model/unit.ts';
import type { GateInput } from '../gate.ts';
import { changedTests, holds, isResultOf } from './changed-tests.ts';
import type { CheckContext } from './run.ts';
import { readResults } from './stored.ts';

export function testFirstUnit({ work }: GateInput): Unit | undefined {
  return work.find(({ unit }) => unit.testFirst)?.unit;
}

/** For a test-first task: tells whether a test is one that these changes add, and so may fail. */
export async function addedTestFilter(input: GateInput, changes: Change[]): Promise<CheckContext['mayFail']> {
  const { repo } = input.tree;
  if (!repo || !testFirstUnit(input)) return undefined;
  const { added } = await changedTests(repo, changes);
  const before = Object.values(input.checks.context.baseTests ?? {}).flatMap((run) => [...readResults(run).values()]);
  const old = new Set(before.map(testId));
  return (test: TestResult) => {
    if (old.has(testId(test))) return false;
    if (added.some((entry) => isResultOf(test, entry))) return true;
    const touched = changes.filter(({ path }) => test.file !== undefined && holds(test, path));
    const isNewFile = touched.some(({ status }) => status === 'added');
    // A file that no longer loads takes its older tests with it.
    if (isOutsideTests(test)) return isNewFile && !before.some(({ file }) => file === test.file);
    // A title that the source builds cannot be found in it.
    return touched.some(({ path }) => path === test.file) && (isNewFile || old.size > 0);
  };
}

/** The red tests that a test-first task leaves for later tasks. */
export function redTestsOf(input: GateInput, checks: CheckResult[]): GateResult['redTests'] {
  const unit = testFirstUnit(input);
  const ids = checks.flatMap(({ tests }) => tests?.addedRed ?? []);
  return unit && ids.length > 0 ? { unit: unit.id, phase: unit.phase, ids } : undefined;
}

/** Why a failed check does not pass as a test-first task's own failure. Empty if its failed tests say enough. */
export function whyNotExcused(input: GateInput, result: CheckResult): string {
  const { tests } = result;
  if (!testFirstUnit(input)) return '';
  if (newFailures(result).some((id) => id.includes(DID_NOT_LOAD)))
    return '; the tests that were there must still run, so put a test that imports code not yet written in a new file, or import it inside the test';
  if (tests?.failed.length && !tests.incomplete) return '';
  const why = tests?.incomplete ?? 'this command names no failed test';
  return `; a test-first task passes only if its own tests are shown to be the whole failure, but ${why}`;
}
