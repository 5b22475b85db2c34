import { CommitRefused } from '../gates/commit/commit.ts';
import { type Gate, GateAgentFailed } from '../gates/gate.ts';
import type { Mark } from '../plans/unit.ts';
import { installIfStale } from './dependencies.ts';
import { escalate, implementerFailed, judgeFailed, retry, type WaveFailure } from './escalate.ts';
import { implementUnits } from './implement.ts';
import { judge } from './judge.ts';
import { suspendWave } from './open.ts';
import { finishParking } from './park.ts';
import { unitsOf, type Wave } from './policy.ts';
import { withdrawStalePasses } from './recheck.ts';
import { record } from './record.ts';
import { Halt } from './run.ts';
import { nextStep, type Step } from './step.ts';
import { followUserCommits } from './user-commits.ts';

export type WaveOutcome = { kind: 'passed'; marks: Mark[] } | { kind: 'parked' } | WaveFailure;

/**
 * The attempt loop: implement, gates, record. Each turn asks the journal's fold what comes next,
 * so a resumed wave and an unbroken one take the same path. A wave that does not pass stays open.
 */
export async function runWave(wave: Wave): Promise<WaveOutcome> {
  try {
    for (;;) {
      wave.run.signal.throwIfAborted();
      await followUserCommits(wave.run, wave.state);
      if (!wave.policy.onlyLooks) await installIfStale(wave.run);
      const units = unitsOf(wave);
      const gates = units.length > 0 ? wave.policy.gates(units) : [];
      const names = gates.map((gate) => gate.name);
      const step = nextStep(wave.state, names, wave.policy.decide);
      if ((step.kind === 'gate' || step.kind === 'record') && (await withdrawStalePasses(wave))) continue;
      const outcome = await take(wave, step, gates);
      if (!outcome) continue;
      if (outcome.kind !== 'passed') await suspendWave(wave);
      return outcome;
    }
  } catch (error) {
    // After an error that nobody foresaw, git is left alone, and the next run treats this one as killed.
    if (error instanceof Halt) await suspendWave(wave).catch(() => {});
    throw error;
  }
}

async function runGate(wave: Wave, gate: Gate): Promise<WaveFailure | null> {
  const { head } = wave.state.base;
  try {
    await judge(wave, gate);
  } catch (error) {
    if (error instanceof CommitRefused) throw new Halt({ kind: 'commit-refused', ...error.refusal });
    if (!(error instanceof GateAgentFailed)) throw error;
    if (error.failure.kind !== 'void' || wave.state.base.head === head) return judgeFailed(wave, gate.name, error);
    // It was the user's commit that changed the tree under the gate's agent, so the gates run again.
    wave.run.emit({ type: 'gate.broke', gate: gate.name });
  }
  return null;
}

async function take(wave: Wave, step: Step, gates: Gate[]): Promise<WaveOutcome | null> {
  switch (step.kind) {
    case 'implement':
      await implementUnits(wave, step.units);
      return null;
    case 'agent-failed':
      return implementerFailed(wave, step.unit);
    case 'gate':
      return runGate(wave, gates.find((gate) => gate.name === step.gate) as Gate);
    case 'retry':
      retry(wave, step.result);
      return null;
    case 'escalate':
      return escalate(wave, step.result);
    case 'park':
      return (await finishParking(wave, step.intent)) ? { kind: 'parked' } : null;
    case 'record':
      return { kind: 'passed', marks: wave.policy.ticks === false ? [] : await record(wave) };
  }
}
