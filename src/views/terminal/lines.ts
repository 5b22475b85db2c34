import type { Ending } from '../../model/endings.ts';
import type { Entry, Listener } from '../../model/events.ts';
import { openQuestion } from '../../state/operations.ts';
import { hasFlag } from '../../state/resume-command.ts';
import type { PlanSummary, RunSummary } from '../../state/run-summary.ts';
import { featureProgressPassages } from '../feature/ending.ts';
import { scheduleText } from '../schedule.ts';
import { outcomeOf } from '../status/outcome.ts';
import { stepProgressPassages } from '../steps/wording.ts';
import { checkpointPassages } from '../wording/checkpoint.ts';
import { liveProgress, liveRow, liveSpending } from '../wording/live.ts';
import { passage } from '../wording/passage.ts';
import { queueReportPassages } from '../wording/queue-report.ts';
import { stepPassage } from '../wording/steps.ts';
import { wordsOf } from '../wording/workflows.ts';
import { createArea, cutTo } from './area.ts';
import { createScreen, holding, painter } from './screen.ts';

const BEGINNINGS = new Set<Entry['type']>([
  'baseline.started',
  'call.started',
  'check.started',
  'check.repeated',
  'prove.started',
]);

/** The endings that may leave nothing of their own plan to go on with. */
const SETTLING = new Set<Ending['kind']>(['done', 'nothing-open', 'abandoned', 'undone', 'finalized']);

const MAX_HELD = 5000;
const FRAME_MS = 125;
const SPINNER = [...'⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏'];

interface Live {
  /** Takes each entry, an agent's activity too. */
  listen(entry: Entry): void;
  /** Call it before anything else is printed. The next frame draws the area again. */
  clear(): void;
}

/** A run as lines that scroll by: its schedule, its steps, its report and how it ended. Errors never go to stdout. */
export function terminalView(
  summary: RunSummary,
  options: { out: NodeJS.WriteStream; verbose: boolean; live?: boolean },
): Listener {
  const live = options.live ? createLive(options.out, summary) : null;
  const screen = holding(createScreen(options.out, live?.clear));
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
    if (entry.type === 'question.answered' || entry.type === 'run.ended') screen.release();
    // A reader that has stalled or is being asked must not make a talkative agent fill the memory.
    const isBehind = options.out.writableLength > 2 ** 20 || screen.held() > MAX_HELD;
    if (entry.type === 'call.activity' && (!options.verbose || isBehind)) return;
    if (entry.type === 'plan.checkpoint') {
      report('full');
      waiting = summary.plans.find((plan) => plan.checkpoint === entry.checkpoint);
    } else if (entry.type === 'question.asked') {
      report('full');
      screen.hold();
    } else if (entry.type === 'plan.scheduled') {
      report('full');
      screen.block([passage('plain', scheduleText(entry.schedule, summary.root, summary.workflow, !options.verbose))]);
    } else if (entry.type === 'run.ended') {
      report(entry.exitCode === 0 ? 'full' : 'short');
      if (summary.report) screen.block(queueReportPassages(summary.report, summary));
      const progress = featureProgressPassages(summary);
      if (progress.length > 0) screen.block(progress);
      const { passages, next } = outcomeOf(summary);
      (entry.ending.kind === 'error' ? errors : screen).block(passages);
      // A run in a worktree goes on to say whether that is merged.
      const inWorktree = hasFlag(summary.command?.argv ?? [], '--worktree');
      if (!next && !inWorktree && entry.exitCode === 0 && SETTLING.has(entry.ending.kind))
        screen.block([passage('plain', 'To see what is next: phase-run status')]);
    } else {
      // What has only begun is in the live area, and gets its line when it is over.
      const hasBegun = BEGINNINGS.has(entry.type) || (entry.type === 'gate.started' && entry.gate === 'merge');
      const isLive = live && !options.verbose && hasBegun;
      const step = isLive ? null : stepPassage(entry, summary, options.verbose);
      if (step) screen.step(step, entry.ts);
    }
  };
}

/** The area under a run's lines that shows what is happening now. Null where the output is no terminal that can show one. */
function createLive(out: NodeJS.WriteStream, summary: RunSummary): Live | null {
  if (!out.isTTY || !out.columns || process.env.TERM === 'dumb') return null;
  const area = createArea(out);
  const draw = (): void => {
    if (!isIdle(summary) && out.writable) area.draw(frame(out, summary, Date.now()));
  };
  const timer = setInterval(draw, FRAME_MS).unref();
  // A second Ctrl-C exits with no further entry.
  process.once('exit', area.clear);
  return {
    clear: area.clear,
    listen(entry) {
      if (isIdle(summary)) area.clear();
      if (entry.type !== 'run.ended') return;
      clearInterval(timer);
      process.off('exit', area.clear);
    },
  };
}

/** Nothing is drawn before the run has begun, while a question is open, or after the run has ended. */
function isIdle(summary: RunSummary): boolean {
  return summary.plans.length + summary.timeline.length === 0 || Boolean(summary.ending ?? openQuestion(summary));
}

function frame(out: NodeJS.WriteStream, summary: RunSummary, time: number): string[] {
  const paint = painter(out);
  // The last column stays free, since erasing from it would take its character too.
  const width = out.columns - 1;
  const spinner = SPINNER[Math.floor(time / FRAME_MS) % SPINNER.length];
  const rows = [...summary.running.values()].flatMap((operation) => liveRow(operation, summary, time) ?? []);
  const room = Math.max(1, Math.floor((out.rows || 24) / 2) - 2);
  const shown = rows.length > room ? rows.slice(0, room - 1) : rows;
  const lines = shown.flatMap(({ text, time: since, detail }) => [
    `${paint('busy', spinner ?? '')} ${cutTo(text, width - since.length - 4)}  ${paint('quiet', cutTo(since, width - 4))}`,
    ...(detail && rows.length * 2 <= room ? [paint('quiet', cutTo(`    ${detail}`, width))] : []),
  ]);
  if (shown.length < rows.length) lines.push(paint('quiet', cutTo(`  and ${rows.length - shown.length} more`, width)));

  const { done, total, noun } = liveProgress(summary);
  const facts = [...(total > 0 ? [`${done}/${total} ${noun}`] : []), ...liveSpending(summary, time)].join(' · ');
  const length = total > 0 ? Math.max(0, Math.min(24, width - facts.length - 1)) : 0;
  const filled = Math.floor((length * done) / Math.max(total, 1));
  const bar = length > 0 ? `${paint('good', '━'.repeat(filled))}${paint('quiet', '─'.repeat(length - filled))} ` : '';
  return ['', ...lines, bar + cutTo(facts, width)];
}
