import type { CallOutcome } from '../../agents/adapter.ts';
import type { FailedAgent } from '../../model/endings.ts';
import type { Role } from '../../model/records.ts';
import { countsAsCall } from '../../model/records.ts';
import { sleepUntil } from '../../system/clock.ts';
import { type Agent, Halt, type Run } from '../run.ts';
import { checkBudget, costShare } from './budget.ts';
import { type Call, makeCall } from './call.ts';
import { decideOutage } from './outage.ts';

export interface CallRequest {
  role: Role;
  units: string[];
  /** The calls that run at once with this one, itself included. When one of them pauses the run, none goes on waiting. */
  batch?: { size: number; paused: AbortSignal };
  compose(agent: Agent): Promise<Call>;
}

/**
 * Gets one call through to an agent: past usage limits, by a fallback or by sleeping, and past outages.
 * None of that counts against the work. What waiting cannot mend pauses the run.
 */
export async function callWithFallback(run: Run, wanted: CallRequest): Promise<CallOutcome & { agent: string }> {
  const { role, units, batch } = wanted;
  const failures: string[] = [];
  for (;;) {
    const agent = await freeAgent(run, wanted);
    const { name } = agent.adapter;
    const call = await wanted.compose(agent);
    checkBudget(run);
    const outcome = await makeCall(run, agent, { ...call, maxCostUsd: costShare(run, batch?.size ?? 1) });
    if (outcome.ok || countsAsCall(outcome.failure)) return { ...outcome, agent: name };
    run.signal.throwIfAborted();
    const { failure } = outcome;
    // It has spent its share. Whether the run's budget is spent too shows on the next turn.
    if (failure.kind === 'budget' && run.settings.budget.costUsd !== undefined && outcome.usage?.costUsd) continue;

    const failed: FailedAgent = { role, units, agent: name, failure };
    const cause = `${name} ${failure.kind}`;
    const outage = decideOutage(
      failure,
      failures.filter((one) => one === cause).length,
      run.clock.now(),
      Math.random(),
    );
    failures.push(cause);
    if (outage.kind === 'pause') throw new Halt({ kind: 'agent-paused', ...failed });
    if (outage.kind === 'rest') run.emit({ type: 'agent.limited', agent: name, until: outage.until, failure });
    else await wait(run, wanted, failed, outage.until);
  }
}

/** The role's own agent, else the first fallback that is not at its limit, else whichever is free first. */
async function freeAgent(run: Run, wanted: CallRequest): Promise<Agent> {
  const { role, units } = wanted;
  const agents = run.agentsFor(role);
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
    for (const { agent, until, failure } of limits
      .flatMap((limit) => limit ?? [])
      .sort((a, b) => a.until - b.until)
      .slice(0, 1)) {
      const failed: FailedAgent = { role, units, agent, failure };
      if (!run.settings.wait) throw new Halt({ kind: 'agent-paused', ...failed });
      await wait(run, wanted, failed, until);
    }
  }
}

async function wait(run: Run, { batch }: CallRequest, failed: FailedAgent, until: number): Promise<void> {
  if (until > run.state.startedAt + (run.settings.budget.ms ?? Infinity)) {
    throw new Halt({ kind: 'agent-paused', ...failed, beyondBudget: true });
  }
  const signal = AbortSignal.any([run.signal, ...(batch ? [batch.paused] : [])]);
  signal.throwIfAborted();
  const { role, units } = failed;
  run.emit({ type: 'wait.started', ...failed, until });
  const from = run.clock.now();
  await sleepUntil(run.clock, until, signal);
  run.emit({ type: 'wait.finished', role, units, ms: run.clock.now() - from });
  signal.throwIfAborted();
}
