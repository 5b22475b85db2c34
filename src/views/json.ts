import { type Finding, isFailure } from '../journal/records.ts';
import { findingsOf, type RunSummary, unverifiedOf, withEarlierWaves } from './summary.ts';
import { type Tally, tally, tallyByRole } from './usage.ts';

/** The one object that `--json` prints after a run. */
export function runJson(summary: RunSummary): Record<string, unknown> {
  const { exitCode, ending, plans, calls } = summary;
  return {
    status: statusOf(exitCode),
    exitCode,
    ending,
    resume: exitCode === 0 ? null : summary.command,
    units: plans.flatMap((plan) => (plan.checkpoint ?? plan.schedule)?.units ?? []),
    usage: {
      ...usageJson(tally(calls)),
      waitedMs: summary.waitedMs,
      byRole: Object.fromEntries(tallyByRole(calls).map(([role, used]) => [role, usageJson(used)])),
    },
    unverified: plans.map(withEarlierWaves).flatMap(unverifiedOf),
    findings: plans.flatMap(findingsOf).map(findingJson),
    skippedGates: plans
      .flatMap((plan) => plan.waves)
      .flatMap(({ skippedGates, units }) => skippedGates.map((gate) => ({ gate, units }))),
  };
}

/** `unit` is the first of `units`. An excused finding no longer blocks. */
export function findingJson(finding: Finding): object {
  return { ...finding, unit: finding.units[0], blocking: isFailure(finding) };
}

function statusOf(exitCode: number | null): string {
  if (exitCode === null) return 'running';
  if (exitCode > 128) return 'interrupted';
  return ['done', 'failed', 'error', 'paused'][exitCode] ?? 'failed';
}

function usageJson(used: Tally): object {
  return {
    calls: used.calls,
    ms: used.ms,
    inputTokens: used.inputTokens.total,
    cachedTokens: used.cachedTokens.total,
    outputTokens: used.outputTokens.total,
    costUsd: used.costUsd.total,
  };
}
