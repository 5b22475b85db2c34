import { lastEvaluation } from '../model/feature.ts';
import type { QueueReport } from '../model/plan-reports.ts';
import { type Finding, isFailure, type Parked } from '../model/records.ts';
import type { FeatureSummary } from '../state/feature-summary.ts';
import { commandText } from '../state/resume-command.ts';
import { findingsOf, leftOutIn, type RunSummary, unverifiedOf, withEarlierJobs } from '../state/run-summary.ts';
import { unique } from '../system/text.ts';
import { unitsAtEnd } from './unit-states.ts';
import { type Tally, tally, tallyByRole, tallyByUnit } from './usage.ts';
import { parkReason, recoverCommand } from './wording/parked.ts';
import { undoDetail } from './wording/undo.ts';

/** The one object that `--json` prints after a run. */
export function runJson(summary: RunSummary): Record<string, unknown> {
  const { exitCode, ending, plans, calls, report, feature } = summary;
  return {
    status: ending?.kind === 'feature' ? ending.outcome : statusOf(exitCode),
    exitCode,
    ending: ending?.kind === 'undo-refused' ? { ...ending, detail: undoDetail(ending) } : ending,
    resume: exitCode === 0 ? null : summary.command && commandText(summary.command),
    units: report?.units ?? plans.flatMap((plan) => unitsAtEnd(plan, summary)),
    ...(summary.workflow === 'queue' && { completed: summary.completed }),
    ...(report ? reportJson(report) : { parked: summary.parked.map((parked) => parkedJson(parked, false)) }),
    ...(summary.isolated && isolatedJson(summary)),
    ...(feature && { feature: featureJson(feature) }),
    ...(summary.pullRequest && { pullRequest: summary.pullRequest }),
    usage: {
      ...usageJson(tally(calls)),
      waitedMs: summary.waitedMs,
      byRole: Object.fromEntries(tallyByRole(calls).map(([role, used]) => [role, usageJson(used)])),
      byUnit: Object.fromEntries(tallyByUnit(calls).map(([unit, used]) => [unit, usageJson(used)])),
    },
    leftOut: leftOutIn(summary),
    unverified: plans.map(withEarlierJobs).flatMap(unverifiedOf),
    findings: plans.flatMap(findingsOf).map(findingJson),
    flaky: plans.flatMap((plan) => plan.flaky).map(({ command, flaky }) => ({ command, tests: flaky })),
    knownFailures: unique(
      plans.flatMap(({ jobs }) =>
        jobs.flatMap(({ gates }) => gates.verify?.checks.flatMap(({ known }) => known ?? []) ?? []),
      ),
    ),
    proof: plans.flatMap(({ jobs }) => jobs.flatMap(({ gates }) => gates.verify?.proof ?? [])),
    skippedGates: plans
      .flatMap((plan) => plan.jobs)
      .flatMap(({ skippedGates, units }) => skippedGates.map((gate) => ({ gate, units }))),
  };
}

/** `unit` is the first of `units`. An excused finding no longer blocks. */
export function findingJson(finding: Finding): object {
  return { ...finding, unit: finding.units[0], blocking: isFailure(finding) };
}

function isolatedJson({ jobs, otherEndings }: RunSummary): object {
  const all = [...jobs.values()].filter(({ workspace }) => workspace);
  return {
    landed: all
      .filter(({ outcome }) => outcome === 'passed')
      .map(({ units, commits = null, worker, takeovers }) => ({ units, commits, worker, takeovers })),
    open: all
      .filter(({ outcome }) => outcome === 'open')
      .map(({ units, workspace, stop = null, worker, takeovers }) => ({
        units,
        workspace,
        ending: stop,
        worker,
        takeovers,
      })),
    otherEndings,
  };
}

function reportJson(report: QueueReport): object {
  const { completed, parked, skipped, left, stopped = [], followUps, forYou = [], redTests = [], added = [] } = report;
  return {
    completed,
    parked: parked.map(({ parked: work, ...task }) => ({ ...task, ...parkedJson(work, true) })),
    forYou: forYou.map(({ parked: work, ...task }) => ({
      ...task,
      branch: work?.branch ?? null,
      recover: work ? recoverCommand(work, true) : null,
    })),
    redTests,
    added,
    skipped,
    left,
    stopped,
    followUps,
  };
}

function parkedJson(parked: Parked, queue: boolean): object {
  return {
    ...parked,
    units: Object.keys(parked.units),
    reason: parkReason(parked),
    recover: recoverCommand(parked, queue),
  };
}

function statusOf(exitCode: number | null): string {
  if (exitCode === null) return 'running';
  if (exitCode > 128) return 'interrupted';
  return ['done', 'failed', 'error', 'paused'][exitCode] ?? 'failed';
}

function usageJson(used: Tally): object {
  // A unit's share of a call need not be a whole number.
  const whole = (amount: number | null): number | null => amount && Math.round(amount);
  return {
    calls: used.calls,
    ms: whole(used.ms),
    inputTokens: whole(used.inputTokens.total),
    cachedTokens: whole(used.cachedTokens.total),
    outputTokens: whole(used.outputTokens.total),
    costUsd: used.costUsd.total,
  };
}

/** The `feature` field of a run's JSON. Its paths are relative to the repository root. */
function featureJson(feature: FeatureSummary): object {
  const { schedule, conclusion, cycles } = feature;
  const last = lastEvaluation(feature);
  return {
    id: schedule.id,
    title: schedule.title,
    outcome: conclusion?.outcome ?? null,
    cycles: conclusion?.cycles ?? cycles.at(-1)?.cycle ?? 0,
    items: last?.items ?? [],
    criteria: last?.criteria ?? [],
    report: last?.report ?? null,
    journal: feature.started?.journal ?? null,
    pullRequest: feature.pullRequest ?? null,
    environment: feature.environment ?? null,
  };
}
