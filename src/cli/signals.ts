import { constants } from 'node:os';
import { Halt } from '../engine/index.ts';
import { killAllNow } from '../system/process/survivors.ts';

const SIGNALS: NodeJS.Signals[] = ['SIGINT', 'SIGTERM', 'SIGHUP'];

/** The first signal aborts the run, so that it stops cleanly. A second one kills at once. */
export function trapSignals(): { signal: AbortSignal; release(): void } {
  const controller = new AbortController();
  const handle = (signal: NodeJS.Signals): void => {
    if (!controller.signal.aborted) {
      controller.abort(new Halt({ kind: 'signal', signal }));
      // A closing terminal sends SIGHUP twice, once through the shell, so a second SIGHUP does not kill.
    } else if (signal !== 'SIGHUP') {
      killAllNow();
      process.exit(128 + constants.signals[signal]);
    }
  };
  for (const name of SIGNALS) process.on(name, handle);
  return {
    signal: controller.signal,
    release() {
      for (const name of SIGNALS) process.off(name, handle);
    },
  };
}
