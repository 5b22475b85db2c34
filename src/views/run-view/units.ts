import type { Ending } from '../../model/endings.ts';
import type { Entry } from '../../model/events.ts';
import type { Schedule } from '../../model/plan-reports.ts';
import { type AgentFailure, countsAsCall, type GateResult, type Role } from '../../model/records.ts';
import type { UnitJson } from '../../model/unit.ts';
import { ACCEPTANCE } from '../../plans/steps/step-plan.ts';
import { pastJob } from '../../state/history.ts';
import type { JobState } from '../../state/job-state.ts';
import { countedAttempt } from '../../state/operations.ts';
import { FAILURE_WORDS } from '../wording/causes.ts';
import { GATE_NAMES, ROLE_NAMES, unitName } from '../wording/names.ts';
import { parkedLine } from '../wording/parked.ts';
import { type Message, passage } from '../wording/passage.ts';
import { assignedPassage } from '../wording/remote.ts';
import type { RunView, UnitStage, UnitView } from './types.ts';

const SKIPPED: Record<Schedule['skipped'][number]['reason'], UnitStage> = {
  complete: 'earlier',
  manual: 'manual',
  'not-selected': 'skipped',
  parked: 'parked',
  waiting: 'skipped',
};

/** Keeps each unit's stage and history. `job` is the entry's, while it is open. */
export function foldUnits(runView: RunView, entry: Entry, at: number, job?: JobState): void {
  switch (entry.type) {
    case 'plan.scheduled':
      scheduled(runView, entry.schedule);
      break;
    case 'wave.opened':
    case 'wave.resumed':
      runView.opened.push({ index: entry.index, units: Object.keys(entry.units) });
      for (const unit of members(runView, entry)) Object.assign(unit, { job, parkedJob: undefined, stage: 'waiting' });
      break;
    case 'landing.resumed':
      runView.opened.push({ index: 0, units: entry.units });
      set(runView, entry.units, 'merging');
      break;
    case 'wave.stopped':
      for (const unit of members(runView, entry)) if (unit.stage !== 'failed') unit.stage = 'stopped';
      break;
    case 'wave.closed':
      for (const unit of members(runView, entry)) {
        if (unit.stage === 'skipped' || unit.stage === 'parked') continue;
        unit.stage = entry.outcome === 'passed' ? passed(unit) : entry.outcome === 'parked' ? 'parked' : 'stopped';
      }
      break;
    case 'unit.started': {
      const unit = unitOf(runView, entry.unit);
      unit.attempt = countedAttempt(runView.summary, entry);
      goOn(runView, unit);
      unit.stage = entry.attempt > 1 || unit.stage === 'retrying' ? 'retrying' : 'building';
      break;
    }
    case 'task.progress': {
      // The last in the map is the task that it is on.
      const { progress } = unitOf(runView, entry.unit);
      progress.delete(entry.n);
      progress.set(entry.n, entry.state);
      break;
    }
    case 'call.started':
      for (const unit of known(runView, entry.units)) {
        unit.calls.push(...runView.summary.calls.slice(-1));
        if (isBuilder(entry.role)) goOn(runView, unit);
      }
      break;
    case 'call.finished': {
      const { failure } = entry;
      const call = failure && runView.summary.calls.findLast(({ id }) => id === entry.call);
      if (call) for (const unit of known(runView, call.units)) agentFailed(unit, at, call.role, failure);
      break;
    }
    case 'unit.implemented':
    case 'unit.adopted': {
      const unit = unitOf(runView, entry.unit);
      unit.stage = 'built';
      for (const [n, state] of unit.progress) if (state === 'start') unit.progress.delete(n);
      for (const n of entry.claim.completed) unit.progress.set(n, 'done');
      // A unit that only goes to its gates has nothing to claim.
      if (entry.type === 'unit.adopted' && entry.claim.completed.length === 0) break;
      unit.history.push({ kind: 'claim', at, attempt: unit.attemptsInAll, claim: entry.claim });
      break;
    }
    case 'unit.failed': {
      const unit = unitOf(runView, entry.unit);
      unit.stage = entry.failure.kind === 'interrupted' ? 'stopped' : 'failed';
      // Its last call has usually told of this failure.
      if (unit.history.at(-1)?.kind !== 'failure') agentFailed(unit, at, 'implement', entry.failure);
      break;
    }
    case 'unit.skipped':
      set(runView, [entry.unit], 'skipped');
      break;
    case 'gate.started':
      set(runView, entry.units, entry.gate === 'merge' ? 'merging' : 'checking');
      for (const unit of known(runView, entry.units)) goOn(runView, unit);
      break;
    case 'gate.finished':
      for (const id of entry.units) {
        const unit = unitOf(runView, id);
        unit.hasFailed = failedBy(entry.result, id);
        unit.stage = unit.hasFailed ? 'failed' : 'built';
        unit.history.push({ kind: 'gate', at, attempt: unit.attemptsInAll, result: entry.result });
      }
      break;
    case 'gate.retried':
      for (const id of entry.units) {
        const unit = unitOf(runView, id);
        unit.stage = 'retrying';
        unit.hasFailed = false;
        runView.retries++;
        // The first return from the merge queue uses no attempt.
        if (entry.gate !== 'merge' || entry.attempt > 2) unit.attemptsInAll++;
      }
      break;
    case 'gate.skipped':
      for (const unit of members(runView, entry)) {
        tell(unit, at, passage('warn', `! ${GATE_NAMES[entry.gate]} was skipped, not passed`));
        unit.unproven = true;
        unit.hasFailed = false;
      }
      break;
    case 'remote.assigned': {
      const summary = runView.summary.jobs.get(entry.job ?? '');
      const line = summary && assignedPassage(summary);
      if (line) for (const unit of members(runView, entry)) tell(unit, at, line);
      break;
    }
    case 'sync.finished':
      for (const mark of entry.marks) {
        const task = runView.units.get(mark.unit)?.tasks.find(({ n }) => n === mark.n);
        if (task) task.status = mark.status;
      }
      break;
    case 'sync.failed':
      set(runView, entry.units, 'failed');
      break;
    case 'park.started':
      for (const id of Object.keys(entry.parked.units))
        unitOf(runView, id).parkedJob = job && pastJob(job, 'parked', entry.tree);
      break;
    case 'park.finished':
      for (const id of Object.keys(entry.parked.units)) {
        const unit = unitOf(runView, id);
        unit.stage = 'parked';
        tell(unit, at, passage('warn', parkedLine(entry.parked)));
      }
      break;
    case 'plan.checkpoint':
      for (const json of entry.checkpoint.units) {
        const unit = runView.units.get(json.id);
        if (!unit) continue;
        unit.tasks = json.tasks.map((task) => ({ ...task }));
        if (unit.stage === 'blocked') unit.stage = passed(unit);
      }
      break;
    case 'queue.reported':
      set(
        runView,
        entry.report.skipped.map(({ unit }) => unit),
        'skipped',
      );
      break;
    case 'run.ended':
      ended(runView, entry.ending);
      break;
  }
}

/** Whether an agent in this role changes a unit's code. */
export function isBuilder(role: Role): boolean {
  return role === 'implement' || role === 'fix' || role === 'resolve-conflict';
}

/** Work that follows a failure is a retry, even where no gate sent the unit back: after a crash, or on a resume. */
function goOn(runView: RunView, unit: UnitView): void {
  if (!unit.hasFailed) return;
  unit.hasFailed = false;
  unit.attemptsInAll++;
  runView.retries++;
}

function agentFailed(unit: UnitView, at: number, role: Role, failure: AgentFailure): void {
  if (isBuilder(role)) {
    unit.history.push({ kind: 'failure', at, attempt: unit.attemptsInAll, failure });
    unit.hasFailed = countsAsCall(failure);
  } else tell(unit, at, passage('warn', `! The ${ROLE_NAMES[role]} ${FAILURE_WORDS[failure.kind]}`, [failure.detail]));
}

/** Marks in a unit's history where one run gave way to the next. A unit's `calls` are those of one run. */
export function markResume(unit: UnitView, at: number): void {
  const call = unit.calls.at(-1);
  unit.calls = [];
  if (call?.ms === null) tell(unit, at, passage('warn', `! The run died before the ${ROLE_NAMES[call.role]} answered`));
  if (unit.history.length > 0) tell(unit, at, passage('plain', '• A later run resumed it'));
}

function tell(unit: UnitView, at: number, line: Message): void {
  unit.history.push({ kind: 'line', at, attempt: unit.attemptsInAll, passage: line });
}

/** A failed gate counts against the units that it names, or against all if it names none. */
export function failedBy({ status, affected }: GateResult, unit: string): boolean {
  return status === 'FAIL' && (affected.length === 0 || affected.includes(unit));
}

export function unitOf(runView: RunView, id: string): UnitView {
  const found = runView.units.get(id);
  if (found) return found;
  const { plans, feature } = runView.summary;
  const own = feature && { [feature.schedule.id]: 'Evaluation', [`${feature.schedule.id}.merge`]: 'Merge' }[id];
  const unit: UnitView = {
    id,
    name: typeof own === 'string' ? own : unitName(plans.at(-1)?.plan, id),
    title: '',
    plan: plans.at(-1)?.plan.path,
    tasks: [],
    criteria: [],
    dependsOn: [],
    follows: [],
    stage: 'waiting',
    attempt: 1,
    attemptsInAll: 1,
    progress: new Map(),
    history: [],
    calls: [],
  };
  runView.units.set(id, unit);
  return unit;
}

function scheduled(runView: RunView, { plan, units, waves, waits, skipped, feature }: Schedule): void {
  const describe = ({ id, title, tasks, criteria, dependsOn }: UnitJson): UnitView =>
    Object.assign(unitOf(runView, id), {
      // A step plan's phase is named by its title.
      title: plan.format === 'steps' ? '' : title,
      plan: plan.path,
      criteria,
      // The evaluation needs every group, which the edge from the last one says.
      dependsOn: id === feature?.id ? dependsOn.slice(-1) : dependsOn,
      tasks: tasks.map((task) => ({ ...task })),
    });
  for (const json of units) if (json.id !== `${feature?.id}.merge`) describe(json);
  for (const { unit, reason } of skipped) {
    const found = runView.units.get(unit);
    if (found && !found.job && found.stage !== 'done') found.stage = SKIPPED[reason];
  }
  for (const [id, wait] of Object.entries(waits)) {
    const first = 'with' in wait ? [wait.with] : 'on' in wait ? [wait.on].flat() : [];
    const unit = runView.units.get(id);
    if (unit) unit.follows = first.filter((other) => !unit.dependsOn.includes(other));
  }
  runView.planned.push(...waves);
  if (feature?.options.onlyPhases) set(runView, [feature.id], 'skipped');
  else if (feature) runView.planned.push([unitOf(runView, feature.id).id]);
}

/** The ending holds the verdict on the whole plan, whatever the outcome of its job. */
function ended({ units, summary }: RunView, ending: Ending): void {
  const judge = (id: string | undefined, stage: UnitStage): void => {
    const unit = units.get(id ?? '');
    if (unit?.job) unit.stage = stage;
  };
  if (ending.kind === 'finalized') judge(ACCEPTANCE, ending.completed ? 'done' : 'failed');
  if (ending.kind === 'feature' && ending.outcome !== 'success' && ending.outcome !== 'pr-blocked')
    judge(summary.feature?.schedule.id, ending.outcome === 'manual-pending' ? 'manual' : 'failed');
  if (ending.kind === 'verified') for (const unit of units.values()) if (unit.stage === 'built') unit.stage = 'done';
}

function passed({ tasks }: UnitView): UnitStage {
  if (tasks.some(({ status }) => status === 'blocked')) return 'blocked';
  return tasks.some(({ status }) => status === 'manual') ? 'manual' : 'done';
}

function members(runView: RunView, { job }: Entry): UnitView[] {
  return (runView.summary.jobs.get(job ?? '')?.units ?? []).map((id) => unitOf(runView, id));
}

function known({ units }: RunView, ids: string[]): UnitView[] {
  return ids.flatMap((id) => units.get(id) ?? []);
}

function set(runView: RunView, ids: string[], stage: UnitStage): void {
  for (const id of ids) unitOf(runView, id).stage = stage;
}
