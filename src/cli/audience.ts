import { join } from 'node:path';
import type { Run } from '../engine/index.ts';
import { activityRecorder } from '../journal/logs/activity.ts';
import { openDebugLog } from '../journal/logs/debug-log.ts';
import type { Listener } from '../model/events.ts';
import type { WorkflowName } from '../model/job.ts';
import type { Problem } from '../model/problem.ts';
import type { RunSummary } from '../state/run-summary.ts';
import { runJson } from '../views/json.ts';
import { problemText } from '../views/problems.ts';
import { runLogView } from '../views/run-log.ts';
import { terminalView } from '../views/terminal/lines.ts';
import type { SharedFlags } from './flags.ts';
import { notifier } from './notify.ts';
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
    ...(wanted.workflow === 'verify' ? [] : [notify.listen]),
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
