import {
  isBuilding,
  lastEventTime,
  type RecordedRun,
  type Records,
  resumeCommand,
  takenBack,
} from '../../commands/status/runs.ts';
import type { Entry } from '../../model/events.ts';
import { commandText } from '../../state/resume-command.ts';
import { applyToSummary, emptySummary, type RunSummary } from '../../state/run-summary.ts';
import { oneLine, plain } from '../../system/text.ts';
import { list, moment, shellLine } from '../format.ts';
import { type Message, passage } from '../wording/passage.ts';

// What `status`, `log` and `report` all say of a recorded run.

export function summaryOf(run: RecordedRun): RunSummary {
  const summary = emptySummary();
  for (const entry of run.entries) applyToSummary(summary, entry);
  return { ...summary, command: resumeCommand(run) };
}

/** A time of day, with its date unless that is today's. */
export function when(ts: string): string {
  return moment(Date.parse(ts), new Date().toISOString());
}

export function treeName({ name, root, store }: Records): string {
  if (root === null) return `the worktree ${oneLine(name)}, since removed`;
  return /[\\/]worktrees[\\/][^\\/]+[\\/]phase-run$/.test(store.dir)
    ? `the worktree ${oneLine(name)}`
    : 'the main checkout';
}

export function runHeading(run: RecordedRun, notes: string[] = []): Message {
  const { started, tree } = run;
  return passage('heading', `Run: ${shellLine(started.command, 1000)}`, [
    `Started ${when(started.ts)}${tree.here ? '' : `, in ${treeName(tree)}`}`,
    ...notes,
    ...sinceNotes(tree.runs.slice(tree.runs.indexOf(run) + 1)),
  ]);
}

/** What was given up or taken back right after a run, before any other built anything. */
export function sinceNotes(later: { entries: Entry[] }[]): string[] {
  const next = later.findIndex(({ entries }) => isBuilding(entries));
  return later.slice(0, next < 0 ? undefined : next).flatMap(({ entries }) => {
    const ending = takenBack(entries);
    if (!ending) return [];
    return `Since this run, the work on ${list(ending.units)} was ${ending.kind === 'undone' ? 'taken back' : 'given up'}.`;
  });
}

/** The ending of a run that has none. */
export function unendedPassages(run: RecordedRun): Message[] {
  const { pid } = run.started;
  if (run.state === 'live')
    return [passage('heading', `… It is still running (pid ${pid}). To follow it:`, ['phase-run log --follow'])];
  return [
    passage('warn', `! Interrupted: its process (pid ${pid}) is gone.`, [
      `It was last heard of at ${when(lastEventTime(run))}.`,
      'The work so far is kept.',
    ]),
    passage('heading', 'To resume:', [plain(commandText(resumeCommand(run)))]),
  ];
}
