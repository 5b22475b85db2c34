/** The name of the one failed test that stands for a file or a package that did not load. */
export const DID_NOT_LOAD = '(did not load)';
const OUTSIDE_TESTS = /\((did not load|hooks)\)( \(\d+\))?$/;

/** Whether a result stands for a failure outside any test: in loading a file, or in a suite's hooks. It is gone once mended. */
export function isOutsideTests({ name }: Pick<TestResult, 'name'>): boolean {
  return OUTSIDE_TESTS.test(name);
}

/** What a test runner said of one test. */
export interface TestResult {
  /** Its suites and its title, joined by ` > `. With `file`, it tells the test from every other of its check. */
  name: string;
  /** Its file, or its package's folder, relative to the repository root. Absent if the runner does not say. */
  file?: string;
  status: 'passed' | 'failed' | 'skipped';
  /** Why it failed. */
  message?: string;
}

/** The tests that one run of a check command reported. */
export interface TestRun {
  tests: TestResult[];
  /**
   * For a command that failed: why its failed tests may not be the whole failure, such as "`npm run lint` never ran".
   * The exit code then decides.
   */
  incomplete?: string;
  /** The command picks its tests afresh each time, as a cache or `--changed` does, so a missing one means nothing. */
  selective?: boolean;
}

/** What the journal holds of a test run. Tests are named by `testId`. */
export interface TestSummary extends Omit<TestRun, 'tests'> {
  /** The file that holds every result. */
  file: string;
  passed: number;
  skipped: number;
  failed: string[];
  /** The failed tests that the test-first task under check added. */
  addedRed?: string[];
  /** The red tests of earlier test-first tasks that passed, and their files that now load. */
  mended?: string[];
}

/** How a test is named to people and agents, and recognised in another run of the same command. */
export function testId({ file, name }: Pick<TestResult, 'file' | 'name'>): string {
  return file ? `${file} > ${name}` : name;
}

/** For each check command, its tests as they last ran before some work began: on which tree, and when. */
export type BaseTests = Record<string, TestSummary & { tree?: string; at: number }>;

/** The failed tests of a check, less those that had failed before the work began. */
export function newFailures({ tests, known }: { tests?: TestSummary; known?: string[] }): string[] {
  const old = new Set(known);
  return tests?.failed.filter((id) => !old.has(id)) ?? [];
}

/** The first few ids, and how many more there are. */
export function testList(ids: string[], most = 4): string {
  const more = ids.length > most ? `; and ${ids.length - most} more` : '';
  return ids.slice(0, most).join('; ') + more;
}

/** Whether `id` is this test, or stands for its file that did not load or its suite whose hooks failed. */
export function coversTest(id: string, test: string): boolean {
  const place = id.replace(OUTSIDE_TESTS, '');
  return id === test || (place !== id && place !== '' && test.startsWith(place));
}
