import type { DesignMove } from '../model/design.ts';
import type { Ending } from '../model/endings.ts';
import type { Entry, EventOf, WorkflowName } from '../model/events.ts';
import type { PassedWave } from '../model/plan-reports.ts';
import type { CheckoutState, CheckResult, Claim, Parked } from '../model/records.ts';
import type { RemoteTarget } from '../model/remote.ts';
import type { BaseTests } from '../model/tests.ts';
import { nextBaseTests } from './base-tests.ts';
import { addClaim, NO_CLAIM } from './claims.ts';
import { applyToDependencies, type DependencyState } from './dependency-state.ts';
import { applyToFeature, emptyFeatureState, type FeatureState } from './feature-state.ts';
import { builtUnits, jobsThatBuilt, type PastJob, pastJob } from './history.ts';
import type { JobState } from './job-state.ts';
import { applyToRedTests, type RedTests } from './red-tests.ts';
import { applyToRunState, emptyRunState, type RunState } from './run-state.ts';
import { applyToSteering, emptySteering, type SteeringState } from './steering-state.ts';

/** An isolated job's landing. One that was undone or abandoned has no checks and no change. */
interface Landed {
  run?: string;
  /** What the job's workspace was filled from. */
  from?: CheckoutState;
  /** The checks that the job passed. */
  checks: string[];
  change?: { before: string; after: string };
}

/** The fold of a journal: everything that the plan file does not record. */
export interface State extends RunState {
  /** How the last run that ended did so. */
  lastEnding?: Ending;
  /** How many jobs, gates and calls the latest run has begun. */
  jobsStarted: number;
  gatesStarted: number;
  callsStarted: number;
  /** What the latest run has spent so far, and the limits that it has hit. */
  startedAt: number;
  spent: { costUsd: number; tokens: number };
  limits: Map<string, EventOf<'agent.limited'>>;
  pauses: number;
  /** The runs that worked on a job, oldest first. */
  runsWithJobs: Set<string>;
  /** The jobs that are over, and the parts of jobs that were parked, oldest first. */
  past: PastJob[];
  /** The parked work by branch, with those of its units that no job has built since. */
  parkedWork: Map<string, { plan: string; workflow: WorkflowName; parked: Parked; left: Set<string> }>;
  /** An undo that has begun to change things, and is not finished. */
  undoing: EventOf<'undo.started'> | null;
  /** For each isolated job that has landed, in order: the checks that it passed. */
  landings: Landed[];
  baseline: CheckResult[];
  /** The checkout's tests, as far as this run and those that it resumes know them. */
  baseTests: BaseTests;
  redTests: RedTests;
  leftovers: Set<string>;
  /** Source that snapshots capture although they would leave it out. */
  included: Set<string>;
  /** The tree before the checks that are running, or that a kill cut short. */
  savedBeforeChecks?: Pick<EventOf<'checks.saved'>, 'tree' | 'buildFiles' | 'paths'>;
  /** Ignored files that a job's edit to an ignore file un-ignored. Snapshots leave them out until git tracks them. */
  exposed: Set<string>;
  /** The screens that moved and are not yet settled, and the files that were synced since a job last passed. */
  design: { moves: DesignMove[]; files: Set<string> };
  plans: Map<string, PlanState>;
  dependencies: DependencyState;
  steering: SteeringState;
  /** The plan of the feature that the latest run works on. */
  feature?: string;
  /** Where a run may have left refs and tasks. */
  remoteTarget?: RemoteTarget;
}

export interface PlanState {
  /** What the implementer of each passed unit said. */
  claims: Map<string, Claim>;
  /** The job in which each unit last passed. */
  passed: Map<string, PassedWave>;
  parked: Map<string, Parked>;
  /** Units whose text changed during a call, with the digest that it then had. */
  edited: Map<string, string>;
  feature: FeatureState;
}

export function foldState(entries: Entry[]): State {
  const state: State = {
    ...emptyRunState(),
    ...atStart(0),
    runsWithJobs: new Set(),
    past: [],
    parkedWork: new Map(),
    undoing: null,
    landings: [],
    baseline: [],
    baseTests: {},
    redTests: new Map(),
    leftovers: new Set(),
    included: new Set(),
    exposed: new Set(),
    design: { moves: [], files: new Set() },
    plans: new Map(),
    dependencies: { stale: [], changedBy: new Map() },
    steering: emptySteering(),
  };
  for (const entry of entries) applyEntry(state, entry);
  return state;
}

export function planStateOf(state: State, plan: string): PlanState {
  if (!state.plans.has(plan))
    state.plans.set(plan, {
      claims: new Map(),
      passed: new Map(),
      parked: new Map(),
      edited: new Map(),
      feature: emptyFeatureState(),
    });
  return state.plans.get(plan) as PlanState;
}

/** The open job that works in the user's checkout. The journal has one at most. */
export function checkoutJob(state: State): JobState | undefined {
  return [...state.jobs.values()].findLast(({ placement }) => !placement);
}

/** The open jobs that have workspaces of their own, oldest first. */
export function isolatedJobs(state: State): JobState[] {
  return [...state.jobs.values()].filter(({ placement }) => placement);
}

/** The units of this plan that have an open isolated job. */
export function isolatedUnits(state: State, plan: string): string[] {
  return isolatedJobs(state).flatMap((job) => (job.plan.path === plan ? [...job.units.keys()] : []));
}

export function applyEntry(state: State, entry: Entry): void {
  const job = state.jobs.get(entry.job ?? '');
  if (entry.type === 'park.finished' && job?.parking?.whole === false) {
    const units = new Map(Object.keys(entry.parked.units).map((id) => [id, []]));
    state.past.push({ ...pastJob(job, 'parked', ''), units, tree: entry.parked.commit });
  }
  // Like a landing that is undone, one that is given up sets no checks for other work.
  if (entry.type === 'landing.cancelled' && job?.landing?.index !== undefined)
    state.landings[job.landing.index] = { checks: [] };
  applyToRunState(state, entry);
  applyToSteering(state.steering, entry, job);
  const feature = job?.workflow === 'feature' ? job.plan.path : state.feature;
  if (feature) applyToFeature(planStateOf(state, feature).feature, entry, job);
  applyToDependencies(state.dependencies, entry, job?.placement !== undefined);
  const earlierRuns = Object.values(state.baseTests);
  state.baseTests = nextBaseTests(state.baseTests, entry, job);
  const newRuns = Object.values(state.baseTests).filter((run) => !earlierRuns.includes(run));
  applyToRedTests(state.redTests, entry, job, newRuns);
  if (entry.type === 'wave.opened' || entry.type === 'wave.moved')
    Object.assign(job ?? state.jobs.get(entry.job ?? '') ?? {}, { baseTests: state.baseTests });
  if (entry.type.startsWith('wave.')) state.runsWithJobs.add(entry.run);
  switch (entry.type) {
    case 'run.started':
      Object.assign(state, atStart(Date.parse(entry.ts)), { feature: undefined });
      if (state.jobs.size === 0) state.baseTests = {};
      break;
    case 'run.ended':
      state.lastEnding = entry.ending;
      break;
    case 'plan.scheduled':
      if (entry.schedule.feature) state.feature = entry.schedule.plan.path;
      break;
    case 'baseline.finished':
      state.baseline = entry.checks;
      for (const path of entry.leftovers ?? []) state.leftovers.add(path);
      break;
    case 'landing.written':
      state.landings.push({
        run: entry.run,
        from: job?.placement?.from,
        checks: job?.landing?.checks ?? [],
        change: job?.landing && { before: job.landing.before, after: job.landing.after },
      });
      if (job?.landing) job.landing.index = state.landings.length - 1;
      break;
    case 'checks.saved':
      state.savedBeforeChecks = entry;
      break;
    case 'checks.released':
      state.savedBeforeChecks = undefined;
      break;
    case 'source.included':
      for (const path of entry.paths) if (!state.leftovers.delete(path)) state.included.add(path);
      break;
    case 'design.copied':
      for (const path of entry.files) state.design.files.add(path);
      break;
    case 'design.checked':
      if (entry.result.status === 'synced') state.design.moves.push({ ...entry.result, digests: entry.digests });
      break;
    case 'design.accepted':
      state.design.moves = [];
      break;
    case 'wave.opened':
    case 'wave.resumed':
    case 'landing.resumed':
      state.jobsStarted++;
      break;
    case 'wave.rebased':
      for (const path of entry.leftovers) state.leftovers.add(path);
      break;
    case 'wave.closed':
      if (entry.outcome === 'passed') state.design.files.clear();
      if (job && entry.outcome === 'passed') recordPassed(state, job, entry.run);
      if (job) state.past.push({ ...pastJob(job, entry.outcome, entry.tree), landingIndex: job.landing?.index });
      break;
    case 'undo.started':
      state.undoing = entry;
      break;
    case 'undo.cancelled':
      state.undoing = null;
      break;
    case 'wave.undone':
      state.undoing = null;
      recordUndone(state, entry.job, entry.unit);
      break;
    case 'gate.finished':
      for (const { kind, file, blocking } of entry.result.findings)
        if (kind === 'exposed-file' && file && !blocking) state.exposed.add(file);
      break;
    case 'gate.started':
      state.gatesStarted++;
      break;
    case 'call.started':
      state.callsStarted++;
      break;
    case 'call.finished':
      if (!entry.usage) break;
      state.spent.costUsd += entry.usage.costUsd ?? 0;
      state.spent.tokens += entry.usage.inputTokens + entry.usage.cachedTokens + entry.usage.outputTokens;
      break;
    case 'park.finished':
      if (job) recordParked(state, job, entry.parked);
      break;
    case 'remote.opened':
      state.remoteTarget = entry.target;
      break;
    case 'remote.closed':
      state.remoteTarget = undefined;
      break;
    case 'agent.limited':
      state.limits.set(entry.agent, entry);
      break;
    case 'wait.finished':
    case 'question.answered':
      state.pauses++;
      break;
    case 'plan.edited':
      for (const [id, digest] of Object.entries(entry.units)) planStateOf(state, entry.path).edited.set(id, digest);
      break;
    case 'plan.accepted':
      for (const id of entry.units) planStateOf(state, entry.path).edited.delete(id);
      break;
  }
}

function recordPassed(state: State, job: JobState, run: string): void {
  const plan = planStateOf(state, job.plan.path);
  const gates = [...job.gates];
  const passed: PassedWave = {
    run,
    units: [...job.units.keys()],
    results: gates.flatMap(([, { result }]) =>
      result ? { ...result, changed: [], verdicts: result.verdicts.filter(({ verdict }) => verdict !== 'MET') } : [],
    ),
    skippedGates: gates.filter(([, gate]) => gate.skipped).map(([name]) => name),
  };
  for (const [id, unit] of job.units) {
    plan.claims.set(id, job.redo ? addClaim(plan.claims.get(id) ?? NO_CLAIM, unit.claim) : unit.claim);
    // The merge that `finish` has resolved is no unit of the plan.
    if (job.workflow !== 'finish') plan.passed.set(id, passed);
    plan.parked.delete(id);
    for (const work of state.parkedWork.values()) if (work.plan === job.plan.path) work.left.delete(id);
  }
}

function recordUndone(state: State, id: string | undefined, unit: string | undefined): void {
  const last = state.past.findLast((past) => past.id === id && past.outcome === 'passed');
  if (!last) return;
  // A redo that failed must not keep the unit from being built again.
  for (const one of unit === undefined ? builtUnits(last) : [unit])
    planStateOf(state, last.plan.path).parked.delete(one);
  for (const past of unit === undefined ? [last] : jobsThatBuilt(state.past, last.plan.path, unit)) {
    if (unit !== undefined && builtUnits(past).length > 1) past.undone = [...(past.undone ?? []), unit];
    else past.outcome = 'undone';
    // Work that is still open need not pass the checks of work that is gone.
    if (past.landingIndex !== undefined) state.landings[past.landingIndex] = { checks: [] };
  }
}

function recordParked(state: State, { plan, workflow }: JobState, parked: Parked): void {
  const left = new Set(Object.keys(parked.units));
  if (parked.branch) state.parkedWork.set(parked.branch, { plan: plan.path, workflow, parked, left });
  // Work that the user gave up did not fail, so the next run does not skip it.
  if (parked.cause.kind !== 'user') for (const id of left) planStateOf(state, plan.path).parked.set(id, parked);
}

function atStart(
  startedAt: number,
): Pick<State, `${'jobs' | 'gates' | 'calls'}Started` | 'startedAt' | 'spent' | 'limits' | 'pauses'> {
  const counters = { jobsStarted: 0, gatesStarted: 0, callsStarted: 0, pauses: 0 };
  return { startedAt, ...counters, spent: { costUsd: 0, tokens: 0 }, limits: new Map() };
}
