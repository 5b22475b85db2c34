import type { ProcessControl, ProcessEnd, ProcessSpec } from './spec.ts';

const LINGER_MS = 5000;
/** Node's limit: a timer with a longer delay fires immediately. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export interface EndWatcher {
  /** Settles with the first cause. */
  first: Promise<ProcessEnd>;
  end(cause: ProcessEnd): void;
  /** The process wrote something. */
  sawOutput(): void;
  control: ProcessControl;
}

/** Watches for each reason to end a process: its time limits, the abort signal and the caller's control. */
export function watchForEnd({ timeoutMs, idleMs, signal }: ProcessSpec): EndWatcher {
  let settle: (cause: ProcessEnd) => void;
  const first = new Promise<ProcessEnd>((resolve) => {
    settle = resolve;
  });
  let over = false;
  let finished = false;
  let lastOutputAt = performance.now();

  const abort = (): void => end('aborted');
  signal?.addEventListener('abort', abort);
  let deadline = after(timeoutMs, () => end('timeout'));
  let silence = after(idleMs, checkSilence);

  function checkSilence(): void {
    if (over || finished || idleMs === undefined) return;
    const left = lastOutputAt + idleMs - performance.now();
    if (left > 0) silence = after(left, checkSilence);
    else end('idle');
  }

  function end(cause: ProcessEnd): void {
    over = true;
    clearTimeout(deadline);
    clearTimeout(silence);
    signal?.removeEventListener('abort', abort);
    settle(cause);
  }

  return {
    first,
    end,
    sawOutput() {
      lastOutputAt = performance.now();
    },
    control: {
      stop: () => end('stopped'),
      finished() {
        if (over || finished) return;
        finished = true;
        clearTimeout(deadline);
        deadline = after(LINGER_MS, () => end('lingered'));
      },
    },
  };
}

/** A timer that fires after pending I/O, so that a stall in this process is not mistaken for the child timing out. */
export function after(ms: number | undefined, action: () => void): NodeJS.Timeout | undefined {
  return ms === undefined ? undefined : setTimeout(() => setImmediate(action), Math.min(ms, LONGEST_TIMER_MS));
}
