import type { Entry } from '../../journal/events.ts';
import { duration } from '../format.ts';

/** On a terminal, a last line that counts down to the end of a wait. Call `clear` before printing anything else. */
export function createCountdown(out: NodeJS.WriteStream): { listen(entry: Entry): void; clear(): void } {
  const waits = new Map<string, number>();
  let timer: NodeJS.Timeout | undefined;
  let shown = false;
  const clear = (): void => {
    if (shown) out.write('\r\x1b[K');
    shown = false;
  };
  const draw = (): void => {
    const left = Math.min(...waits.values()) - Date.now();
    out.write(
      `\r\x1b[K${`… going on in ${duration(Math.ceil(left / 1000) * 1000)}; Ctrl-C stops safely`.slice(0, out.columns - 1)}`,
    );
    shown = true;
  };
  return {
    clear,
    listen(entry) {
      if (!out.isTTY || process.env.TERM === 'dumb') return;
      if (entry.type === 'wait.started') waits.set(entry.units.join(), entry.until);
      else if (entry.type === 'wait.finished') waits.delete(entry.units.join());
      clearInterval(timer);
      if (waits.size === 0) return;
      timer = setInterval(draw, 1000).unref();
      draw();
    },
  };
}
