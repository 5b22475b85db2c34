import type { GateName, GateResult } from '../../model/records.ts';
import type { JobState } from '../../state/job-state.ts';
import type { JobResult } from '../job.ts';

/** The landing runs these. A failed one comes back to the attempt loop like any other gate. */
const BY_THE_LANDING: GateName[] = ['commit', 'merge'];

export type Step =
  | { kind: 'implement'; units: string[] }
  | { kind: 'rebase' }
  | { kind: 'gate'; gate: GateName }
  | { kind: 'retry'; result: GateResult }
  | JobResult;

/** A workflow's rule for a failed verdict. `failures` counts this one. */
export type Decide = (failures: number, result?: GateResult) => 'retry' | 'escalate';

export function retryUpTo(maxAttempts: number): Decide {
  return (failures, result) => (!result?.final && (maxAttempts === 0 || failures < maxAttempts) ? 'retry' : 'escalate');
}

/** What an open job needs next. A resume asks the same question of the same state. */
export function nextStep(job: JobState, gates: GateName[], decide: Decide): Step {
  if (job.parking) return { kind: 'parking' };
  if (job.sync) return { kind: 'verified' };
  if (job.rebase) return { kind: 'rebase' };
  const at = (stage: string): string[] => [...job.units].filter(([, unit]) => unit.stage === stage).map(([id]) => id);
  if (at('due').length > 0) return { kind: 'implement', units: at('due').slice(0, job.serial ? 1 : undefined) };
  const [failed] = at('failed');
  if (failed !== undefined) return { kind: 'failed', failure: { kind: 'implementer', unit: failed } };
  for (const name of gates) {
    const gate = job.gates.get(name);
    // With nothing to verify there is nothing to test either.
    if (gate?.skipped || (name === 'wave_test' && job.gates.get('verify')?.result === null)) continue;
    const result = gate?.result;
    if (result === undefined && !BY_THE_LANDING.includes(name)) return { kind: 'gate', gate: name };
    if (!gate || result?.status !== 'FAIL') continue;
    // Others landing first is no fault of the work, so the first failed merge uses no attempt.
    const isRetried = decide(gate.history.length - (name === 'merge' ? 1 : 0), result) === 'retry';
    return isRetried ? { kind: 'retry', result } : { kind: 'failed', failure: { kind: 'gate', result } };
  }
  return { kind: 'verified' };
}
