import type { Entry, Listener } from '../../model/events.ts';
import type { PlanSummary, RunSummary } from '../../state/run-summary.ts';
import { featureProgressPassages } from '../feature/ending.ts';
import { scheduleText } from '../schedule.ts';
import { stepProgressPassages } from '../steps/wording.ts';
import { checkpointPassages } from '../wording/checkpoint.ts';
import { endingPassages, namesNoCommand } from '../wording/endings.ts';
import { passage } from '../wording/passage.ts';
import { queueReportPassages } from '../wording/queue-report.ts';
import { stepPassage } from '../wording/steps.ts';
import { wordsOf } from '../wording/workflows.ts';
import { createLive } from './live.ts';
import { createScreen } from './screen.ts';

const BEGINNINGS = new Set<Entry['type']>(['baseline.started', 'call.started', 'check.started']);

/** A run as lines that scroll by: its schedule, its steps, its report and how it ended. Errors never go to stdout. */
export function terminalView(
  summary: RunSummary,
  options: { out: NodeJS.WriteStream; verbose: boolean; live?: boolean },
): Listener {
  const live = options.live ? createLive(options.out, summary) : null;
  const screen = createScreen(options.out, live?.clear);
  const errors = options.out === process.stdout ? createScreen(process.stderr) : screen;
  // A report waits for what follows it, since its length depends on how the run ends.
  let waiting: PlanSummary | undefined;
  const report = (length: 'full' | 'short'): void => {
    if (waiting)
      screen.block(
        wordsOf(summary.workflow).layout === 'phases'
          ? stepProgressPassages(waiting)
          : checkpointPassages(waiting, length),
      );
    waiting = undefined;
  };

  return (entry) => {
    live?.listen(entry);
    // A reader that has stalled must not make a talkative agent fill the memory.
    if (entry.type === 'call.activity' && (!options.verbose || options.out.writableLength > 2 ** 20)) return;
    if (entry.type === 'plan.checkpoint') {
      report('full');
      waiting = summary.plans.find((plan) => plan.checkpoint === entry.checkpoint);
    } else if (entry.type === 'question.asked') {
      report('full');
    } else if (entry.type === 'plan.scheduled') {
      report('full');
      screen.block([passage('plain', scheduleText(entry.schedule, summary.root, summary.workflow, !options.verbose))]);
    } else if (entry.type === 'run.ended') {
      report(entry.exitCode === 0 ? 'full' : 'short');
      if (summary.report) screen.block(queueReportPassages(summary.report, summary));
      const progress = featureProgressPassages(summary);
      if (progress.length > 0) screen.block(progress);
      if (entry.ending.kind === 'error') errors.block(endingPassages(entry.ending, summary));
      else if (!summary.report) screen.block(endingPassages(entry.ending, summary));
      if (namesNoCommand(entry.ending, summary))
        screen.block([passage('plain', 'To see what is next: phase-run status')]);
    } else {
      // What has only begun is in the live area, and gets its line when it is over.
      const isLive = live && !options.verbose && BEGINNINGS.has(entry.type);
      const step = isLive ? null : stepPassage(entry, summary, options.verbose);
      if (step) screen.step(step, entry.ts);
    }
  };
}
