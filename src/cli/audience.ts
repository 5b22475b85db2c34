import { join } from 'node:path';
import type { Run } from '../engine/index.ts';
import { activityRecorder } from '../journal/logs/activity.ts';
import { openDebugLog } from '../journal/logs/debug-log.ts';
import type { Entry, Listener } from '../model/events.ts';
import type { WorkflowName } from '../model/job.ts';
import type { Problem } from '../model/problem.ts';
import type { RunSummary } from '../state/run-summary.ts';
import { runProcess } from '../system/process/run.ts';
import type { Env } from '../system/process/spec.ts';
import { oneLine } from '../system/text.ts';
import { runJson } from '../views/json.ts';
import { notification } from '../views/notification.ts';
import { problemText } from '../views/problems.ts';
import { runLogView } from '../views/run-log.ts';
import { terminalView } from '../views/terminal/lines.ts';
import type { SharedFlags } from './flags.ts';
import { printRunJson } from './output.ts';

/** Everything that follows a run's events. */
export interface Audience {
  listeners: Listener[];
  /** After the last event. `failure` is what was thrown, if the run ended in an error. */
  close(failure?: unknown): Promise<void>;
}

/** What a command shows of its run. */
export interface CommandViews {
  workflow: WorkflowName;
  /** An extra view. */
  view?(run: Run, warn: (problem: Problem) => void): Listener;
  /** What to print on stdout at the end. Progress then goes to stderr. */
  result?(summary: RunSummary): string;
}

const TIMEOUT_MS = 30_000;

export interface Notifier {
  listen: Listener;
  /** Resolves once every command that was started has ended. */
  done(): Promise<unknown>;
}

export function audienceFor(run: Run, flags: SharedFlags, wanted: CommandViews): Audience {
  const { workspaceRoot, config } = run.project;
  const log = openDebugLog(join(run.store.folder('runs', run.id), 'debug.log'));
  const { summary } = run.state;
  const warn = (problem: Problem): void => {
    if (summary.ending) process.stderr.write(`${problemText(problem, 'warning', workspaceRoot)}\n`);
    else run.emit({ type: 'notice', notice: { kind: 'warning', problem } });
  };
  const notify = notifier({ command: config.notify, cwd: workspaceRoot, env: run.env, summary, warn });
  const out = flags.json || wanted.result ? process.stderr : process.stdout;
  const listeners: Listener[] = [
    (entry) => entry.type !== 'call.activity' && log.event(entry),
    activityRecorder(),
    terminalView(summary, { out, verbose: flags.verbose === true, live: true }),
    ...(wanted.workflow === 'phase' ? [runLogView(summary, workspaceRoot, warn)] : []),
    ...(wanted.view ? [wanted.view(run, warn)] : []),
    ...(wanted.workflow === 'verify' || wanted.workflow === 'finish' ? [] : [notify.listen]),
  ];
  return {
    listeners,
    async close(failure) {
      if (failure) log.error(failure);
      if (wanted.result) process.stdout.write(wanted.result(summary));
      else if (flags.json) printRunJson(runJson(summary), flags);
      await notify.done();
    },
  };
}

/** Rings the bell and runs the `notify` command when a run ends, asks a question or waits for a usage limit. */
function notifier(options: {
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
