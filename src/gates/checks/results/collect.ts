import { readFileSync, realpathSync, rmSync, statSync } from 'node:fs';
import { isAbsolute, join, resolve } from 'node:path';
import { type TestResult, type TestRun, testId } from '../../../model/tests.ts';
import { errorMessage, orElse } from '../../../system/errors.ts';
import { readIfExists, relativePath } from '../../../system/files.ts';
import type { Env } from '../../../system/process/spec.ts';
import { plain } from '../../../system/text.ts';
import { installHooks } from './hooks.ts';
import { type Report, readReports } from './report.ts';

interface Where {
  root: string;
  cwd: string;
  env: Env;
  /** A folder that does not exist yet. `read` removes it. */
  dir: string;
  /** A glob of JUnit XML files, relative to `cwd`. */
  junit?: string;
}

interface Ended {
  /** The path of the file that holds the check's output. */
  log: string;
  /** Null after a timeout or a signal. */
  exitCode: number | null;
}

export interface Collector {
  /** Added to the check's environment. */
  env: Env;
  /** Null if no runner reported a test. */
  read(ended: Ended): Promise<TestRun | null>;
}

/** Caches and change filters that a runner cannot know of. */
const SELECTIVE = /\b(turbo|nx|wireit|lerna|lint-staged|gradlew?|git diff)\b|--since\b|--filter\W+\S*\[/;
const MAX_LOG_BYTES = 32 * 1024 * 1024;
const MAX_MESSAGE = 4000;

/** Prepares to read the result of each test that `command` runs. The command itself stays as it is. */
export async function collectResults(command: string, where: Where): Promise<Collector> {
  const { root, cwd } = where;
  const dir = resolve(where.dir);
  const scripts = [
    command,
    ...scriptFiles(command).map((name) => orElse(() => readIfExists(join(cwd, name)), null)),
  ].join('\n');
  const readJunit = where.junit ? (await import('./junit.ts')).watchJunit(where.junit, cwd) : undefined;
  rmSync(dir, { recursive: true, force: true });
  return { env: installHooks(dir, where.env, scripts, cwd), read };

  async function read({ log, exitCode }: Ended): Promise<TestRun | null> {
    const run: TestRun = { tests: [] };
    try {
      const reports = readReports(dir);
      if (/\bcargo\W? (\+\S+ )?test\b/i.test(scripts) && statSync(log).size < MAX_LOG_BYTES)
        reports.push(...(await import('./cargo.ts')).readCargo(readFileSync(log, 'utf8'), cwd));
      const junit = readJunit?.(reports.flatMap(({ tests }) => tests));
      if (junit) reports.push(junit);
      run.tests = normalise(reports, root);
      if (run.tests.length === 0) return null;

      // Parsing the scripts takes a moment, which most checks that pass can do without.
      const mustParse = exitCode !== 0 || SELECTIVE.test(scripts);
      const steps = mustParse ? await (await import('./steps.ts')).stepsOf(command, realpathSync(cwd)) : [];
      const picks = steps.some(({ calls }) => calls.some(({ words }) => SELECTIVE.test(words.join(' '))));
      if (picks || reports.some(({ selective }) => selective)) run.selective = true;
      if (exitCode === null) run.incomplete = 'the command timed out or was killed';
      else if (exitCode !== 0) run.incomplete = (await import('./incomplete.ts')).whyIncomplete(steps, reports);
    } catch (error) {
      if (exitCode !== 0) run.incomplete = `the results could not all be read (${errorMessage(error)})`;
    } finally {
      rmSync(dir, { recursive: true, force: true });
    }
    return run.tests.length > 0 ? run : null;
  }
}

/** The files in which the scripts that a command calls are likely to stand. */
function scriptFiles(command: string): string[] {
  const shellScripts = command.match(/[\w./-]+\.sh\b/g) ?? [];
  const callsScripts = shellScripts.length > 0 || /\b(npm|pnpm|yarn|bun|node --run|run-s|make|just)\b/.test(command);
  return callsScripts ? ['package.json', 'Makefile', 'justfile', ...shellScripts] : [];
}

/** Makes each test's id the same in every workspace, and unlike any other in this run. */
function normalise(reports: Report[], root: string): TestResult[] {
  const real = realpathSync(root);
  const clean = (text: string): string => plain(text).replaceAll(`${real}/`, '').replaceAll(`${root}/`, '');
  const ids = new Set<string>();
  const repeats = new Map<string, number>();
  return reports
    .flatMap(({ tests }) => tests)
    .map(({ name, file, status, message }) => {
      const title = clean(name).replaceAll(real, '.').replaceAll('\n', ' ');
      const test: TestResult = { name: title, status };
      const path = file?.replace(/^file:\/\//, '').replace(`${root}/`, `${real}/`);
      if (path) test.file = (isAbsolute(path) ? relativePath(real, path) : path) || '.';
      if (message) test.message = clean(message).trim().slice(0, MAX_MESSAGE);
      const id = testId(test);
      while (ids.has(testId(test))) {
        repeats.set(id, (repeats.get(id) ?? 1) + 1);
        test.name = `${title} (${repeats.get(id)})`;
      }
      ids.add(testId(test));
      return test;
    });
}
