import type { CallOutcome } from '../agents/adapter.ts';
import type { Parsed } from '../agents/blocks/block.ts';
import { blockOnlyPrompt, continuePrompt } from '../agents/prompts/block-only.ts';
import type { AgentFailure, Conversation, FailureKind, Role } from '../journal/records.ts';
import type { UnitJson } from '../plans/unit.ts';
import { type Call, makeCall, recordedOutcome } from './call.ts';
import { countsAsCall, recover } from './recovery.ts';
import { Halt, type Run } from './run.ts';

/** Something to get from an agent, in however many calls it takes. */
export interface Request<T> {
  role: Role;
  /** Names it within the wave. Calls that were recorded under it are not made again. */
  key: string;
  units: UnitJson[];
  /** The whole prompt, for a new conversation. */
  prompt(): Promise<string> | string;
  /** A conversation to go on in, and what to say there. */
  followUp?: { agent: string; conversation: Conversation; prompt: string };
  parse(text: string): Parsed<T>;
}

export type Reply<T> =
  | { ok: true; value: T; agent: string; conversation?: Conversation; continued: boolean }
  | { ok: false; failure: AgentFailure };

/** What to send next: more in a conversation, or the whole prompt, perhaps with a word on the last answer. */
interface Turn {
  followUp?: Request<unknown>['followUp'];
  missingBlock?: { problem: string; previousAnswer: string };
}

/** Calls an agent until it gives a valid result block, or has failed. */
export async function request<T>(run: Run, wanted: Request<T>): Promise<Reply<T>> {
  const { role } = wanted;
  const failures: FailureKind[] = [];
  let turn: Turn = { followUp: wanted.followUp };
  let continued = wanted.followUp !== undefined;
  for (;;) {
    const key = `${role} ${wanted.key} ${failures.length}`;
    const recorded = recordedOutcome(run, key);
    const outcome = recorded ?? (await callThrough(run, wanted, key, turn));
    const { agent, conversation } = outcome;
    const parsed = outcome.ok ? wanted.parse(outcome.text) : undefined;
    if (parsed?.ok) return { ok: true, value: parsed.value, agent, conversation, continued };

    const failure: AgentFailure = outcome.ok ? { kind: 'no-result', detail: parsed?.problem ?? '' } : outcome.failure;
    failures.push(failure.kind);
    const how = recover(failures);
    if (how === 'give-up') return { ok: false, failure };
    const units = wanted.units.map((unit) => unit.id);
    if (!recorded) run.emit({ type: 'notice', notice: { kind: 'call-repeated', role, units, failure, how } });
    if (how === 'fresh') {
      turn = {};
      continued = false;
    } else {
      const problem = failure.detail;
      const followUp = conversation && { agent, conversation, prompt: blockOnlyPrompt(run.skills, role, { problem }) };
      turn = { followUp, missingBlock: { problem, previousAnswer: outcome.ok ? outcome.text : '' } };
    }
  }
}

/** Makes the call under this key. A failure that is not the agent's own pauses the run. */
async function callThrough<T>(
  run: Run,
  wanted: Request<T>,
  key: string,
  turn: Turn,
): Promise<CallOutcome & { agent: string }> {
  const agent = run.agentFor(wanted.role);
  const { name } = agent.adapter;
  const outcome = await makeCall(run, agent, await compose(run, wanted, key, turn));
  if (outcome.ok || countsAsCall(outcome.failure)) return { ...outcome, agent: name };
  run.signal.throwIfAborted();
  const units = wanted.units.map((unit) => unit.id);
  throw new Halt({ kind: 'agent-paused', role: wanted.role, units, agent: name, failure: outcome.failure });
}

async function compose<T>(run: Run, wanted: Request<T>, key: string, turn: Turn): Promise<Call> {
  const { role, units } = wanted;
  const { adapter } = run.agentFor(role);
  const cutShort = run.state.wave?.calls.get(key);
  const conversation = cutShort?.outcome?.conversation;
  if (adapter.continues && conversation && cutShort.agent === adapter.name && cutShort.outcome?.usage?.outputTokens) {
    return { role, key, units, conversation, prompt: continuePrompt(run.skills, role) };
  }
  if (adapter.continues && turn.followUp?.agent === adapter.name) {
    return { role, key, units, conversation: turn.followUp.conversation, prompt: turn.followUp.prompt };
  }
  const fullPrompt = await wanted.prompt();
  const prompt = turn.missingBlock
    ? blockOnlyPrompt(run.skills, role, { ...turn.missingBlock, fullPrompt })
    : fullPrompt;
  return { role, key, units, prompt };
}
