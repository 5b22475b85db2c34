import { type RecordedRun, type Records, resumeCommand } from '../../commands/status/runs.ts';
import { applyToSummary, emptySummary, type RunSummary } from '../../state/run-summary.ts';
import { oneLine } from '../../system/text.ts';
import { moment } from '../format.ts';

// What `status`, `log` and `report` all say of a recorded run.

export function summaryOf(run: RecordedRun): RunSummary {
  const summary = emptySummary();
  for (const entry of run.entries) applyToSummary(summary, entry);
  return { ...summary, command: resumeCommand(run) };
}

/** A time of day, with its date unless that is today's. */
export function when(ts: string): string {
  return moment(Date.parse(ts), new Date().toISOString());
}

export function treeName({ name, root, store }: Records): string {
  if (root === null) return `the worktree ${oneLine(name)}, since removed`;
  return /[\\/]worktrees[\\/][^\\/]+[\\/]phase-run$/.test(store.dir)
    ? `the worktree ${oneLine(name)}`
    : 'the main checkout';
}
