import type { Ask, Escalation, FailedAgent } from '../../model/endings.ts';
import type { Event } from '../../model/events.ts';
import {
  type AgentFailure,
  type GateResult,
  isFailure,
  needsPerson,
  type Parked,
  type Role,
} from '../../model/records.ts';
import { gateOf } from '../../state/job-state.ts';
import { askApproval } from '../job/approval.ts';
import { sendBack } from '../job/run-job.ts';
import { skipUnit } from '../job/skip-unit.ts';
import { type Failure, implementerRole, type Job, type JobFailure } from '../job.ts';
import { Halt } from '../run.ts';
import { beginParking } from './park.ts';

/** Parks, asks or stops, as the job's spec says. Returns why the job stops, or null if it goes on. */
export function handleFailure(job: Job, failure: Failure): Promise<JobFailure | null> {
  if (failure.kind === 'gate') return attemptsUsed(job, failure.result);
  return failure.kind === 'implementer' ? implementerFailed(job, failure.unit) : judgeFailed(job, failure);
}

async function attemptsUsed(job: Job, result: GateResult): Promise<JobFailure | null> {
  const { run, state } = job;
  const { gate } = result;
  const history = [...gateOf(state, gate).history];
  const escalation: Escalation = { gate, units: result.affected, failures: result.findings.filter(isFailure), history };
  const cause = { kind: 'gate', gate, failures: escalation.failures } as const;
  if (await parks(job, result.affected, cause, [{ type: 'gate.exhausted', gate }])) return null;
  const answer = await askOn(job)({ kind: 'escalation', ...escalation });
  if (answer === 'retry') {
    // Sending work back from the merge queue resets its workspace, so a fix that the user made there is verified instead.
    const fixed =
      gate === 'merge' ? await run.tree.changes(result.tree, (await run.tree.snapshot(state.base)).tree) : [];
    run.emit({ type: 'gate.reset', gate });
    if (fixed.length > 0) run.emit({ type: 'wave.changed', paths: fixed.map(({ path }) => path) });
    else sendBack(job, result);
  } else if (answer.startsWith('waive:')) {
    run.emit({ type: 'gate.waived', finding: answer.slice('waive:'.length) });
  } else if (
    answer === 'skip-gate' &&
    (await askOn(job)({ kind: 'tick-unverified', gate, units: [...state.units.keys()] })) === 'go'
  ) {
    run.emit({ type: 'gate.skipped', gate });
  } else {
    run.emit({ type: 'gate.exhausted', gate });
    return { kind: 'attempts-used', ...escalation };
  }
  return null;
}

async function implementerFailed(job: Job, unit: string): Promise<JobFailure | null> {
  const { run, state } = job;
  const failure = state.units.get(unit)?.failure as AgentFailure;
  const role = implementerRole(job);
  const failed: FailedAgent = { role, units: [unit], agent: lastAgent(job, role, unit), failure };
  if (await parks(job, [unit], { kind: 'agent', role, failure }, [{ type: 'unit.retried', unit }])) return null;
  const answer = await askOn(job)({ kind: 'agent-failed', ...failed });
  if (answer !== 'stop') {
    if (answer === 'skip') await skipUnit(job, unit);
    else run.emit({ type: 'unit.retried', unit });
    return null;
  }
  // The next run calls these again, and keeps their siblings' results.
  const units = [...state.units].filter(([, progress]) => progress.stage === 'failed').map(([id]) => id);
  for (const id of units) run.emit({ type: 'unit.retried', unit: id });
  return { kind: 'agent-failed', ...failed, units };
}

async function judgeFailed(
  job: Job,
  { gate, role, failure }: Extract<Failure, { kind: 'judge' }>,
): Promise<JobFailure | null> {
  const { run, state } = job;
  const broke: Event = { type: 'gate.broke', gate };
  if (await parks(job, [...state.units.keys()], { kind: 'agent', role, failure }, [broke])) return null;
  run.emit(broke);
  const failed: FailedAgent = {
    role,
    units: [...state.units.keys()],
    agent: lastAgent(job, role),
    failure,
  };
  return (await askOn(job)({ kind: 'agent-failed', ...failed })) === 'retry'
    ? null
    : { kind: 'agent-failed', ...failed };
}

/** The agent that made the role's last call. It may be a fallback, or be installed only on a worker. */
function lastAgent({ state }: Job, role: Role, unit?: string): string {
  const calls = [...state.calls.values()].filter((call) => call.role === role && (!unit || call.units.includes(unit)));
  return calls.sort((a, b) => a.ts.localeCompare(b.ts)).at(-1)?.agent ?? 'the agent';
}

function askOn({ run, spec }: Job): Ask {
  return spec.onFailure.kind === 'ask' ? run.ask : async () => 'stop';
}

/** Begins to park these units, if that is the workflow's way. True too if the user sends them back instead. */
async function parks(job: Job, ids: string[], cause: Parked['cause'], onStop: Event[]): Promise<boolean> {
  const { onFailure, forPerson, gates } = job.spec;
  const rule = (needsPerson(cause) && forPerson) || onFailure;
  if (rule.kind !== 'park') return false;
  try {
    const asks = cause.kind === 'agent' && gates.some((gate) => gate.kind === 'verify' && gate.approval);
    if (asks && (await askApproval(job, undefined, cause.failure)) === 'sent-back') return true;
    // Nobody else uses an isolated job's workspace.
    await beginParking(job, job.checkout ? { ...rule, ownsTree: true } : rule, ids, cause);
    return true;
  } catch (error) {
    // The work stays where it is, so the next run must go on as after any other stop.
    if (error instanceof Halt) for (const event of onStop) job.run.emit(event);
    throw error;
  }
}
