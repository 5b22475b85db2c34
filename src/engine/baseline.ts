import { leftoversOf } from '../gates/checks/leftovers.ts';
import { runChecks } from '../gates/checks/run.ts';
import type { CheckResult } from '../journal/records.ts';
import { currentChecks } from './project-checks.ts';
import { Halt, type Run } from './run.ts';

/** A red baseline would burn every attempt, so it takes a yes to start on one. */
export async function requireGreen(run: Run, allowRed: boolean): Promise<void> {
  const checks = await runBaseline(run);
  if (checks.length === 0 || allowRed) return;
  if ((await run.ask({ kind: 'red-baseline', checks })) === 'stop') throw new Halt({ kind: 'red-baseline', checks });
}

/** Runs the project's own checks before any agent does anything. Returns the ones that failed. */
export async function runBaseline(run: Run): Promise<CheckResult[]> {
  const commands = currentChecks(run);
  if (commands.length === 0) return [];
  const { base } = await run.tree.openBase();
  run.emit({ type: 'baseline.started', commands });
  const checks = await runChecks(
    commands.map((command) => ({ command, optional: false })),
    {
      cwd: run.project.appRoot,
      dir: run.store.folder('runs', run.id, `baseline-${run.state.waves}`),
      timeoutMs: run.settings.checkTimeoutMs,
      signal: run.signal,
      emit: run.emit,
    },
  );
  const after = await run.tree.snapshot(base);
  const leftovers = leftoversOf(await run.tree.changes(base.tree, after.tree), [], new Set());
  run.emit({ type: 'baseline.finished', checks, leftovers });
  if (leftovers.length > 0) run.emit({ type: 'notice', notice: { kind: 'check-leftovers', paths: leftovers } });
  return checks.filter((check) => !check.ok);
}
