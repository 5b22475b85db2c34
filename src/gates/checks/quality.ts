import { changedAt } from '../../git/snapshots/left-out.ts';
import type { Snapshot } from '../../git/snapshots/work-tree.ts';
import { type CheckResult, type Finding, isFailure } from '../../model/records.ts';
import { finding, inGroups, settle } from '../findings.ts';
import type { GateInput } from '../gate.ts';
import { Ownership } from '../ownership.ts';
import { afterChecks, beforeChecks, checksOf, type Unchecked } from '../work.ts';
import { checkFindings } from './failures.ts';
import { runChecks } from './run.ts';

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
  const ownership = new Ownership(input.work, input.tree.root, input.project.appRoot);
  const checked = await checkWork(input, await beforeChecks(input, ownership), options);
  return { ...checked, failures: checked.findings.filter(isFailure) };
}

/** For work that is committed with no check: what blocks of the work that no snapshot holds. The rest is a warning. */
export async function unseenFailures(input: GateInput): Promise<Finding[]> {
  const work = await beforeChecks(input, new Ownership(input.work, input.tree.root, input.project.appRoot));
  await includeChangedLeftovers(input, work);
  const findings = settle(grouped(work.unseen), { strict: false, waived: input.waived });
  for (const { message } of findings.filter(({ blocking }) => !blocking))
    input.emit({ type: 'notice', notice: { kind: 'warning', problem: { message } } });
  return findings.filter(isFailure);
}

/** Runs the checks on the work. What they leave behind is nobody's work. */
export async function checkWork(
  input: GateInput,
  work: Unchecked,
  { bail, extraChecks, optional }: CheckOptions,
): Promise<Checked> {
  const { tree, project, dir, signal, emit, baseline } = input;
  const { before, ownership, unseen } = work;
  const units = input.work.map(({ unit }) => unit);
  const wanted = checksOf(input, extraChecks).map((check) => (optional ? { ...check, optional } : check));
  if (wanted.length === 0) {
    await includeChangedLeftovers(input, work);
    return { checks: [], findings: [noChecks(input), ...grouped(unseen)], snapshot: before };
  }
  const context = { cwd: project.appRoot, env: input.env, dir, timeoutMs: input.checkTimeoutMs, signal, emit, bail };
  const watched = [...input.leftovers(), ...unseen.flatMap(({ file }) => file ?? [])];
  const times = new Map(watched.map((path) => [path, changedAt(tree.root, path)]));
  const isRewritten = (path: string): boolean => times.get(path) !== changedAt(tree.root, path);
  const checks = await input.savingUserWork(before, () => runChecks(wanted, context));
  const snapshot = await afterChecks(input, work, {
    isRewritten,
    passed: checks.every(({ ok, optional }) => ok || optional),
  });
  // An ignored file that the checks write again is their output, unless the plan or a tool call says otherwise.
  const isOutput = ({ kind, file = '', blocking, flag }: Finding): boolean =>
    kind === 'ignored-source' && !(blocking && !flag) && ownership.writers(file).length === 0 && isRewritten(file);
  const missed = unseen.filter((item) => !isOutput(item));
  const blame = { units, ownership, treeRoot: tree.root, appRoot: project.appRoot, baseline };
  return { checks, findings: [...checkFindings(checks, blame), ...grouped(missed)], snapshot };
}

/** With no check to write them again, the leftovers that the agent changed are its work. */
function includeChangedLeftovers(input: GateInput, { worked }: Unchecked): Promise<void> {
  return input.include(worked.map(({ path }) => path).filter((path) => input.leftovers().has(path)));
}

/** A group takes its weight from its first finding, so those that block are grouped apart. */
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
