import type { Ending } from '../../model/endings.ts';
import type { Entry } from '../../model/events.ts';
import type { Schedule } from '../../model/plan-reports.ts';
import type { GateResult } from '../../model/records.ts';
import type { UnitJson } from '../../model/unit.ts';
import { ACCEPTANCE } from '../../plans/steps/step-plan.ts';
import type { JobState } from '../../state/job-state.ts';
import type { Operation } from '../../state/operations.ts';
import { countedAttempt } from '../../state/operations.ts';
import { capital, list } from '../format.ts';
import { agentHeadline } from '../wording/causes.ts';
import { mergeReturnText } from '../wording/isolated.ts';
import { GATE_NAMES, ROLE_NAMES, unitName } from '../wording/names.ts';
import { parkedLine } from '../wording/parked.ts';
import { passage } from '../wording/passage.ts';
import { proofRunText } from '../wording/proof.ts';
import { assignedPassage } from '../wording/remote.ts';
import { installName } from '../wording/workspaces.ts';
import type { RunView, Span, UnitStage, UnitView } from './types.ts';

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
      for (const unit of members(runView, entry)) Object.assign(unit, { job, stage: 'waiting' });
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
      for (const id of entry.units) runView.units.get(id)?.calls.push(...runView.summary.calls.slice(-1));
      break;
    case 'unit.implemented':
    case 'unit.adopted': {
      const unit = unitOf(runView, entry.unit);
      unit.stage = 'built';
      for (const [n, state] of unit.progress) if (state === 'start') unit.progress.delete(n);
      for (const n of entry.claim.completed) unit.progress.set(n, 'done');
      // A unit that only goes to its gates has nothing to claim.
      if (entry.type === 'unit.adopted' && entry.claim.completed.length === 0) break;
      unit.history.push({ kind: 'claim', at, attempt: unit.attempt, claim: entry.claim });
      break;
    }
    case 'unit.failed': {
      const unit = unitOf(runView, entry.unit);
      unit.stage = entry.failure.kind === 'interrupted' ? 'stopped' : 'failed';
      unit.history.push({ kind: 'failure', at, attempt: unit.attempt, failure: entry.failure });
      break;
    }
    case 'unit.skipped':
      set(runView, [entry.unit], 'skipped');
      break;
    case 'gate.started':
      set(runView, entry.units, entry.gate === 'merge' ? 'merging' : 'checking');
      break;
    case 'gate.finished':
      for (const id of entry.units) {
        const unit = unitOf(runView, id);
        unit.stage = failedBy(entry.result, id) ? 'failed' : 'built';
        unit.history.push({
          kind: 'gate',
          at,
          attempt: entry.result.gate === 'merge' ? unit.attempt : entry.attempt,
          result: entry.result,
        });
      }
      break;
    case 'gate.retried':
      set(runView, entry.units, 'retrying');
      break;
    case 'gate.skipped':
      for (const unit of members(runView, entry)) {
        const line = passage('warn', `! ${GATE_NAMES[entry.gate]} was skipped, not passed`);
        unit.history.push({ kind: 'line', at, attempt: unit.attempt, passage: line });
        unit.unproven = true;
      }
      break;
    case 'remote.assigned': {
      const summary = runView.summary.jobs.get(entry.job ?? '');
      const line = summary && assignedPassage(summary);
      if (line)
        for (const unit of members(runView, entry))
          unit.history.push({ kind: 'line', at, attempt: unit.attempt, passage: line });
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
    case 'park.finished':
      for (const id of Object.keys(entry.parked.units)) {
        const unit = unitOf(runView, id);
        const line = passage('warn', parkedLine(entry.parked));
        unit.stage = 'parked';
        unit.history.push({ kind: 'line', at, attempt: unit.attempt, passage: line });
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

/** A failed gate counts against the units that it names, or against all if it names none. */
export function failedBy({ status, affected }: GateResult, unit: string): boolean {
  return status === 'FAIL' && (affected.length === 0 || affected.includes(unit));
}

export function unitOf(runView: RunView, id: string): UnitView {
  const known = runView.units.get(id);
  if (known) return known;
  const { plans, feature } = runView.summary;
  const own = feature && { [feature.schedule.id]: 'Evaluation', [`${feature.schedule.id}.merge`]: 'Merge' }[id];
  const unit: UnitView = {
    id,
    name: typeof own === 'string' ? own : unitName(plans.at(-1)?.plan, id),
    title: '',
    tasks: [],
    criteria: [],
    dependsOn: [],
    follows: [],
    stage: 'waiting',
    attempt: 1,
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
      criteria,
      // The evaluation needs every group, which the edge from the last one says.
      dependsOn: id === feature?.id ? dependsOn.slice(-1) : dependsOn,
      tasks: tasks.map((task) => ({ ...task })),
    });
  for (const json of units) if (json.id !== `${feature?.id}.merge`) describe(json);
  for (const { unit, reason } of skipped) {
    const known = runView.units.get(unit);
    if (known && !known.job && known.stage !== 'done') known.stage = SKIPPED[reason];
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

function set(runView: RunView, ids: string[], stage: UnitStage): void {
  for (const id of ids) unitOf(runView, id).stage = stage;
}

/** An operation as the timeline shows it. */
export function spanOf(runView: RunView, operation: Operation): Span {
  const { from, to, failed } = operation;
  const time = { from, to, failed };
  switch (operation.kind) {
    case 'call': {
      const { role, units, agent, model, dir, attempt } = operation;
      const unit = ['implement', 'fix', 'resolve-conflict'].includes(role) ? units[0] : undefined;
      const label = capital(ROLE_NAMES[role]);
      const call = { role, units, agent: model ? `${agent}, ${model}` : agent, dir, attempt };
      return { kind: unit ? 'build' : 'judge', lane: unit ? laneOf(runView, unit) : label, label, unit, call, ...time };
    }
    case 'check': {
      const { proof, command } = operation;
      const label = proof ? proofRunText({ ...proof, command }) : checkLabel(runView, operation);
      return { kind: 'check', lane: 'Checks', label, ...time };
    }
    case 'merge':
      return { kind: 'wait', lane: 'Merge queue', label: `${list(operation.units)} in the merge queue`, ...time };
    case 'install':
      return { kind: 'wait', lane: 'Installs', label: installName(operation.root), ...time };
    case 'browser':
      return { kind: 'check', lane: 'Browser', label: 'Wave test', ...time };
    case 'wait':
      return { kind: 'wait', lane: 'Waiting', label: agentHeadline(operation), until: operation.until, ...time };
    case 'question':
      return { kind: 'wait', lane: 'Waiting', label: 'A question waits in the terminal', ...time };
    case 'retry': {
      const { unit, gate, attempt } = operation;
      const label =
        gate === 'merge'
          ? `Merge: ${mergeReturnText(attempt, 0)}`
          : `${GATE_NAMES[gate]} sent it back for attempt ${attempt}`;
      return { kind: 'retry', lane: laneOf(runView, unit), unit, label, ...time };
    }
  }
}

function checkLabel({ summary }: RunView, { job, command, merged }: Operation & { kind: 'check' }): string {
  const { workspace, units = [] } = summary.jobs.get(job ?? '') ?? {};
  return workspace ? `${list(units)}${merged ? ', merged' : ''}: ${command}` : command;
}

function laneOf({ summary, units }: RunView, unit: string): string {
  return unit === summary.feature?.schedule.id ? 'Fixer' : (units.get(unit)?.name ?? unit);
}
