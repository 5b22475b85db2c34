import type { Entry } from '../model/events.ts';
import type { CheckResult } from '../model/records.ts';
import type { BaseTests } from '../model/tests.ts';
import type { JobState } from './job-state.ts';

/**
 * The checkout's tests after this entry. They are those of the baseline, and then those of each job that passes, so a
 * test that failed at the baseline is excused only until it has once passed. `job` is the entry's, if it was open.
 */
export function nextBaseTests(tests: BaseTests, entry: Entry, job: JobState | undefined): BaseTests {
  if (entry.type === 'baseline.finished') return testsOf(entry.checks, entry.ts, entry.tree);
  if (entry.type !== 'wave.closed' || entry.outcome !== 'passed' || !job) return tests;
  // Jobs that land together share one check of the merged tree, which is later than their own.
  const later = Object.entries(job.passedTests).filter(([command, { at }]) => at >= (tests[command]?.at ?? 0));
  return { ...tests, ...Object.fromEntries(later.map(([command, run]) => [command, { ...run, tree: entry.tree }])) };
}

export function testsOf(checks: CheckResult[], ts: string, tree?: string): BaseTests {
  return Object.fromEntries(
    checks.flatMap(({ command, tests }) => (tests ? [[command, { ...tests, tree, at: Date.parse(ts) }]] : [])),
  );
}
