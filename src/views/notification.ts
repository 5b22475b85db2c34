import type { Entry } from '../model/events.ts';
import { commandText } from '../state/resume-command.ts';
import type { RunSummary } from '../state/run-summary.ts';
import { oneLine } from '../system/text.ts';
import { runJson } from './json.ts';
import { endingPassages } from './wording/endings.ts';
import { stepPassage } from './wording/steps.ts';

/** What the `notify` command reads: the event, with a line that can be passed on to a person as it is. */
export function notification(entry: Entry, summary: RunSummary): object {
  const told =
    entry.type === 'run.ended' ? endingPassages(entry.ending, summary)[0] : stepPassage(entry, summary, false);
  const message = oneLine(told?.head.replace(/^\W+ /, '') ?? 'phase-run is waiting for your answer.', 500);
  const { status, usage } = runJson(summary);
  return {
    ...entry,
    message,
    status,
    usage,
    root: summary.root,
    command: summary.command && commandText(summary.command),
  };
}
