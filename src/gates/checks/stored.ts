import { writeFileSync } from 'node:fs';
import { readStored } from '../../journal/store/store.ts';
import { type TestResult, type TestRun, type TestSummary, testId } from '../../model/tests.ts';
import { mask } from '../../system/mask.ts';

// A suite may have many thousands of tests, so their results are kept beside the check's log and not in the journal.

const VERSION = 1;

interface StoredResults {
  version: typeof VERSION;
  tests: TestResult[];
}

export function storeResults(file: string, { tests: raw, ...facts }: TestRun): TestSummary {
  const tests = raw.map((test) => ({ ...test, name: mask(test.name), message: test.message && mask(test.message) }));
  writeFileSync(file, JSON.stringify({ version: VERSION, tests } satisfies StoredResults), { mode: 0o600 });
  const withStatus = (wanted: TestResult['status']): TestResult[] => tests.filter(({ status }) => status === wanted);
  return {
    ...facts,
    file,
    passed: withStatus('passed').length,
    skipped: withStatus('skipped').length,
    failed: withStatus('failed').map(testId),
  };
}

/** Each result by its id. Empty if there were none, or if their run has been pruned. */
export function readResults(summary: TestSummary | undefined): Map<string, TestResult> {
  const fits = ({ version, tests }: StoredResults): boolean => version === VERSION && Array.isArray(tests);
  const stored = summary && readStored(summary.file, fits, 'This file of test results', 'Delete it, and run again.');
  return new Map(stored?.tests.map((test) => [testId(test), test]));
}
