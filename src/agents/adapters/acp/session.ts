import type { ClientContext, NewSessionRequest, SessionConfigOption } from '@agentclientprotocol/sdk';
import type { FailureKind } from '../../../model/records.ts';
import type { AgentCall } from '../../adapter.ts';
import { givenTools } from '../access.ts';
import { initialize } from './connection.ts';
import { AcpFailure, failureOf } from './failures.ts';

/** Opens the call's conversation, new or continued, with its tools and its model. Gives the conversation's id. */
export async function openSession(agent: ClientContext, call: AgentCall): Promise<string> {
  const { agentCapabilities: can } = await initialize(agent);
  const setup: NewSessionRequest = {
    cwd: call.cwd,
    mcpServers: givenTools(call).map((server) => ({ ...server, env: [] })),
    ...(can?.sessionCapabilities?.additionalDirectories && {
      additionalDirectories: [...call.writeDirs, ...call.readDirs],
    }),
  };
  const create = () => agent.request('session/new', setup);
  const load = async (sessionId: string) => {
    if (!can?.loadSession) throw new AcpFailure({ kind: 'lost-conversation', detail: 'it cannot load a conversation' });
    const loaded = await agent.request('session/load', { ...setup, sessionId }).catch(failAs('lost-conversation'));
    return { sessionId, configOptions: loaded?.configOptions };
  };
  const { sessionId, configOptions } = await (call.conversation ? load(call.conversation.id) : create());
  if (call.model) await setModel(agent, sessionId, call.model, configOptions ?? []).catch(failAs('model'));
  return sessionId;
}

/** An agent with no option for its model may still have the earlier method. */
function setModel(agent: ClientContext, sessionId: string, model: string, options: SessionConfigOption[]) {
  const option = options.find(({ category }) => category === 'model');
  return option
    ? agent.request('session/set_config_option', { sessionId, configId: option.id, value: model })
    : agent.request('session/set_model', { sessionId, modelId: model });
}

/** Agents have no common error for these, so any but a missing login counts. */
function failAs(kind: FailureKind): (error: unknown) => never {
  return (error) => {
    const failure = failureOf(error);
    throw new AcpFailure(failure.kind === 'login' ? failure : { kind, detail: failure.detail });
  };
}
