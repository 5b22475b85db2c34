import { followRun, isBuilding, type RecordedRun, readRecords, workingRuns } from '../../commands/status/runs.ts';
import { sameUnit } from '../../gates/review/verdicts.ts';
import { foldState } from '../../state/state.ts';
import { UserError } from '../../system/errors.ts';
import { nearest } from '../../system/suggest.ts';
import { oneLine, shellQuote, unique } from '../../system/text.ts';
import { list } from '../../views/format.ts';
import { type LogView, timedScreen, timelineView } from '../../views/log/timeline.ts';
import { unitView } from '../../views/log/unit.ts';
import { unendedPassages } from '../../views/report/report.ts';
import { passage } from '../../views/wording/passage.ts';
import { locateForReading } from '../location.ts';

interface LogFlags {
  follow?: boolean;
  prompt?: boolean;
}

/** Shows the latest run's timeline, or every call on one unit. It takes no lock, so it works beside a run. */
export async function log(unit: string | undefined, flags: LogFlags): Promise<number> {
  const location = await locateForReading();
  const runs = workingRuns(readRecords(location));
  if (unit !== undefined) return unitLog(unit, runs, flags, location.repo !== null);
  const live = runs.filter(({ state }) => state === 'live');
  const run = live.find(({ tree }) => tree.here) ?? live.at(-1) ?? runs.findLast(({ entries }) => isBuilding(entries));
  if (run) await show(run, timelineView(run, process.stdout, flags.prompt === true), flags);
  else process.stdout.write('No run has done any work here yet.\nTo see what there is to run: phase-run status\n');
  return 0;
}

async function unitLog(wanted: string, all: RecordedRun[], flags: LogFlags, hasDiffs: boolean): Promise<number> {
  const ids = unique(all.flatMap(unitsOf));
  const unit = ids.includes(wanted) ? wanted : ids.findLast((id) => sameUnit(id, wanted));
  if (unit === undefined) throw unknownUnit(wanted, ids, all);
  const runs = all.filter((run) => unitsOf(run).includes(unit));
  // A live run comes last, since following it would delay the output of the others.
  runs.sort((a, b) => Number(a.state === 'live') - Number(b.state === 'live'));
  const screen = timedScreen(process.stdout);
  for (const run of runs) {
    const { entries } = run.tree;
    const state = foldState(entries.slice(0, entries.indexOf(run.started)));
    await show(run, unitView(run, { unit, state, screen, prompts: flags.prompt === true }), flags);
  }
  const last = runs.at(-1) as RecordedRun;
  const word = shellQuote(oneLine(unit));
  if (last.state === 'live')
    screen.block([passage('heading', 'The run is still going. To follow it:', [`phase-run log ${word} --follow`])]);
  else if (last.state === 'killed' && last === last.tree.runs.at(-1)) screen.block(unendedPassages(last));
  else if (hasDiffs && last.tree.here)
    screen.block([passage('heading', 'To see what it changed:', [`phase-run diff ${word}`])]);
  else screen.block([passage('heading', 'To see where things stand:', ['phase-run status'])]);
  return 0;
}

async function show(run: RecordedRun, view: LogView, { follow }: LogFlags): Promise<void> {
  for (const entry of run.entries) view.listen(entry);
  for await (const entries of follow ? followRun(run) : []) {
    for (const entry of entries) view.listen(entry);
    view.poll?.();
    // Nobody is reading any more, as after `| head`.
    if (!process.stdout.writable) break;
  }
  view.close();
}

/** The units that a run has worked on, and those that a live one has yet to come to. */
function unitsOf({ entries, state }: RecordedRun): string[] {
  return entries.flatMap((entry) => {
    if (entry.type === 'wave.opened' || entry.type === 'wave.resumed') return Object.keys(entry.units);
    if (entry.type === 'call.started') return entry.units;
    return entry.type === 'plan.scheduled' && state === 'live' ? entry.schedule.waves.flat() : [];
  });
}

function unknownUnit(wanted: string, ids: string[], runs: RecordedRun[]): UserError {
  const isPlanned = runs.some(({ entries }) =>
    entries.some(
      (entry) => entry.type === 'plan.scheduled' && entry.schedule.units.some(({ id }) => sameUnit(id, wanted)),
    ),
  );
  const near = !isPlanned && nearest(wanted, ids);
  const known = ids.length > 0 ? `Runs have worked on ${list(ids.toReversed(), 20)}.` : '';
  return new UserError('usage', {
    message: `No run has worked on ${oneLine(wanted)}.`,
    hint: near
      ? `Did you mean \`phase-run log ${shellQuote(oneLine(near))}\`? ${known}`
      : known || '`phase-run status` shows what there is to run.',
  });
}
