import type { Entry } from '../model/events.ts';
import type { PlanRef } from '../model/plan-reports.ts';
import type { CheckResult, Claim, GateName, GateResult, Parked } from '../model/records.ts';
import type { Mark } from '../model/unit.ts';
import type { PastJob } from './history.ts';
import type { CallSummary } from './operations.ts';
import { applyEntry, foldState } from './state.ts';

/** A job that passed and was not undone, with its verdicts whole. The state keeps only those that are not MET. */
export interface PassedJob {
  past: PastJob;
  ts: string;
  results: GateResult[];
  skippedGates: GateName[];
  claims: Map<string, Claim>;
  marks: Mark[];
  /** The findings that a person waived. */
  waived: string[];
  /** A person accepted the work. */
  approved: boolean;
  /** The last commit that was made for it. A rebase may have replaced that since. */
  commit?: string;
}

/** What all runs did with some plans. It comes from journals alone, which pruning leaves whole. */
export interface PlanHistory {
  /** Oldest first. */
  passed: PassedJob[];
  parked: Map<string, Parked>;
  /** The units of jobs that are still open. */
  unfinished: string[];
  /** How many runs called an agent. */
  runs: number;
  calls: CallSummary[];
  flaky: CheckResult[];
  /** The number of each plan that is a phase, by its path. */
  phases: Map<string, number | undefined>;
}

export function planHistory(entries: Entry[], isWanted: (plan: PlanRef) => boolean): PlanHistory {
  const history: PlanHistory = {
    passed: [],
    parked: new Map(),
    unfinished: [],
    runs: 0,
    calls: [],
    flaky: [],
    phases: new Map(),
  };
  const state = foldState([]);
  const approved = new Set<string | undefined>();
  const addRun = (): void => {
    const plans = state.summary.plans.filter(({ plan }) => isWanted(plan));
    history.calls.push(...plans.flatMap(({ calls }) => calls));
    history.flaky.push(...plans.flatMap(({ flaky }) => flaky));
    for (const { plan } of plans) history.phases.set(plan.path, plan.phase);
    if (plans.some(({ calls }) => calls.length > 0)) history.runs++;
  };
  for (const entry of entries) {
    const job = state.jobs.get(entry.job ?? '');
    if (entry.type === 'run.started') addRun();
    applyEntry(state, entry);
    if (entry.type === 'question.answered' && entry.answer === 'accept') approved.add(entry.job);
    if (entry.type === 'pr.committing')
      for (const passed of history.passed) passed.commit = entry.jobs[passed.past.id] ?? passed.commit;
    if (entry.type !== 'wave.closed' || entry.outcome !== 'passed' || !job || !isWanted(job.plan)) continue;
    const past = state.past.at(-1) as PastJob;
    history.passed.push({
      past,
      ts: entry.ts,
      results: [...job.gates.values()].flatMap(({ result }) => result ?? []),
      skippedGates: [...job.gates].filter(([, gate]) => gate.skipped).map(([name]) => name),
      claims: new Map([...job.units].map(([id, unit]) => [id, unit.claim])),
      marks: job.sync?.marks ?? job.landing?.marks ?? [],
      waived: job.waived,
      approved: approved.has(job.id),
      commit: past.commits?.from === past.commits?.to ? undefined : past.commits?.to,
    });
  }
  addRun();
  history.passed = history.passed.filter(({ past }) => past.outcome === 'passed');
  for (const job of state.jobs.values()) if (isWanted(job.plan)) history.unfinished.push(...job.units.keys());
  for (const [path, { parked }] of state.plans)
    if (state.past.some(({ plan }) => plan.path === path && isWanted(plan)))
      for (const [id, work] of parked) history.parked.set(id, work);
  return history;
}
