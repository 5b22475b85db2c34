import type { FailureKind } from '../../model/records.ts';

/** How to go on after a call that gave no result. */
export type Recovery = 'block-only' | 'fresh' | 'give-up';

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
