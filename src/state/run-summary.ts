import type { Ending } from '../model/endings.ts';
import type { Entry, WorkflowName } from '../model/events.ts';
import type { JobId } from '../model/job.ts';
import type { Notice } from '../model/notices.ts';
import type { Checkpoint, PlanRef, QueueReport, Schedule } from '../model/plan-reports.ts';
import type { PlanPullRequest } from '../model/pull-request.ts';
import type { Budget, CheckResult, RoleAgents } from '../model/records.ts';
import {
  type Finding,
  type GateName,
  type GateResult,
  type Parked,
  undecided,
  type Verdict,
} from '../model/records.ts';
import type { LeftOut, Mark } from '../model/unit.ts';
import { type FeatureSummary, foldFeature } from './feature-summary.ts';
import { applyToOperations, type CallSummary, type Operation, type Operations } from './operations.ts';
import type { CommandLine } from './resume-command.ts';

/** What one run did with a job. */
export interface JobSummary {
  index: number;
  plan: PlanRef;
  units: string[];
  /** Each gate's latest result. */
  gates: Partial<Record<GateName, GateResult>>;
  skippedGates: GateName[];
  skippedUnits: string[];
  /** What it wrote into the plan. */
  marks?: Mark[];
  outcome: 'open' | 'passed' | 'abandoned' | 'parked';
  /** The rest is set for an isolated job only. */
  workspace?: string;
  /** The worker that has it, or had it last. */
  worker?: string;
  /** `worker` has begun the job's latest request, and has not returned it. */
  isWithWorker?: boolean;
  /** Set if the latest `remote.assigned` changed `worker`. `lostBy` had not finished. */
  handOver?: { lostBy?: string };
  takeovers?: { from: string; to: string }[];
  /** Its files have been written into the checkout, or are about to be. */
  isLanding?: boolean;
  /** The commits that its landing put on the user's branch. */
  commits?: { from: string; to: string };
  /** Why it stays open. */
  stop?: Ending;
}

export interface PlanSummary {
  plan: PlanRef;
  schedule?: Schedule;
  checkpoint?: Checkpoint;
  startedAt: string;
  checkpointAt?: string;
  jobs: JobSummary[];
  calls: CallSummary[];
  /** The runs of checks that showed a flaky test, the baseline's too. */
  flaky: CheckResult[];
}

/** What one run has done so far. Every view selects from it. */
export interface RunSummary extends Operations {
  run: string | null;
  pid?: number;
  workflow: WorkflowName;
  /** What resumes the run. */
  command: CommandLine | null;
  flags?: string;
  casting?: RoleAgents;
  /** Its jobs have workspaces of their own. */
  isolated: boolean;
  root: string;
  treeRoot?: string;
  maxAttempts: number;
  budget: Budget;
  startedAt: string | null;
  endedAt: string | null;
  ending: Ending | null;
  /** What else stopped it, while several jobs were under way. */
  otherEndings: Ending[];
  exitCode: number | null;
  plans: PlanSummary[];
  /** The jobs that it opened or resumed, oldest first. */
  jobs: Map<JobId, JobSummary>;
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
  pullRequest?: PlanPullRequest;
  /** Time spent waiting out limits and outages, and when the last wait ended. */
  waitedMs: number;
  waitedUntil: number;
}

export function emptySummary(): RunSummary {
  return {
    run: null,
    workflow: 'phase',
    command: null,
    isolated: false,
    root: process.cwd(),
    maxAttempts: 0,
    startedAt: null,
    endedAt: null,
    ending: null,
    otherEndings: [],
    exitCode: null,
    budget: {},
    plans: [],
    jobs: new Map(),
    timeline: [],
    running: new Map(),
    sentBack: new Set(),
    calls: [],
    unitCalls: new Map(),
    notices: [],
    parked: [],
    completed: [],
    waitedMs: 0,
    waitedUntil: 0,
  };
}

/** The latest job that worked on all of these units. */
export function lastJobWith({ jobs }: RunSummary, ids: string[]): JobSummary | undefined {
  return [...jobs.values()].findLast(({ units }) => ids.every((id) => units.includes(id)));
}

/** The isolated jobs of this run that are still open, and have written nothing into the checkout. */
export function openInWorkspaces({ jobs }: RunSummary): JobSummary[] {
  return [...jobs.values()].filter(
    ({ workspace, outcome, isLanding }) => workspace && outcome === 'open' && !isLanding,
  );
}

/** Undefined for what runs on this machine. */
export function workerOf({ jobs }: RunSummary, operation: Operation): string | undefined {
  const job = jobs.get(operation.job ?? '');
  return operation.worker ?? (job?.isWithWorker ? job.worker : undefined);
}

/** The plan with the jobs that passed in earlier runs, before this run's. */
export function withEarlierJobs(plan: PlanSummary): PlanSummary {
  const earlier = (plan.checkpoint?.earlier ?? []).map(
    ({ units, results, skippedGates }): JobSummary => ({
      index: 0,
      plan: plan.plan,
      units,
      gates: Object.fromEntries(results.map((result) => [result.gate, result])),
      skippedGates,
      skippedUnits: [],
      outcome: 'passed',
    }),
  );
  return { ...plan, jobs: [...earlier, ...plan.jobs] };
}

/** What the run's plans leave out, as they were last read. */
export function leftOutIn({ plans, report }: RunSummary): LeftOut[] {
  return report?.leftOut ?? plans.flatMap(({ checkpoint, schedule }) => checkpoint?.leftOut ?? schedule?.leftOut ?? []);
}

/** The findings of each job's latest verdicts. Those that a retry fixed are left out. */
export function findingsOf(plan: Pick<PlanSummary, 'jobs'>): Finding[] {
  return plan.jobs.flatMap((job) => Object.values(job.gates).flatMap((result) => result.findings));
}

/** The verdicts that are still UNVERIFIED. */
export function unverifiedOf(plan: Pick<PlanSummary, 'jobs'>): Verdict[] {
  return plan.jobs.flatMap(({ gates, outcome }) => (outcome === 'parked' ? [] : undecided(Object.values(gates))));
}

export function applyToSummary(summary: RunSummary, entry: Entry): void {
  const job = summary.jobs.get(entry.job ?? '');
  if (job) applyToWorker(job, entry, summary.running.has(`${entry.job} merge`));
  applyToOperations(summary, entry);
  summary.feature = foldFeature(summary.feature, entry);
  switch (entry.type) {
    case 'run.started': {
      const { run, workflow, argv, flags, casting, root, treeRoot, maxAttempts, budget = {} } = entry;
      Object.assign(summary, emptySummary(), { report: undefined, feature: undefined, pullRequest: undefined });
      Object.assign(summary, { run, workflow, command: { argv }, flags, casting, root, treeRoot, maxAttempts, budget });
      summary.startedAt = entry.ts;
      summary.pid = entry.pid;
      return;
    }
    case 'run.ended':
      Object.assign(summary, { ending: entry.ending, exitCode: entry.exitCode, endedAt: entry.ts });
      summary.otherEndings = entry.others ?? [];
      return;
    case 'notice':
      summary.notices.push(entry.notice);
      return;
    case 'plan.scheduled':
      planOf(summary, entry.schedule.plan, entry.ts).schedule = entry.schedule;
      summary.isolated ||= entry.schedule.isolated !== undefined;
      return;
    case 'plan.checkpoint': {
      const plan = planOf(summary, entry.checkpoint.plan, entry.ts);
      plan.checkpoint = entry.checkpoint;
      plan.checkpointAt = entry.ts;
      return;
    }
    case 'wave.opened':
    case 'wave.resumed': {
      const { index, plan, placement } = entry;
      addJob(
        summary,
        { ...entry, job: entry.wave },
        { index, plan, units: Object.keys(entry.units), workspace: placement?.root },
      );
      return;
    }
    case 'landing.resumed': {
      const { plan, units, workspace, commits } = entry;
      addJob(summary, entry, { index: 0, plan, units, workspace, commits, isLanding: true });
      return;
    }
    case 'landing.started':
    case 'landing.cancelled':
      if (job) job.isLanding = entry.type === 'landing.started';
      return;
    case 'landing.committing':
      if (job) job.commits = { from: entry.from, to: entry.to };
      return;
    case 'wave.stopped':
      if (job) job.stop = entry.ending;
      return;
    case 'sync.finished':
      if (job) job.marks = entry.marks;
      return;
    case 'task.completed':
      summary.completed.push(entry.task);
      return;
    case 'wave.closed':
      if (job) job.outcome = entry.outcome;
      return;
    case 'park.finished': {
      summary.parked.push(entry.parked);
      const staying = job?.units.filter((unit) => !Object.hasOwn(entry.parked.units, unit));
      if (job && staying?.length) job.units = staying;
      return;
    }
    case 'pr.published':
      summary.pullRequest = entry.pullRequest;
      return;
    case 'queue.reported':
      summary.report = entry.report;
      return;
    case 'unit.started':
      summary.unitCalls.set(entry.unit, []);
      return;
    case 'unit.skipped':
      job?.skippedUnits.push(entry.unit);
      return;
    case 'call.started': {
      const call = summary.running.get(entry.call) as CallSummary;
      summary.calls.push(call);
      (job ? planOf(summary, job.plan, entry.ts) : summary.plans.at(-1))?.calls.push(call);
      if (call.role === 'implement' || call.role === 'fix')
        for (const unit of call.units) summary.unitCalls.get(unit)?.push(call);
      return;
    }
    case 'wait.finished': {
      // Waits that overlap count once.
      const end = Date.parse(entry.ts);
      summary.waitedMs += Math.min(entry.ms, end - summary.waitedUntil);
      summary.waitedUntil = end;
      return;
    }
    case 'check.finished':
      if (entry.result.flaky)
        (job ? planOf(summary, job.plan, entry.ts) : summary.plans.at(-1))?.flaky.push(entry.result);
      return;
    case 'gate.finished':
      if (job) job.gates[entry.result.gate] = { ...entry.result };
      return;
    case 'gate.waived':
      for (const result of Object.values(job?.gates ?? {})) {
        result.findings = result.findings.map((finding) =>
          finding.id === entry.finding ? { ...finding, excused: { by: 'waived', reason: '' } } : finding,
        );
      }
      return;
    case 'gate.skipped':
      job?.skippedGates.push(entry.gate);
      return;
  }
}

/** The check of a merged tree may run on any worker, which does not have the job for that. */
function applyToWorker(job: JobSummary, entry: Entry, isMerging: boolean): void {
  if (entry.type === 'remote.returned') job.isWithWorker = false;
  if (entry.type === 'notice' && entry.notice.kind === 'remote-following')
    Object.assign(job, { worker: entry.notice.worker, isWithWorker: true });
  if (entry.type !== 'remote.assigned') return;
  job.handOver = undefined;
  if (isMerging || !entry.worker) return;
  if (entry.worker !== job.worker) job.handOver = { lostBy: job.isWithWorker ? job.worker : undefined };
  if (job.handOver?.lostBy) job.takeovers = [...(job.takeovers ?? []), { from: job.handOver.lostBy, to: entry.worker }];
  Object.assign(job, { worker: entry.worker, isWithWorker: true });
}

function addJob(
  summary: RunSummary,
  { job: id = '', ts }: Entry,
  known: Omit<JobSummary, 'gates' | 'skippedGates' | 'skippedUnits' | 'outcome'>,
): void {
  const job: JobSummary = { ...known, gates: {}, skippedGates: [], skippedUnits: [], outcome: 'open' };
  const plan = planOf(summary, job.plan, ts);
  // A landing that could not be finished is followed by the same job's resume.
  const earlier = summary.jobs.get(id);
  if (earlier?.workspace) plan.jobs = plan.jobs.filter((other) => other !== earlier);
  summary.jobs.set(id, job);
  summary.isolated ||= job.workspace !== undefined;
  plan.jobs.push(job);
}

function planOf(summary: RunSummary, plan: PlanRef, ts: string): PlanSummary {
  const known = summary.plans.find((other) => other.plan.path === plan.path);
  if (known) return known;
  const added: PlanSummary = { plan, startedAt: ts, jobs: [], calls: [], flaky: [] };
  summary.plans.push(added);
  return added;
}
