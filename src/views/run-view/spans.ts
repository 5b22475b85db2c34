import type { Operation } from '../../state/operations.ts';
import { workerOf } from '../../state/run-summary.ts';
import { capital, list } from '../format.ts';
import { agentHeadline } from '../wording/causes.ts';
import { mergeReturnText } from '../wording/isolated.ts';
import { GATE_NAMES, ROLE_NAMES } from '../wording/names.ts';
import { proofRunText } from '../wording/proof.ts';
import { installName } from '../wording/workspaces.ts';
import type { RunView, Span } from './types.ts';
import { isBuilder } from './units.ts';

/** An operation as the timeline shows it. An isolated job has its checks and reviews in its unit's lane. */
export function spanOf(runView: RunView, operation: Operation): Span {
  const { summary } = runView;
  const span = plainSpan(runView, operation);
  span.worker = operation.to === null ? workerOf(summary, operation) : operation.worker;
  const job = summary.jobs.get(operation.job ?? '');
  const unit = job?.workspace && job.units[0];
  return unit && (span.kind === 'check' || span.kind === 'judge')
    ? { ...span, unit, lane: laneOf(runView, unit) }
    : span;
}

function plainSpan(runView: RunView, operation: Operation): Span {
  const { from, to, failed } = operation;
  const time = { from, to, failed };
  switch (operation.kind) {
    case 'call': {
      const { role, units, agent, model, dir, attempt } = operation;
      const unit = isBuilder(role) ? units[0] : undefined;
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
      return { kind: 'merge', lane: 'Merge queue', label: `${list(operation.units)} in the merge queue`, ...time };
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
