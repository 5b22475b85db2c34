import type { Parsed } from '../../agents/blocks/block.ts';
import { blockOnlyPrompt, continuePrompt } from '../../agents/prompts/skills.ts';
import type { AgentFailure, Conversation, FailureKind, Role } from '../../model/records.ts';
import type { UnitJson } from '../../model/unit.ts';
import { type Agent, jobOf, type Run } from '../run.ts';
import { type Call, recordedOutcome } from './call.ts';
import { type CallRequest, callWithFallback } from './fallback.ts';

/** Something to get from an agent, in however many calls it takes. */
export interface Request<T> {
  role: Role;
  /** Names it within the job. Calls that were recorded under it are not made again. */
  key: string;
  units: UnitJson[];
  /** The whole prompt, for a new conversation. */
  prompt(): Promise<string> | string;
  /** A conversation to continue, and the prompt to send in it. */
  followUp?: { agent: string; conversation: Conversation; prompt: string };
  extras?: Pick<Call, 'mayCommit' | 'env' | 'tools' | 'details' | 'scratch' | 'outlived' | 'mayBeSilent'>;
  /** The attempt number of its first call, for a request outside any job. */
  attempt?: number;
  batch?: CallRequest['batch'];
  named?: CallRequest['named'];
  parse(text: string): Parsed<T>;
}

export type Reply<T> =
  | { ok: true; value: T; agent: string; conversation?: Conversation; continued: boolean; calls: number }
  | { ok: false; failure: AgentFailure };

/** What to send next: a follow-up, or else the whole prompt, with a note if the last answer lacked its result block. */
interface Turn {
  followUp?: Request<unknown>['followUp'];
  missingBlock?: { problem: string; previousAnswer: string };
}

/** How to go on after a call that gave no result. */
export type Recovery = 'block-only' | 'fresh' | 'give-up';

/** Calls an agent until it gives a valid result block, or has failed. */
export async function request<T>(run: Run, wanted: Request<T>): Promise<Reply<T>> {
  const { role, batch } = wanted;
  const units = wanted.units.map((unit) => unit.id);
  const failures: FailureKind[] = [];
  const hasBlock = (message: string): boolean => !wanted.parse(message).missing;
  let turn: Turn = { followUp: wanted.followUp };
  let continued = wanted.followUp !== undefined;
  for (;;) {
    const key = `${role} ${wanted.key} ${failures.length}`;
    const attempt = wanted.attempt && wanted.attempt + failures.length;
    const recorded = recordedOutcome(run, key);
    const outcome =
      recorded ??
      (await callWithFallback(run, {
        role,
        units,
        batch,
        named: wanted.named,
        compose: async (agent) => ({
          ...(await compose(run, agent, wanted, key, turn)),
          ...wanted.extras,
          attempt,
          hasBlock,
        }),
      }));
    const { agent, conversation } = outcome;
    const parsed = outcome.ok ? wanted.parse(outcome.text) : undefined;
    if (parsed?.ok)
      return { ok: true, value: parsed.value, agent, conversation, continued, calls: failures.length + 1 };

    const failure: AgentFailure = outcome.ok ? { kind: 'no-result', detail: parsed?.problem ?? '' } : outcome.failure;
    failures.push(failure.kind);
    const how = recover(failures);
    if (how === 'give-up') return { ok: false, failure };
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

async function compose<T>(run: Run, { adapter }: Agent, wanted: Request<T>, key: string, turn: Turn): Promise<Call> {
  const { role, units } = wanted;
  // If a usage limit or a stop interrupted the call with this key, its conversation is continued.
  const earlier = jobOf(run)?.calls.get(key);
  const cutShort = adapter.continues && earlier?.agent === adapter.name ? earlier.outcome : undefined;
  const conversation = cutShort?.conversation;
  if (conversation && cutShort.active) {
    return { role, key, units, conversation, active: true, prompt: continuePrompt(run.skills, role) };
  }
  if (adapter.continues && turn.followUp?.agent === adapter.name) {
    return { role, key, units, conversation: conversation ?? turn.followUp.conversation, prompt: turn.followUp.prompt };
  }
  const fullPrompt = await wanted.prompt();
  const prompt = turn.missingBlock
    ? blockOnlyPrompt(run.skills, role, { ...turn.missingBlock, fullPrompt })
    : fullPrompt;
  return { role, key, units, conversation, prompt };
}

/** Decides from the failures of one request so far, the latest last. */
export function recover(failures: FailureKind[]): Recovery {
  const restarts = failures.filter(needsRestart);
  const latest = failures.at(-1);
  // An overflowed or lost conversation is not the agent's fault, but after two restarts another will not help.
  if (latest && needsRestart(latest)) return restarts.length <= 2 ? 'fresh' : 'give-up';
  const faults = failures.filter((kind) => !needsRestart(kind));
  const askedForBlock = faults[0] === 'no-result';
  if (askedForBlock && faults.length === 1) return 'block-only';
  return faults.length === (askedForBlock ? 2 : 1) ? 'fresh' : 'give-up';
}

function needsRestart(kind: FailureKind): boolean {
  return kind === 'overflow' || kind === 'lost-conversation';
}
