import type { Change } from '../../git/snapshots/work-tree.ts';
import type { ProofTree } from '../../model/proof.ts';
import type { CheckResult } from '../../model/records.ts';
import { type TestResult, testId } from '../../model/tests.ts';
import { holds, isResultOf } from '../checks/changed-tests.ts';
import { readResults } from '../checks/stored.ts';
import type { GateInput } from '../gate.ts';
import type { Entry } from '../integrity/tests/proofs.ts';
import { changedIndirectly, fateIn } from './compare.ts';
import type { TestCommand } from './test-command.ts';

/** One passing check, to be tried on one unit's old source. */
export interface Trial extends TestCommand {
  input: GateInput;
  check: CheckResult;
  /** The files in which the unit wrote tests, helpers or fixtures. */
  files: Change[];
  /** The tests that it added or edited. */
  written: Entry[];
  /** New source files with tests inside, which the old source lacks altogether. */
  absent: string[];
  run(on: ProofTree, command: string): Promise<CheckResult>;
}

export type Outcome =
  | { kind: 'tests'; tests: string[]; notLoaded: string[] }
  | { kind: 'command'; command: string }
  | { kind: 'passed' }
  | { kind: 'unknown'; why: string }
  /** The check runs none of the unit's tests. */
  | { kind: 'unrelated' };

export function tryOnOldSource(trial: Trial): Promise<Outcome> {
  return trial.check.tests ? byResults(trial) : byExitCode(trial);
}

async function byResults(trial: Trial): Promise<Outcome> {
  const { input, check, command, written, absent, run } = trial;
  const candidates = candidatesOf(trial);
  if (candidates.length === 0) return { kind: 'unrelated' };
  const own = candidates.filter((test) => written.some((entry) => isResultOf(test, entry)));
  const others = candidates.filter((test) => !own.includes(test));

  const result = await run('old-source', command);
  const old = readResults(result.tests);
  const isAbsent = (test: TestResult): boolean =>
    !old.has(testId(test)) && written.some((entry) => absent.includes(entry.side.path) && isResultOf(test, entry));
  const fate = (test: TestResult): string => (isAbsent(test) ? 'not-loaded' : fateIn(old, test));
  const fails = (test: TestResult): boolean => ['failed', 'not-loaded'].includes(fate(test));

  let failing = own.filter(fails);
  const atBase = input.checks.context.baseTests?.[check.command];
  if (others.some(fails) && (atBase || failing.length === 0)) {
    const base = readResults(atBase ?? (await run('base', command)).tests);
    failing = [...failing, ...changedIndirectly(others, old, base)];
  }
  if (failing.length === 0) {
    const passes = (test: TestResult): boolean => fate(test) === 'passed';
    const havePassed = own.length > 0 ? own.every(passes) : others.some(passes);
    return havePassed ? { kind: 'passed' } : unknown(result, 'did not get to the changed tests on the old source');
  }

  const control = await onWork(trial);
  const confirmed = readResults(control.tests);
  const proof = failing.filter((test) => confirmed.get(testId(test))?.status === 'passed');
  if (proof.length === 0) return unknown(control, FAILS_ANYWAY);
  const notLoaded = proof.filter((test) => fate(test) === 'not-loaded');
  return { kind: 'tests', tests: proof.map(testId), notLoaded: notLoaded.map(testId) };
}

/** The tests that pass now and that the unit may have changed, less those that were red at the base or are flaky. */
function candidatesOf({ input, check, files, written }: Trial): TestResult[] {
  const { baseline, context } = input.checks;
  const flaky = [check, ...baseline].flatMap((result) => result.flaky ?? []);
  const unfit = new Set([...flaky, ...(context.baseTests?.[check.command]?.failed ?? [])]);
  const all = [...readResults(check.tests).values()];
  // Any test may use a helper or a fixture.
  const isShared = ({ path }: Change): boolean =>
    !written.some(({ side }) => side.path === path) && !all.some(({ file }) => file === path);
  const mayBeAny = files.some(isShared);
  return all.filter(
    (test) =>
      test.status === 'passed' && !unfit.has(testId(test)) && (mayBeAny || files.some(({ path }) => holds(test, path))),
  );
}

async function byExitCode(trial: Trial): Promise<Outcome> {
  const { input, check, command, setup, files, run } = trial;
  if (check.flaky) return unknown(check, 'is flaky, and names no single test');
  const old = await run('old-source', command);
  if (old.ok) return { kind: 'passed' };
  if (old.exitCode === null || old.timedOut) return unknown(old, 'did not finish on the old source');
  const prepared = setup ? await run('old-source', setup) : null;
  if (prepared && !prepared.ok) return unknown(prepared, 'fails on the old source, so the tests never ran');

  const control = await onWork(trial);
  if (!control.ok) return unknown(control, FAILS_ANYWAY);
  const runsNewFile = files.some(({ path, status }) => status === 'added' && command.includes(path));
  const wasGreen = input.checks.baseline.some((result) => result.command === check.command && result.ok);
  const base = runsNewFile || wasGreen ? null : await run('base', command);
  if (base && !base.ok) return unknown(base, 'fails without the changed tests too, and names no single test');
  return { kind: 'command', command };
}

const FAILS_ANYWAY = 'fails in a workspace even with the new source';

/** A workspace lacks the checkout's ignored files, so a failure there counts only if the whole work passes there. */
async function onWork({ input, check, command, run }: Trial): Promise<CheckResult> {
  return input.isIsolated && command === check.command ? check : run('work', command);
}

function unknown({ command, log }: CheckResult, what: string): Outcome {
  return { kind: 'unknown', why: `\`${command}\` ${what}; see ${log}` };
}
