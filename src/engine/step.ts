import type { EventOf } from '../journal/events.ts';
import type { GateName, GateResult } from '../journal/records.ts';
import type { WaveState } from './wave-state.ts';

export type Step =
  | { kind: 'implement'; units: string[] }
  | { kind: 'agent-failed'; unit: string }
  | { kind: 'gate'; gate: GateName }
  | { kind: 'retry' | 'escalate'; result: GateResult }
  | { kind: 'park'; intent: EventOf<'park.started'> }
  | { kind: 'record' };

/** A workflow's rule for a failed verdict. `failures` counts this one. */
export type Decide = (failures: number, result?: GateResult) => 'retry' | 'escalate';

export function retryUpTo(maxAttempts: number): Decide {
  return (failures, result) => (!result?.final && (maxAttempts === 0 || failures < maxAttempts) ? 'retry' : 'escalate');
}

/** Whether the last `limit` waves were all parked. A limit of 0 never trips. */
export function tripsBreaker(outcomes: ('passed' | 'parked')[], limit: number): boolean {
  return limit > 0 && outcomes.length >= limit && outcomes.slice(-limit).every((outcome) => outcome === 'parked');
}

/** What an open wave needs next. A resume asks the same question of the same state. */
export function nextStep(wave: WaveState, gates: GateName[], decide: Decide): Step {
  if (wave.parking) return { kind: 'park', intent: wave.parking };
  if (wave.sync) return { kind: 'record' };
  const at = (stage: string): string[] => [...wave.units].filter(([, unit]) => unit.stage === stage).map(([id]) => id);
  if (at('due').length > 0) return { kind: 'implement', units: at('due').slice(0, wave.serial ? 1 : undefined) };
  const [failed] = at('failed');
  if (failed !== undefined) return { kind: 'agent-failed', unit: failed };
  for (const name of gates) {
    const gate = wave.gates.get(name);
    // With nothing to verify there is nothing to test either, but a blocked task's mark is still committed.
    if (gate?.skipped || (name === 'wave_test' && wave.gates.get('verify')?.result === null)) continue;
    if (gate?.result === undefined) return { kind: 'gate', gate: name };
    if (gate.result?.status === 'FAIL') return { kind: decide(gate.history.length, gate.result), result: gate.result };
  }
  return { kind: 'record' };
}
