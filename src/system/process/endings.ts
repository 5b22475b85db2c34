import type { ProcessControl, ProcessEnd, ProcessSpec } from './spec.ts';

const LINGER_MS = 5000;
/** Node fires a longer timer at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export interface Endings {
  /** Settles with the first cause. */
  first: Promise<ProcessEnd>;
  end(cause: ProcessEnd): void;
  /** The process wrote something. */
  heard(): void;
  control: ProcessControl;
}

/** Watches for each reason to end a process: its clocks, the abort signal and the caller's control. */
export function watchEndings({ timeoutMs, idleMs, signal }: ProcessSpec): Endings {
  let settle: (cause: ProcessEnd) => void;
  const first = new Promise<ProcessEnd>((resolve) => {
    settle = resolve;
  });
  let over = false;
  let finished = false;
  let lastHeard = performance.now();

  const abort = (): void => end('aborted');
  signal?.addEventListener('abort', abort);
  let deadline = after(timeoutMs, () => end('timeout'));
  let silence = after(idleMs, checkSilence);

  function checkSilence(): void {
    if (over || finished || idleMs === undefined) return;
    const left = lastHeard + idleMs - performance.now();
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
    heard() {
      lastHeard = performance.now();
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

/** A timer that lets waiting output and exits be read first, in case this process was the slow one. */
export function after(ms: number | undefined, action: () => void): NodeJS.Timeout | undefined {
  return ms === undefined ? undefined : setTimeout(() => setImmediate(action), Math.min(ms, LONGEST_TIMER_MS));
}
