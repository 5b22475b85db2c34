import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { TestRun } from '../../../model/tests.ts';
import { isRecord, parseJson } from '../../../system/json.ts';

/** The `runner` of the report that holds a check's JUnit XML files. */
export const JUNIT = 'JUnit XML';

/** One run of one test runner. A test's `file` may still be absolute, and its name may repeat. */
export interface Report extends TestRun {
  runner: string;
  /** Where the runner started. */
  cwd?: string;
  /** The file that was run as `node FILE`, for node:test without `--test`. */
  script?: string;
}

/** The reports that the hooks in runner-hooks/ left in `dir`, in the order that their runners started. */
export function readReports(dir: string): Report[] {
  return readdirSync(dir)
    .filter((name) => name.endsWith('.report'))
    .sort()
    .map((name) => {
      const report = parseJson(readFileSync(join(dir, name), 'utf8'));
      if (isRecord(report) && Array.isArray(report.tests)) return report as unknown as Report;
      return { runner: 'a runner', tests: [], incomplete: 'the results of a runner could not be read' };
    });
}

export function hasFailure({ tests }: TestRun): boolean {
  return tests.some(({ status }) => status === 'failed');
}
