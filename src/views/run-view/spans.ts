import type { Operation } from '../../state/operations.ts';
import { capital } from '../format.ts';
import { agentHeadline } from '../wording/causes.ts';
import { GATE_NAMES, ROLE_NAMES } from '../wording/names.ts';
import type { RunView, Span } from './types.ts';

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
    case 'check':
      return { kind: 'check', lane: 'Checks', label: operation.command, ...time };
    case 'browser':
      return { kind: 'check', lane: 'Browser', label: 'Wave test', ...time };
    case 'wait':
      return { kind: 'wait', lane: 'Waiting', label: agentHeadline(operation), until: operation.until, ...time };
    case 'question':
      return { kind: 'wait', lane: 'Waiting', label: 'A question waits in the terminal', ...time };
    case 'retry': {
      const { unit, gate, attempt } = operation;
      const label = `${GATE_NAMES[gate]} sent it back for attempt ${attempt}`;
      return { kind: 'retry', lane: laneOf(runView, unit), unit, label, ...time };
    }
  }
}

function laneOf({ summary, units }: RunView, unit: string): string {
  return unit === summary.feature?.schedule.id ? 'Fixer' : (units.get(unit)?.name ?? unit);
}
