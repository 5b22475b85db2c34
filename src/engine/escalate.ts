import type { GateAgentFailed } from '../gates/gate.ts';
import type { Ask, Ending, Escalation, FailedAgent } from '../journal/endings.ts';
import type { Event } from '../journal/events.ts';
import { type AgentFailure, type GateName, type GateResult, isFailure, type Parked } from '../journal/records.ts';
import { beginParking } from './park.ts';
import { type Wave, workerRole } from './policy.ts';
import { Halt } from './run.ts';
import { skipUnit } from './skip.ts';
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
  const cause = { kind: 'gate', gate, failures: escalation.failures } as const;
  if (await parks(wave, result.affected, cause, [{ type: 'gate.exhausted', gate }])) return null;
  const answer = await askOn(wave)({ kind: 'escalation', ...escalation });
  if (answer === 'retry') {
    run.emit({ type: 'gate.reset', gate });
    retry(wave, result);
  } else if (answer.startsWith('waive:')) {
    run.emit({ type: 'gate.waived', finding: answer.slice('waive:'.length) });
  } else if (
    answer === 'skip-gate' &&
    (await askOn(wave)({ kind: 'tick-unverified', gate, units: [...state.units.keys()] })) === 'go'
  ) {
    run.emit({ type: 'gate.skipped', gate });
  } else {
    run.emit({ type: 'gate.exhausted', gate });
    return { kind: 'attempts-used', ...escalation };
  }
  return null;
}

export async function implementerFailed(wave: Wave, unit: string): Promise<WaveFailure | null> {
  const { run, state } = wave;
  const failure = state.units.get(unit)?.failure as AgentFailure;
  const role = workerRole(wave.policy);
  const failed: FailedAgent = { role, units: [unit], agent: run.agentsFor(role)[0].adapter.name, failure };
  if (await parks(wave, [unit], { kind: 'agent', role, failure }, [{ type: 'unit.retried', unit }])) return null;
  const answer = await askOn(wave)({ kind: 'agent-failed', ...failed });
  if (answer !== 'stop') {
    if (answer === 'skip') await skipUnit(wave, unit);
    else run.emit({ type: 'unit.retried', unit });
    return null;
  }
  // The next run calls these again, and keeps their siblings' results.
  const units = [...state.units].filter(([, progress]) => progress.stage === 'failed').map(([id]) => id);
  for (const id of units) run.emit({ type: 'unit.retried', unit: id });
  return { kind: 'agent-failed', ...failed, units };
}

export async function judgeFailed(wave: Wave, gate: GateName, error: GateAgentFailed): Promise<WaveFailure | null> {
  const { run, state } = wave;
  const { role, failure } = error;
  const broke: Event = { type: 'gate.broke', gate };
  if (await parks(wave, [...state.units.keys()], { kind: 'agent', role, failure }, [broke])) return null;
  run.emit(broke);
  const failed: FailedAgent = {
    role,
    units: [...state.units.keys()],
    agent: run.agentsFor(role)[0].adapter.name,
    failure,
  };
  return (await askOn(wave)({ kind: 'agent-failed', ...failed })) === 'retry'
    ? null
    : { kind: 'agent-failed', ...failed };
}

function askOn({ run, policy }: Wave): Ask {
  return policy.unattended ? async () => 'stop' : run.ask;
}

/** Begins to park these units, if that is the workflow's way. */
async function parks(wave: Wave, ids: string[], cause: Parked['cause'], onStop: Event[]): Promise<boolean> {
  const rule = wave.policy.park;
  if (!rule) return false;
  try {
    await rule.before?.(ids, cause);
    await beginParking(wave, rule, ids, cause);
    return true;
  } catch (error) {
    // The work stays where it is, so the next run must go on as after any other stop.
    if (error instanceof Halt) for (const event of onStop) wave.run.emit(event);
    throw error;
  }
}
