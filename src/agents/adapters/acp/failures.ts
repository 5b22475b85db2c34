import { RequestError, type StopReason } from '@agentclientprotocol/sdk';
import type { AgentFailure, FailureKind } from '../../../model/records.ts';
import { errorMessage } from '../../../system/errors.ts';
import { tail } from '../process.ts';
import { providerFailure } from '../provider-errors.ts';

const AUTH_REQUIRED = -32000;
/** An HTTP status that opens the text, or is named as one. */
const STATUS = /(?:^|(?:status|statusCode|code|details|HTTP|error)\W{1,4})([45]\d\d)\b/i;
const BY_STOP_REASON: Partial<Record<StopReason, FailureKind>> = {
  refusal: 'model-refusal',
  max_tokens: 'no-result',
  max_turn_requests: 'no-result',
};

/** A failure whose kind is already known. */
export class AcpFailure extends Error {
  readonly failure: AgentFailure;

  constructor(failure: AgentFailure) {
    super(failure.detail);
    this.failure = failure;
  }
}

/** ACP has a code for a missing login only. Agents pass on their provider's error as the code, the message or the data. */
export function failureOf(error: unknown): AgentFailure {
  if (error instanceof AcpFailure) return error.failure;
  if (!(error instanceof RequestError)) return { kind: 'crash', detail: tail(errorMessage(error)) };
  const text = error.data ? `${error.message} ${JSON.stringify(error.data)}` : error.message;
  if (error.code === AUTH_REQUIRED) return { kind: 'login', detail: tail(text) };
  const status = error.code >= 400 && error.code < 600 ? error.code : Number(STATUS.exec(text)?.[1] ?? 0);
  return providerFailure(text, status);
}

/** The failure of a turn that left no answer. */
export function unanswered(reason: StopReason): AgentFailure {
  if (reason === 'end_turn') return { kind: 'no-result', detail: 'no final message' };
  return { kind: BY_STOP_REASON[reason] ?? 'crash', detail: `the agent stopped with "${reason}"` };
}
