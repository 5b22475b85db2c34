import type { CheckResult, Finding } from '../../journal/records.ts';
import type { GateInput } from '../gate.ts';
import { Ownership } from '../ownership.ts';
import { afterChecks, checksOf, workChanges } from '../work.ts';
import { checkFindings } from './failures.ts';
import { runChecks } from './run.ts';

/** Runs the work's checks in order, by default up to the first that fails. What they leave behind is nobody's work. */
export async function runQualityGates(
  input: GateInput,
  { bail, extraChecks }: { bail: boolean; extraChecks?: string[] } = { bail: true },
): Promise<{ checks: CheckResult[]; failures: Finding[] }> {
  const { tree, project, dir, signal, emit, baseline } = input;
  const units = input.work.map(({ unit }) => unit);
  const before = await input.snapshot();
  const context = { cwd: project.appRoot, dir, timeoutMs: input.checkTimeoutMs, signal, emit, bail };
  const checks = await runChecks(checksOf(input, extraChecks), context);
  if (checks.length > 0) await afterChecks(input, before, await workChanges(input, before));
  else emit({ type: 'notice', notice: { kind: 'no-checks', units: units.map(({ id }) => id) } });
  const ownership = new Ownership(input.work, tree.root, project.appRoot);
  const blame = { units, ownership, treeRoot: tree.root, appRoot: project.appRoot, baseline };
  return { checks, failures: checkFindings(checks, blame) };
}
