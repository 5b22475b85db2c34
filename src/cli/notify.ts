import type { Entry, Listener } from '../model/events.ts';
import type { Problem } from '../model/problem.ts';
import type { RunSummary } from '../state/run-summary.ts';
import { runProcess } from '../system/process/run.ts';
import type { Env } from '../system/process/spec.ts';
import { oneLine } from '../system/text.ts';
import { notification } from '../views/notification.ts';

const TIMEOUT_MS = 30_000;

export interface Notifier {
  listen: Listener;
  /** Resolves once every command that was started has ended. */
  done(): Promise<unknown>;
}

/** Rings the bell and runs the `notify` command when a run ends, asks a question or waits for a usage limit. */
export function notifier(options: {
  command?: string;
  cwd: string;
  env: Env;
  summary: RunSummary;
  warn(problem: Problem): void;
}): Notifier {
  const { command, cwd, env, summary, warn } = options;
  const running: Promise<void>[] = [];
  let waitingUntil = 0;

  const isNews = (entry: Entry): boolean => {
    if (entry.type !== 'wait.started') return entry.type === 'run.ended' || entry.type === 'question.asked';
    // The units of a wave all hit the same limit, and one notification is enough.
    if (entry.failure.kind !== 'usage-limit' || Date.parse(entry.ts) < waitingUntil) return false;
    waitingUntil = entry.until;
    return true;
  };
  const send = async (line: string, entry: Entry): Promise<void> => {
    const input = `${JSON.stringify(notification(entry, summary))}\n`;
    const { end, exitCode, stderr } = await runProcess({ command: line, cwd, env, input, timeoutMs: TIMEOUT_MS });
    if (end === 'exit' && exitCode === 0) return;
    const how = end === 'timeout' ? 'took over 30 s' : `failed with exit code ${exitCode}`;
    warn({ message: `The notify command ${how}. ${oneLine(stderr)}`.trim() });
  };
  return {
    listen(entry) {
      if (!isNews(entry)) return;
      if (process.stderr.isTTY) process.stderr.write('\x07');
      if (command) running.push(send(command, entry));
    },
    done: () => Promise.allSettled(running),
  };
}
