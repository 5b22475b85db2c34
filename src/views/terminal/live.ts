import type { Entry } from '../../model/events.ts';
import { openQuestion } from '../../state/operations.ts';
import type { RunSummary } from '../../state/run-summary.ts';
import { liveProgress, liveRow, liveSpending } from '../wording/live.ts';
import { createArea, cutTo } from './area.ts';
import { painter } from './screen.ts';

const FRAME_MS = 125;
const SPINNER = [...'⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏'];

interface Live {
  /** Takes each entry, an agent's activity too. */
  listen(entry: Entry): void;
  /** Call it before anything else is printed. The next frame draws the area again. */
  clear(): void;
}

/** The area under a run's lines that shows what is happening now. Null where the output is no terminal that can show one. */
export function createLive(out: NodeJS.WriteStream, summary: RunSummary): Live | null {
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
