import { setTimeout } from 'node:timers/promises';
import type {
  ClientContext,
  RequestPermissionRequest,
  RequestPermissionResponse,
  StopReason,
} from '@agentclientprotocol/sdk';
import type { ProcessSpec } from '../../../system/process/spec.ts';
import { oneLine } from '../../../system/text.ts';
import type { AgentCall, CallHooks, CallOutcome } from '../../adapter.ts';
import { isWritable } from '../access.ts';
import { fields } from '../fields.ts';
import { callSpec } from '../process.ts';
import { OUTSIDE_PROJECT, reportRefusal } from '../refusals.ts';
import { newClient, withAgent } from './connection.ts';
import { unanswered } from './failures.ts';
import { whyRefused } from './permissions.ts';
import { openSession } from './session.ts';
import { Updates } from './updates.ts';

/** How often in one call an agent is asked to go on after a refused tool call ended its turn. */
const MAX_GO_ONS = 5;
/** Gemini CLI replays a loaded conversation after its reply, so the replay is over only when it falls silent. */
const REPLAY_QUIET_MS = 300;

/** One call of an ACP agent, in a process of its own. */
export async function callAgent(
  command: ProcessSpec['command'],
  call: AgentCall,
  hooks: CallHooks,
): Promise<CallOutcome> {
  const updates = new Updates(hooks);
  let session: { agent: ClientContext; sessionId: string } | undefined;
  /** Unset until the prompt is sent: updates before that are a replay. */
  let turn: Promise<{ stopReason: StopReason }> | undefined;
  let replayed = 0;
  let refusal: string | undefined;
  let cancelled = false;

  function decide({ toolCall, options }: RequestPermissionRequest): RequestPermissionResponse {
    const tool = updates.tool(toolCall, { asks: true });
    const reason = whyRefused(call, tool);
    if (reason) {
      refusal = `"${oneLine(tool.command ?? tool.title, 200)}" was refused: ${reason}.`;
      hooks.onActivity('tool', refusal);
      for (const target of tool.paths.filter((path) => !isWritable(call, path)))
        reportRefusal(call, hooks, { tool: tool.kind, target, remedy: OUTSIDE_PROJECT });
    }
    // An answer for always may be saved in the user's settings.
    const option = options.find(({ kind }) => kind === (reason ? 'reject_once' : 'allow_once'));
    return {
      outcome: option && !cancelled ? { outcome: 'selected', optionId: option.optionId } : { outcome: 'cancelled' },
    };
  }

  async function talk(agent: ClientContext): Promise<StopReason> {
    const sessionId = await openSession(agent, call);
    session = { agent, sessionId };
    for (let seen = -1; call.conversation && seen < replayed; await setTimeout(REPLAY_QUIET_MS)) seen = replayed;
    // A prompt that opens with a slash would be run as a command.
    let text = /^\s*\//.test(call.prompt) ? `---\n${call.prompt}` : call.prompt;
    for (let goOns = 0; !cancelled; goOns++) {
      refusal = undefined;
      turn = agent.request('session/prompt', { sessionId, prompt: [{ type: 'text', text }] });
      const { stopReason } = await turn;
      updates.endMessage();
      if (cancelled) break;
      if (!refusal || updates.answered || goOns === MAX_GO_ONS) return stopReason;
      text = `${refusal} Go on without it, and end with the answer that you were asked for.`;
    }
    throw new Error('The call was cancelled.');
  }

  async function cancel(): Promise<void> {
    cancelled = true;
    await session?.agent.notify('session/cancel', { sessionId: session.sessionId });
    await turn;
  }

  function onUpdate(params: unknown): void {
    const { sessionId, update } = fields.parse(params);
    if (!turn) replayed++;
    else if (sessionId === session?.sessionId) updates.read(fields.parse(update));
  }

  const app = newClient().onRequest('session/request_permission', ({ params }) => decide(params));
  const spec = { ...callSpec(call, hooks), command, idleMs: call.idleMs, beforeStop: cancel };
  const { value: stopReason, failure } = await withAgent(spec, app, talk, onUpdate);
  updates.endMessage();
  const spent = { usage: null, ...(turn && session ? { conversation: { id: session.sessionId } } : {}) };
  if (failure) return { ok: false, failure, ...spent };
  const text = updates.lastMessage;
  if (text && stopReason !== 'refusal' && stopReason !== 'cancelled') return { ok: true, text, ...spent };
  const cause = unanswered(stopReason);
  return { ok: false, failure: cause, ...(cause.kind === 'no-result' && { silent: true }), ...spent };
}
