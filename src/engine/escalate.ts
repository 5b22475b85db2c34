import type { GateAgentFailed } from '../gates/gate.ts';
import type { Ending, Escalation, FailedAgent } from '../journal/endings.ts';
import { type AgentFailure, type GateName, type GateResult, isFailure } from '../journal/records.ts';
import type { Wave } from './policy.ts';
import { gateOf } from './wave-state.ts';

// Where the engine cannot go on by itself. Each returns why the wave stops, or null if it goes on.

export type WaveFailure = Extract<Ending, { kind: 'attempts-used' | 'agent-failed' }>;

export function retry({ run, state }: Wave, result: GateResult): void {
  const attempt = gateOf(state, result.gate).history.length + 1;
  run.emit({ type: 'gate.retried', gate: result.gate, units: result.affected, attempt });
}

export async function escalate(wave: Wave, result: GateResult): Promise<WaveFailure | null> {
  const { run, state } = wave;
  const { gate } = result;
  const history = [...gateOf(state, gate).history];
  const escalation: Escalation = { gate, units: result.affected, failures: result.findings.filter(isFailure), history };
  const answer = await run.ask({ kind: 'escalation', ...escalation });
  if (answer === 'retry') {
    run.emit({ type: 'gate.reset', gate });
    retry(wave, result);
  } else if (answer.startsWith('waive:')) {
    run.emit({ type: 'gate.waived', finding: answer.slice('waive:'.length) });
  } else if (
    answer === 'skip-gate' &&
    (await run.ask({ kind: 'tick-unverified', gate, units: [...state.units.keys()] })) === 'go'
  ) {
    run.emit({ type: 'gate.skipped', gate });
  } else {
    run.emit({ type: 'gate.exhausted', gate });
    return { kind: 'attempts-used', ...escalation };
  }
  return null;
}

export async function implementerFailed({ run, state }: Wave, unit: string): Promise<WaveFailure | null> {
  const failure = state.units.get(unit)?.failure as AgentFailure;
  const failed: FailedAgent = {
    role: 'implement',
    units: [unit],
    agent: run.agentsFor('implement')[0].adapter.name,
    failure,
  };
  const answer = await run.ask({ kind: 'agent-failed', ...failed });
  if (answer !== 'stop') {
    run.emit({ type: answer === 'skip' ? 'unit.skipped' : 'unit.retried', unit });
    return null;
  }
  // The next run calls these again, and keeps their siblings' results.
  const units = [...state.units].filter(([, progress]) => progress.stage === 'failed').map(([id]) => id);
  for (const id of units) run.emit({ type: 'unit.retried', unit: id });
  return { kind: 'agent-failed', ...failed, units };
}

export async function judgeFailed(
  { run, state }: Wave,
  gate: GateName,
  error: GateAgentFailed,
): Promise<WaveFailure | null> {
  const { role, failure } = error;
  run.emit({ type: 'gate.broke', gate });
  const failed: FailedAgent = {
    role,
    units: [...state.units.keys()],
    agent: run.agentsFor(role)[0].adapter.name,
    failure,
  };
  return (await run.ask({ kind: 'agent-failed', ...failed })) === 'retry' ? null : { kind: 'agent-failed', ...failed };
}
