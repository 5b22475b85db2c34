import type { Ending } from '../model/endings.ts';
import type { Entry, Listener, WorkflowName } from '../model/events.ts';
import type { Notice } from '../model/notices.ts';
import type { Checkpoint, PlanRef, QueueReport, Schedule } from '../model/plan-reports.ts';
import type { RoleAgents } from '../model/records.ts';
import {
  type Finding,
  type GateName,
  type GateResult,
  type Parked,
  undecided,
  type Verdict,
} from '../model/records.ts';
import type { Mark } from '../model/unit.ts';
import type { CommandLine } from '../state/resume-command.ts';
import { type FeatureSummary, foldFeature } from './feature/summary.ts';
import type { CallSummary } from './usage.ts';

interface WaveSummary {
  index: number;
  units: string[];
  /** Each gate's latest result. */
  gates: Partial<Record<GateName, GateResult>>;
  skippedGates: GateName[];
  skippedUnits: string[];
  /** What it wrote into the plan. */
  marks?: Mark[];
  outcome: 'open' | 'passed' | 'abandoned' | 'parked';
}

export interface PlanSummary {
  plan: PlanRef;
  schedule?: Schedule;
  checkpoint?: Checkpoint;
  startedAt: string;
  checkpointAt?: string;
  waves: WaveSummary[];
  calls: CallSummary[];
}

export interface RunSummary {
  run: string | null;
  workflow: WorkflowName;
  /** What resumes the run. */
  command: CommandLine | null;
  flags?: string;
  casting?: RoleAgents;
  root: string;
  treeRoot?: string;
  maxAttempts: number;
  startedAt: string | null;
  endedAt: string | null;
  ending: Ending | null;
  exitCode: number | null;
  plans: PlanSummary[];
  calls: CallSummary[];
  /** For each unit, the calls since it last went to its implementer. */
  unitCalls: Map<string, CallSummary[]>;
  notices: Notice[];
  /** What this run parked. */
  parked: Parked[];
  /** The tasks that a task list's run has closed so far. */
  completed: QueueReport['completed'];
  report?: QueueReport;
  feature?: FeatureSummary;
  /** Time spent waiting out limits and outages, and when the last wait ended. */
  waitedMs: number;
  waitedUntil: number;
}

/** The fold of one run. `summary` is updated in place. */
export function createSummary(): { listen: Listener; summary: RunSummary } {
  const summary: RunSummary = {
    run: null,
    workflow: 'phase',
    command: null,
    root: process.cwd(),
    maxAttempts: 0,
    startedAt: null,
    endedAt: null,
    ending: null,
    exitCode: null,
    plans: [],
    calls: [],
    unitCalls: new Map(),
    notices: [],
    parked: [],
    completed: [],
    waitedMs: 0,
    waitedUntil: 0,
  };
  return { summary, listen: (entry) => void fold(summary, entry) };
}

export function currentWave(summary: RunSummary): WaveSummary | undefined {
  return summary.plans.at(-1)?.waves.at(-1);
}

/** The plan's whole story: the waves that earlier runs passed, then this run's. */
export function withEarlierWaves(plan: PlanSummary): PlanSummary {
  const earlier = (plan.checkpoint?.earlier ?? []).map(
    ({ units, results, skippedGates }): WaveSummary => ({
      index: 0,
      units,
      gates: Object.fromEntries(results.map((result) => [result.gate, result])),
      skippedGates,
      skippedUnits: [],
      outcome: 'passed',
    }),
  );
  return { ...plan, waves: [...earlier, ...plan.waves] };
}

/** The findings of each wave's latest verdicts, so none that a retry mended. */
export function findingsOf(plan: PlanSummary): Finding[] {
  return plan.waves.flatMap((wave) => Object.values(wave.gates).flatMap((result) => result.findings));
}

/** What nothing has decided yet. */
export function unverifiedOf(plan: PlanSummary): Verdict[] {
  return plan.waves.flatMap(({ gates, outcome }) => (outcome === 'parked' ? [] : undecided(Object.values(gates))));
}

function fold(summary: RunSummary, entry: Entry): void {
  const wave = currentWave(summary);
  summary.feature = foldFeature(summary.feature, entry);
  switch (entry.type) {
    case 'run.started': {
      const { run, workflow, argv, flags, casting, root, treeRoot, maxAttempts, ts } = entry;
      Object.assign(summary, {
        run,
        workflow,
        command: { argv },
        flags,
        casting,
        root,
        treeRoot,
        maxAttempts,
        startedAt: ts,
      });
      return;
    }
    case 'run.ended':
      Object.assign(summary, { ending: entry.ending, exitCode: entry.exitCode, endedAt: entry.ts });
      return;
    case 'notice':
      summary.notices.push(entry.notice);
      return;
    case 'plan.scheduled':
      planOf(summary, entry.schedule.plan, entry.ts).schedule = entry.schedule;
      return;
    case 'plan.checkpoint': {
      const plan = planOf(summary, entry.checkpoint.plan, entry.ts);
      plan.checkpoint = entry.checkpoint;
      plan.checkpointAt = entry.ts;
      return;
    }
    case 'wave.opened':
    case 'wave.resumed':
      planOf(summary, entry.plan, entry.ts).waves.push({
        index: entry.index,
        units: Object.keys(entry.units),
        gates: {},
        skippedGates: [],
        skippedUnits: [],
        outcome: 'open',
      });
      return;
    case 'sync.finished':
      if (wave) wave.marks = entry.marks;
      return;
    case 'task.completed':
      summary.completed.push(entry.task);
      return;
    case 'wave.closed':
      if (wave) wave.outcome = entry.outcome;
      return;
    case 'park.finished': {
      summary.parked.push(entry.parked);
      const staying = wave?.units.filter((unit) => !Object.hasOwn(entry.parked.units, unit));
      if (wave && staying?.length) wave.units = staying;
      return;
    }
    case 'queue.reported':
      summary.report = entry.report;
      return;
    case 'unit.started':
      summary.unitCalls.set(entry.unit, []);
      return;
    case 'unit.skipped':
      wave?.skippedUnits.push(entry.unit);
      return;
    case 'call.started': {
      const { role, units, agent } = entry;
      const call: CallSummary = { id: entry.call, role, units, agent, ms: null, usage: null };
      summary.calls.push(call);
      summary.plans.at(-1)?.calls.push(call);
      if (role === 'implement' || role === 'fix') for (const unit of units) summary.unitCalls.get(unit)?.push(call);
      return;
    }
    case 'call.finished': {
      const call = summary.calls.findLast(({ id }) => id === entry.call);
      if (call) Object.assign(call, { ms: entry.ms, usage: entry.usage, failure: entry.failure });
      return;
    }
    case 'wait.finished': {
      // Units that wait side by side wait once.
      const end = Date.parse(entry.ts);
      summary.waitedMs += Math.min(entry.ms, end - summary.waitedUntil);
      summary.waitedUntil = end;
      return;
    }
    case 'gate.finished':
      if (wave) wave.gates[entry.result.gate] = { ...entry.result };
      return;
    case 'gate.waived':
      for (const result of Object.values(wave?.gates ?? {})) {
        result.findings = result.findings.map((finding) =>
          finding.id === entry.finding ? { ...finding, excused: { by: 'waived', reason: '' } } : finding,
        );
      }
      return;
    case 'gate.skipped':
      wave?.skippedGates.push(entry.gate);
      return;
    default:
      return;
  }
}

function planOf(summary: RunSummary, plan: PlanRef, ts: string): PlanSummary {
  const known = summary.plans.find((other) => other.plan.path === plan.path);
  if (known) return known;
  const added: PlanSummary = { plan, startedAt: ts, waves: [], calls: [] };
  summary.plans.push(added);
  return added;
}
