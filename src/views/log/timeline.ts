import { type RecordedRun, resumeCommand } from '../../commands/status/runs.ts';
import type { Entry } from '../../model/events.ts';
import { applyToSummary, emptySummary } from '../../state/run-summary.ts';
import { oneLine, shellQuote } from '../../system/text.ts';
import { clock, shownPath } from '../format.ts';
import { runHeading, runsAfter, unendedPassages } from '../report/report.ts';
import { outcomeOf } from '../status/outcome.ts';
import { takenBackIn } from '../status/present.ts';
import { createScreen, type Screen } from '../terminal/screen.ts';
import { unitToLookAt } from '../unit-states.ts';
import { planName } from '../wording/names.ts';
import { type Message, passage } from '../wording/passage.ts';
import { promptFor } from '../wording/questions.ts';
import { stepPassage } from '../wording/steps.ts';
import { callFolder, promptLines } from './call-files.ts';

/** A view of one run's entries, which may still be coming. */
export interface LogView {
  listen(entry: Entry): void;
  /** Prints what has happened outside the journal. */
  poll?(): void;
  close(): void;
}

export function timelineView(run: RecordedRun, out: NodeJS.WriteStream, prompts: boolean): LogView {
  const screen = timedScreen(out);
  const summary = emptySummary();
  screen.block([runHeading(run)]);
  const stepOf = (entry: Entry): Message | null => {
    if (entry.type === 'plan.scheduled') {
      const { plan } = entry.schedule;
      return passage('heading', planName(plan) || shownPath(plan.path, summary.root));
    }
    if (entry.type === 'question.asked') return passage('warn', `? ${promptFor(entry.question, summary.root).message}`);
    if (entry.type === 'question.answered') return passage('plain', `• The answer: ${oneLine(entry.answer)}`);
    const step = stepPassage(entry, summary, false);
    if (!step || entry.type !== 'call.started' || !prompts) return step;
    return { ...step, body: promptLines(callFolder(run, entry.call)) };
  };
  return {
    listen(entry) {
      applyToSummary(summary, entry);
      const step = stepOf(entry);
      if (step) screen.step(step, entry.ts);
    },
    close() {
      const unit = unitToLookAt(summary);
      const more = [...(unit ? [`phase-run log ${shellQuote(oneLine(unit))}`] : []), 'phase-run report'];
      const since = { takenBack: takenBackIn(runsAfter(run)) };
      screen.block([
        ...(run.state === 'live'
          ? unendedPassages(run)
          : outcomeOf({ ...summary, command: resumeCommand(run) }, since).passages),
        ...(run.state === 'live' ? [] : [passage('heading', "To see a unit's calls, and the report:", more)]),
      ]);
    },
  };
}

/** A run shows times only off a terminal. A log shows them everywhere. */
export function timedScreen(out: NodeJS.WriteStream): Screen {
  const screen = createScreen(out);
  if (!out.isTTY) return screen;
  return { ...screen, step: (step, ts) => screen.step({ ...step, head: `${clock(ts)} ${step.head}` }, ts) };
}
