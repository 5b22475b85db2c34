import type { Gate } from '../../gates/gate.ts';
import { GateAgentFailed } from '../../gates/gate.ts';
import type { GateName, GateResult } from '../../model/records.ts';
import { gateOf } from '../../state/job-state.ts';
import { installIfStale } from '../checks/dependencies.ts';
import { runOnWorker } from '../executors/remote-job.ts';
import type { Failure, Job, JobResult } from '../job.ts';
import { UnitSkipped } from '../steering.ts';
import { followUserCommits } from '../user-work/commits.ts';
import { gatesOf } from './gates.ts';
import { implementUnits } from './implement.ts';
import type { Decide } from './next-step.ts';
import { nextStep, retryUpTo } from './next-step.ts';
import { withdrawStalePasses } from './recheck.ts';
import { followRewording } from './reworded.ts';
import { runGate } from './run-gate.ts';
import { isSteered, parkSkipped, passOnNotes } from './steer.ts';
import { rebaseJob } from './workspace.ts';

/**
 * The attempt loop: implement, then the gates, until they pass or the job cannot go on. Each turn asks the journal's
 * fold what comes next, so a resumed job and an unbroken one take the same path. With workers, one of them runs this
 * same loop from the first step that needs an agent or a check, and the loop here goes on from what it has journalled.
 */
export async function runJob(job: Job): Promise<JobResult> {
  const { run, state, spec } = job;
  for (;;) {
    const broken = state.remote && (await runOnWorker(job));
    if (broken) return { kind: 'failed', failure: broken };
    await run.onWorker?.betweenSteps();
    run.signal.throwIfAborted();
    if (!state.rebase) await followUserCommits(run, state);
    if (!spec.readOnly) await installIfStale(run);
    if (!state.rebase) await followRewording(job);
    const gates = gatesOf(job);
    const names = gates.map(({ name }) => name);
    const byTheLanding: GateName[] = spec.landing.commit ? ['commit', 'merge'] : ['merge'];
    const step = nextStep(state, [...names, ...byTheLanding], retryRule(job));
    if (step.kind !== 'rebase' && isSteered(job)) {
      if (await parkSkipped(job)) continue;
      // A failed verdict goes back first, so that one turn answers both it and the note.
      if (step.kind === 'retry') sendBack(job, step.result);
      else passOnNotes(job);
      continue;
    }
    if ((step.kind === 'gate' || step.kind === 'verified') && (await withdrawStalePasses(job))) continue;
    if (run.workers && job.checkout && (step.kind === 'implement' || step.kind === 'gate')) {
      const failure = await runOnWorker(job);
      if (failure) return { kind: 'failed', failure };
      continue;
    }
    switch (step.kind) {
      case 'implement':
        await implementUnits(job, step.units);
        break;
      case 'rebase':
        await rebaseJob(job);
        break;
      case 'gate': {
        const failure = await tryGate(job, gates[names.indexOf(step.gate)] as Gate);
        if (failure) return { kind: 'failed', failure };
        break;
      }
      case 'retry':
        sendBack(job, step.result);
        break;
      default:
        return step;
    }
  }
}

/** Sends the units that a verdict affects back to their implementers. */
export function sendBack({ run, state }: Job, result: GateResult): void {
  const attempt = gateOf(state, result.gate).history.length + 1;
  run.emit({ type: 'gate.retried', gate: result.gate, units: result.affected, attempt });
}

function retryRule({ spec: { maxAttempts }, state, extensions }: Job): Decide {
  if (maxAttempts !== 'custom') return retryUpTo(maxAttempts);
  return () => (extensions.retries?.(state) ? 'retry' : 'escalate');
}

async function tryGate(job: Job, gate: Gate): Promise<Failure | null> {
  const { head } = job.state.base;
  try {
    await runGate(job, gate);
  } catch (error) {
    if (error instanceof UnitSkipped) job.run.emit({ type: 'gate.broke', gate: gate.name });
    if (!(error instanceof GateAgentFailed)) throw error;
    const { role, failure } = error;
    if (failure.kind !== 'void' || job.state.base.head === head)
      return { kind: 'judge', gate: gate.name, role, failure };
    // It was the user's commit that changed the tree under the gate's agent, so the gates run again.
    job.run.emit({ type: 'gate.broke', gate: gate.name });
  }
  return null;
}
