import type { CallOutcome } from '../../agents/adapter.ts';
import type { FailedAgent } from '../../model/endings.ts';
import { type AgentFailure, countsAsCall, type Role } from '../../model/records.ts';
import type { Implementer } from '../../model/unit.ts';
import { sleepUntil } from '../../system/clock.ts';
import { type Agent, Halt, type Run, steeredAway } from '../run.ts';
import { withinBudget } from './budget.ts';
import { type Call, makeCall } from './call.ts';

export interface CallRequest {
  role: Role;
  units: string[];
  named?: Implementer;
  /** How many calls run at once, including this one. `paused` ends their waits when one of them pauses the run. */
  batch?: { size: number; paused: AbortSignal };
  compose(agent: Agent): Promise<Call>;
}

/** What to do about a failure of the service rather than of the agent. */
export type Outage = { kind: 'rest' | 'back-off'; until: number } | { kind: 'pause' };

const SECOND = 1000;
const MINUTE = 60 * SECOND;
/** The least waits for usage limits in a row. Only the first may be cut short by a stated reset time. */
const LIMIT_WAITS = [2 * SECOND, 10 * SECOND, MINUTE, 5 * MINUTE, 15 * MINUTE, 30 * MINUTE];
const MAX_BACKOFFS = 5;

/**
 * Makes one call. At a usage limit it switches to a fallback agent or sleeps, and in an outage it backs off.
 * None of that uses an attempt. A failure that waiting cannot fix pauses the run.
 */
export async function callWithFallback(run: Run, wanted: CallRequest): Promise<CallOutcome & { agent: string }> {
  const { role, units, batch } = wanted;
  const failures: string[] = [];
  for (;;) {
    const agent = await freeAgent(run, wanted);
    const { name } = agent.adapter;
    const call = await wanted.compose(agent);
    const outcome = await withinBudget(run, batch?.size ?? 1, (maxCostUsd) =>
      makeCall(run, agent, { ...call, maxCostUsd }),
    );
    if (outcome.ok || countsAsCall(outcome.failure)) return { ...outcome, agent: name };
    run.signal.throwIfAborted();
    const { failure } = outcome;
    // The call used up its share of the budget. The next iteration checks the run's whole budget.
    if (failure.kind === 'budget' && run.settings.budget.costUsd !== undefined && outcome.usage?.costUsd) continue;

    const failed: FailedAgent = { role, units, agent: name, failure };
    const cause = `${name} ${failure.kind}`;
    const earlier = failures.filter((one) => one === cause).length;
    const outage = decideOutage(failure, earlier, run.clock.now(), Math.random());
    failures.push(cause);
    if (outage.kind === 'pause') throw new Halt({ kind: 'agent-paused', ...failed });
    if (outage.kind === 'rest') run.emit({ type: 'agent.limited', agent: name, until: outage.until, failure });
    else await wait(run, wanted, failed, outage.until);
  }
}

/** The role's own agent, else the first fallback that is not at its limit, else whichever is free first. */
async function freeAgent(run: Run, wanted: CallRequest): Promise<Agent> {
  const { role, units } = wanted;
  const agents = run.agentsFor(role, wanted.named);
  for (;;) {
    const limits = agents.map(({ adapter }) => run.state.limits.get(adapter.name));
    const free = agents.find((_, at) => (limits[at]?.until ?? 0) <= run.clock.now());
    if (free && free !== agents[0]) {
      run.emit({
        type: 'notice',
        notice: { kind: 'handed-over', role, units, from: agents[0].adapter.name, to: free.adapter.name },
      });
    }
    if (free) return free;
    const [soonest] = limits.flatMap((limit) => limit ?? []).sort((a, b) => a.until - b.until);
    if (!soonest) continue;
    const failed: FailedAgent = { role, units, agent: soonest.agent, failure: soonest.failure };
    if (!run.settings.wait) throw new Halt({ kind: 'agent-paused', ...failed });
    await wait(run, wanted, failed, soonest.until);
  }
}

async function wait(run: Run, { batch }: CallRequest, failed: FailedAgent, until: number): Promise<void> {
  if (until > run.state.startedAt + (run.settings.budget.ms ?? Infinity)) {
    throw new Halt({ kind: 'agent-paused', ...failed, beyondBudget: true });
  }
  const signal = AbortSignal.any([run.signal, steeredAway(run, failed.units), ...(batch ? [batch.paused] : [])]);
  signal.throwIfAborted();
  const { role, units } = failed;
  run.emit({ type: 'wait.started', ...failed, until });
  const from = run.clock.now();
  await sleepUntil(run.clock, until, signal);
  run.emit({ type: 'wait.finished', role, units, ms: run.clock.now() - from });
  signal.throwIfAborted();
}

/**
 * `rest` takes the agent out of service for every caller; `back-off` delays this call alone.
 * `earlier` counts the same failure in a row before this one, and `jitter` lies in [0, 1).
 */
export function decideOutage(failure: AgentFailure, earlier: number, now: number, jitter: number): Outage {
  if (failure.kind === 'usage-limit') {
    const { resetAt = 0 } = failure;
    if (resetAt > now && earlier === 0) return { kind: 'rest', until: resetAt };
    return { kind: 'rest', until: Math.max(resetAt, now + (LIMIT_WAITS[earlier] ?? 30 * MINUTE)) };
  }
  if (failure.kind !== 'overload' || earlier >= MAX_BACKOFFS) return { kind: 'pause' };
  return { kind: 'back-off', until: now + Math.round(SECOND * 2 ** earlier * (1 + jitter)) };
}
