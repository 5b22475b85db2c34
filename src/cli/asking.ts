import type { Ask } from '../model/endings.ts';
import type { Emit } from '../model/events.ts';
import { serial } from '../system/serial.ts';
import { terminalAsk } from '../views/questions.ts';
import type { SharedFlags } from './flags.ts';

export function canAsk(flags: SharedFlags): boolean {
  return !flags.unattended && process.stdin.isTTY === true && process.stderr.isTTY === true;
}

/** A question is asked only on a terminal. Without one, the answer is `stop`. */
export function asker(flags: SharedFlags, emit: Emit, signal: AbortSignal): Ask {
  if (!canAsk(flags)) return async () => 'stop';
  const ask = terminalAsk();
  const aborted = new Promise<'stop'>((resolve) => signal.addEventListener('abort', () => resolve('stop')));
  // The terminal holds one question at a time.
  const inTurn = serial();
  return (question) =>
    inTurn(async () => {
      signal.throwIfAborted();
      emit({ type: 'question.asked', question });
      const answer = await Promise.race([ask(question), aborted]);
      signal.throwIfAborted();
      emit({ type: 'question.answered', kind: question.kind, answer });
      return answer;
    });
}
