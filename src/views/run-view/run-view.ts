import type { Entry } from '../../model/events.ts';
import { openedJob } from '../../state/job-state.ts';
import { applyToRunState, emptyRunState } from '../../state/run-state.ts';
import { emptySummary, type RunSummary } from '../../state/run-summary.ts';
import { type Tally, tally, tallyByRole, tallyByUnit } from '../usage.ts';
import type { Message } from '../wording/passage.ts';
import { stepPassage } from '../wording/steps.ts';
import type { RunView, Spending, UnitView } from './types.ts';
import { foldUnits, markResume } from './units.ts';

/** A long run keeps only its latest lines. */
const MAX_LINES = 2000;
/** Wording is the slowest part of the fold. Once the log is full, only this many of the last entries are worded. */
const MAX_WORDED = 5000;

export function emptyRunView(summary: RunSummary = emptySummary()): RunView {
  return {
    summary,
    from: 0,
    to: 0,
    units: new Map(),
    opened: [],
    planned: [],
    logSpans: [],
    retries: 0,
    screenshots: [],
    lines: [],
  };
}

/**
 * The fold of one run. `add` updates `runView` in place, and says how many entries it could not understand.
 * `earlier` gives the entries of the runs before it, and is called only if this run resumes a job.
 */
export function createRunView(earlier: () => Entry[] = () => []): { runView: RunView; add(entries: Entry[]): number } {
  const state = emptyRunState();
  const { summary } = state;
  const runView = emptyRunView(summary);
  function add(entries: Entry[]): number {
    let damaged = 0;
    let left = entries.length;
    for (const entry of entries) {
      left--;
      try {
        const at = Date.parse(entry.ts);
        if (Number.isNaN(at)) throw new RangeError('No time');
        // The run that opened a resumed job is not among these entries.
        if (entry.type === 'wave.resumed' && !state.jobs.has(entry.wave))
          state.jobs.set(entry.wave, openedJob({ ...entry, workflow: summary.workflow }, state.command));
        const resumes =
          (entry.type === 'wave.resumed' || entry.type === 'landing.resumed') && !summary.jobs.has(entry.job ?? '');
        applyToRunState(state, entry);
        fold(runView, entry, at);
        foldUnits(runView, entry, at, state.jobs.get(entry.job ?? ''));
        if (resumes) inherit(runView, [...earlier().filter(({ job }) => job === entry.job), entry]);
        if (runView.isLogCut && left >= MAX_WORDED) {
          runView.lines.length = 0;
          continue;
        }
        const passage = stepPassage(entry, summary, false);
        // What has only begun is in the timeline.
        if (passage && passage.tone !== 'quiet') addLine(runView, at, passage);
      } catch {
        damaged++;
      }
    }
    return damaged;
  }
  return { runView, add };
}

/** Gives a resumed job's units their history. `entries` are the job's own, up to the one that resumes it. */
function inherit(runView: RunView, entries: Entry[]): void {
  if (entries.length < 2) return;
  const { runView: before, add } = createRunView();
  for (const [n, entry] of entries.entries()) {
    if (entry.run !== entries[n - 1]?.run)
      for (const unit of before.units.values()) markResume(unit, Date.parse(entry.ts));
    add([entry]);
  }
  for (const { id, history, attemptsInAll, hasFailed } of before.units.values())
    Object.assign(runView.units.get(id) ?? {}, { history, attemptsInAll, hasFailed });
  runView.retries += before.retries;
  runView.screenshots.push(...before.screenshots);
}

export function addLine(runView: RunView, at: number, passage: Message): void {
  const { lines } = runView;
  if (lines.push({ n: (lines.at(-1)?.n ?? 0) + 1, at, passage }) <= MAX_LINES) return;
  lines.shift();
  runView.isLogCut = true;
}

function fold(runView: RunView, entry: Entry, at: number): void {
  runView.from ||= at;
  runView.to = Math.max(runView.to, at);
  if (entry.type === 'call.started' || entry.type === 'call.finished') runView.spending = undefined;
  if (entry.type === 'gate.finished') {
    for (const path of entry.result.browser?.screenshots ?? [])
      if (!runView.screenshots.includes(path)) runView.screenshots.push(path);
  }
}

/** A live page is drawn twice a second, and a call begins or ends far less often. */
export function spendingOf(runView: RunView): Spending {
  runView.spending ??= { total: tally(runView.summary.calls), roles: tallyByRole(runView.summary.calls) };
  return runView.spending;
}

/** A unit's share of its calls. Undefined when it has had none. */
export function usedBy({ id, calls }: UnitView): Tally | undefined {
  return new Map(tallyByUnit(calls)).get(id);
}
