import type { CallOutcome } from './adapter.ts';

export interface LastBlock {
  /** Takes each message of the agent's, whole and in order. */
  read(message: string): void;
  /** The outcome, with the last message that has a block as its text. */
  applyTo(outcome: CallOutcome): CallOutcome;
}

/** A hook, one more tool call or a compaction can make an agent go on after it has given its result block. */
export function trackLastBlock(hasBlock: (message: string) => boolean): LastBlock {
  let last: string | undefined;
  return {
    read(message) {
      if (hasBlock(message)) last = message;
    },
    applyTo(outcome) {
      // A call that broke off may have left its work half done, whatever it said earlier.
      const stands = outcome.ok ? hasBlock(outcome.text) : !outcome.silent;
      if (stands || last === undefined) return outcome;
      return { ok: true, text: last, usage: outcome.usage, conversation: outcome.conversation };
    },
  };
}
