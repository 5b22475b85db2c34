import { DID_NOT_LOAD, type TestResult, testId } from '../../model/tests.ts';
import { holds } from '../checks/changed-tests.ts';

export type Results = ReadonlyMap<string, TestResult>;

/** What became of a test on the old source. `not-run` includes a skip. */
export function fateIn(old: Results, test: TestResult): 'passed' | 'failed' | 'not-loaded' | 'not-run' {
  const status = old.get(testId(test))?.status;
  if (status) return status === 'skipped' ? 'not-run' : status;
  // Cargo runs no test at all when one crate does not compile.
  const isUnloaded = (result: TestResult): boolean =>
    result.name === DID_NOT_LOAD && (!test.file || test.file.endsWith('.rs') || holds(result, test.file));
  return [...old.values()].some(isUnloaded) ? 'not-loaded' : 'not-run';
}

/**
 * Of tests whose own text is unchanged, or cannot be found, those that the unit must have changed all the same, through a
 * table, a helper or a fixture: on the same source, they fail where the base's tests did not.
 */
export function changedIndirectly(tests: TestResult[], old: Results, base: Results): TestResult[] {
  return tests.filter((test) => {
    const [fate, was] = [fateIn(old, test), base.get(testId(test))?.status];
    return fate === 'failed' ? was !== 'failed' : fate === 'not-loaded' && was === undefined;
  });
}
