import { changedAt } from '../../git/snapshots/left-out.ts';
import type { Snapshot } from '../../git/snapshots/work-tree.ts';
import { type CheckResult, type Finding, isFailure } from '../../model/records.ts';
import { applyWaivers, finding, inGroups } from '../findings.ts';
import type { GateInput } from '../gate.ts';
import { writtenInBuildFolders } from '../scope/build-folders.ts';
import { afterChecks, beforeChecks, checksOf, rewriteWatch, type Unchecked } from '../work.ts';
import { checkFindings } from './failures.ts';
import { runChecks } from './run.ts';
import { addedTestFilter } from './test-first.ts';

export interface CheckOptions {
  /** Stop at the first that fails. */
  bail?: boolean;
  /** Checks to run after the units' own. */
  extraChecks?: string[];
  /** No failure blocks. */
  optional?: boolean;
}

export interface Checked {
  checks: CheckResult[];
  /** One for each failed check, or the note that there is no check; and work that no snapshot holds. */
  findings: Finding[];
  /** The tree after the checks. */
  snapshot: Snapshot;
}

/** Runs the work's checks in order, by default up to the first that fails. */
export async function runQualityGates(
  input: GateInput,
  options: CheckOptions = { bail: true },
): Promise<Checked & { failures: Finding[] }> {
  const checked = await checkWork(input, await beforeChecks(input), options);
  return { ...checked, failures: checked.findings.filter(isFailure) };
}

/** For work that is committed without checks: the blocking findings on files that no snapshot holds. Warns of the others. */
export async function unseenFailures(input: GateInput): Promise<Finding[]> {
  const work = await beforeChecks(input);
  await includeChangedLeftovers(input, work);
  const findings = applyWaivers(grouped(work.unseen), input.waived);
  for (const { message } of findings.filter(({ blocking }) => !blocking))
    input.emit({ type: 'notice', notice: { kind: 'warning', problem: { message } } });
  return findings.filter(isFailure);
}

/** Runs the checks on the work. The files that they leave behind do not count as work. */
export async function checkWork(
  input: GateInput,
  work: Unchecked,
  { bail, extraChecks, optional }: CheckOptions,
): Promise<Checked> {
  const { tree } = input;
  const { before, ownership, unseen } = work;
  const wanted = checksOf(input, extraChecks).map((check) => (optional ? { ...check, optional } : check));
  const written = await writtenInBuildFolders(input, work);
  if (wanted.length === 0) {
    await includeChangedLeftovers(input, work);
    const missed = unseen.filter(({ file = '' }) => !written.includes(file));
    const snapshot = await including(input, written, before);
    return { checks: [], findings: [noChecks(input), ...grouped(missed)], snapshot };
  }
  const watched = [...input.leftovers(), ...written, ...unseen.flatMap(({ file }) => file ?? [])];
  const times = new Map(watched.map((path) => [path, changedAt(tree.root, path)]));
  const isRewritten = (path: string): boolean => times.get(path) !== changedAt(tree.root, path);
  const isRewrittenSince = rewriteWatch(tree, input.base(), before.tree, input.leftovers());
  const context = {
    ...input.checks.context,
    bail,
    isRewrittenSince,
    mayFail: await addedTestFilter(input, work.worked),
  };
  const checks = await input.checks.savingUserWork(before, () => runChecks(wanted, context));
  const passed = checks.every(({ ok, optional }) => ok || optional);
  const after = await afterChecks(input, work, { isRewritten, passed });
  // A check that failed may not have got as far as writing its output.
  const captured = passed ? written.filter((path) => !isRewritten(path)) : [];
  const snapshot = await including(input, captured, after);
  // An ignored file that the checks write again is their output, unless the plan or a tool call says otherwise.
  const isOutput = ({ kind, file = '', blocking, flag }: Finding): boolean =>
    kind === 'ignored-source' && !(blocking && !flag) && ownership.writers(file).length === 0 && isRewritten(file);
  const missed = unseen.filter((item) => !isOutput(item) && !captured.includes(item.file ?? ''));
  return { checks, findings: [...checkFindings(checks, input, ownership), ...grouped(missed)], snapshot };
}

/** Makes these files part of the work, and gives a snapshot that holds them. */
async function including(input: GateInput, paths: string[], last: Snapshot): Promise<Snapshot> {
  if (paths.length === 0) return last;
  await input.include(paths);
  return input.snapshot();
}

/** When no check runs, a leftover file that the agent changed counts as its work. */
function includeChangedLeftovers(input: GateInput, { worked }: Unchecked): Promise<void> {
  return input.include(worked.map(({ path }) => path).filter((path) => input.leftovers().has(path)));
}

/** A group blocks only if its first finding does, so blocking findings are grouped separately. */
function grouped(findings: Finding[]): Finding[] {
  return [true, false].flatMap((blocks) =>
    inGroups(
      findings.filter(({ blocking }) => blocking === blocks),
      10,
    ),
  );
}

function noChecks(input: GateInput): Finding {
  const units = input.work.map(({ unit }) => unit.id);
  input.emit({ type: 'notice', notice: { kind: 'no-checks', units } });
  const message = 'no check command was found, so nothing was run';
  return finding('', { check: 'command', kind: 'no-checks', blocking: false, units, message });
}
