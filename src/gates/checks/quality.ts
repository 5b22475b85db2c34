import type { Change, Snapshot } from '../../git/work-tree.ts';
import { type CheckResult, type Finding, isFailure } from '../../journal/records.ts';
import { finding } from '../findings.ts';
import type { GateInput } from '../gate.ts';
import { Ownership } from '../ownership.ts';
import { afterChecks, checksOf, workChanges } from '../work.ts';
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
  /** One for each failed check, or the note that there is no check. */
  findings: Finding[];
  /** The tree after the checks. */
  snapshot: Snapshot;
}

/** Runs the work's checks in order, by default up to the first that fails. */
export async function runQualityGates(
  input: GateInput,
  options: CheckOptions = { bail: true },
): Promise<Checked & { failures: Finding[] }> {
  const before = await input.snapshot();
  const ownership = new Ownership(input.work, input.tree.root, input.project.appRoot);
  const checked = await checkWork(input, { before, worked: await workChanges(input, before), ownership }, options);
  return { ...checked, failures: checked.findings.filter(isFailure) };
}

/** Runs the checks on the tree `before`, whose changes are `worked`. What they leave behind is nobody's work. */
export async function checkWork(
  input: GateInput,
  { before, worked, ownership }: { before: Snapshot; worked: Change[]; ownership: Ownership },
  { bail, extraChecks, optional }: CheckOptions,
): Promise<Checked> {
  const { tree, project, dir, signal, emit, baseline } = input;
  const units = input.work.map(({ unit }) => unit);
  const wanted = checksOf(input, extraChecks).map((check) => (optional ? { ...check, optional } : check));
  if (wanted.length === 0) return { checks: [], findings: [noChecks(input)], snapshot: before };
  const context = { cwd: project.appRoot, dir, timeoutMs: input.checkTimeoutMs, signal, emit, bail };
  const checks = await runChecks(wanted, context);
  const snapshot = await afterChecks(input, before, worked);
  const blame = { units, ownership, treeRoot: tree.root, appRoot: project.appRoot, baseline };
  return { checks, findings: checkFindings(checks, blame), snapshot };
}

function noChecks(input: GateInput): Finding {
  const units = input.work.map(({ unit }) => unit.id);
  input.emit({ type: 'notice', notice: { kind: 'no-checks', units } });
  const message = 'no check command was found, so nothing was run';
  return finding('', { check: 'command', kind: 'no-checks', blocking: false, units, message });
}
