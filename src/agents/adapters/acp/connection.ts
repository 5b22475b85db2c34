import {
  type AnyMessage,
  type ClientApp,
  type ClientContext,
  client,
  PROTOCOL_VERSION,
} from '@agentclientprotocol/sdk';
import type { AgentFailure } from '../../../model/records.ts';
import { UserError } from '../../../system/errors.ts';
import { isRecord, parseJson } from '../../../system/json.ts';
import { runProcess } from '../../../system/process/run.ts';
import type { Env, ProcessResult, ProcessSpec } from '../../../system/process/spec.ts';
import { oneLine } from '../../../system/text.ts';
import type { CheckUp } from '../../check-up.ts';
import { processFailure } from '../process.ts';
import { AcpFailure, failureOf } from './failures.ts';

const CHECK_TIMEOUT_MS = 60_000;

/** A run checks its agents more than once, and an agent can take seconds to start. */
const checked = new Map<string, Promise<CheckUp>>();

/** It has a value or a failure, never both. */
type Ending<T> = { value: T; failure?: undefined } | { value?: undefined; failure: AgentFailure };

/** Runs the agent as a supervised process for as long as `talk` takes. */
export async function withAgent<T>(
  spec: ProcessSpec,
  app: ClientApp,
  talk: (agent: ClientContext) => Promise<T>,
  onUpdate?: (params: unknown) => void,
): Promise<Ending<T>> {
  const incoming = new TransformStream<AnyMessage, AnyMessage>();
  const received = incoming.writable.getWriter();
  let ending: Ending<T> | undefined;
  const result = await runProcess({
    ...spec,
    onLine(line) {
      // Some agents print a banner or a log among their messages.
      const message = parseJson(line);
      if (!isRecord(message) || message.jsonrpc !== '2.0') return;
      // The SDK would print an error for each kind of update that it does not know.
      if (message.method === 'session/update') onUpdate?.(message.params);
      else received.write(message as AnyMessage).catch(() => {});
    },
    onStart(stdin, control) {
      const writable = new WritableStream<AnyMessage>({
        write: (message) => void stdin.write(`${JSON.stringify(message)}\n`),
      });
      void app
        .connectWith({ readable: incoming.readable, writable }, talk)
        .then(
          (value): Ending<T> => ({ value }),
          (error): Ending<T> => ({ failure: failureOf(error) }),
        )
        .then((reached) => {
          ending = reached;
          stdin.end();
          control.finished();
        });
    },
  });
  received.close().catch(() => {});
  return ending?.value !== undefined || (ending && !wasCutShort(result)) ? ending : { failure: processFailure(result) };
}

function wasCutShort({ end }: ProcessResult): boolean {
  return end === 'aborted' || end === 'timeout' || end === 'idle';
}

export function newClient(): ClientApp {
  return client({ name: 'phase-run' });
}

/** Offers no file or terminal methods, so the agent uses its own tools. */
export async function initialize(agent: ClientContext) {
  const reply = await agent.request('initialize', { protocolVersion: PROTOCOL_VERSION, clientCapabilities: {} });
  if (reply.protocolVersion === PROTOCOL_VERSION) return reply;
  const detail = `it speaks version ${reply.protocolVersion} of ACP, and phase-run speaks version ${PROTOCOL_VERSION}`;
  throw new AcpFailure({ kind: 'crash', detail });
}

/** Opens no conversation, so it leaves nothing in the agent's history. */
export async function checkConnection(command: ProcessSpec['command'], cwd: string, env?: Env): Promise<CheckUp> {
  const spec = { command, cwd, env, timeoutMs: CHECK_TIMEOUT_MS };
  const { value, failure } = await withAgent(spec, newClient(), initialize);
  const login = { state: 'unknown', detail: 'ACP does not say' } as const;
  if (failure) {
    const cause = failure.kind === 'timeout' || failure.kind === 'no-result' ? 'no answer' : failure.detail;
    return { version: null, login, problem: `the ACP handshake failed (${oneLine(cause, 300)})` };
  }
  const { name = 'an agent', version = '' } = value.agentInfo ?? {};
  return { version: oneLine(`${name} ${version} over ACP`, 100), login };
}

/** Throws unless the agent answers the handshake, so that no other agent is paid first. Gives its version. */
export async function requireConnection(
  name: string,
  command: ProcessSpec['command'],
  cwd: string,
  env?: Env,
): Promise<string | null> {
  const key = JSON.stringify(command);
  const answer = checked.get(key) ?? checkConnection(command, cwd, env);
  checked.set(key, answer);
  const { version, problem } = await answer;
  if (!problem) return version;
  throw new UserError('agent', {
    message: `The agent "${name}" cannot be used: ${problem}.`,
    hint: `See that it is installed, and check agents.${name}.acp against its manual.`,
  });
}
