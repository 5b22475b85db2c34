import { budgetStop } from './calls/budget.ts';
import { Halt, type Run } from './run.ts';

/** What ends a run that one or more things have stopped: a signal, else the first. The rest go into `run.otherStops`. */
export function mainStop(run: Run, stops: unknown[]): unknown {
  // Every job meets the same budget, and the calls that were under way have since added to what is spent.
  const budget = budgetStop(run);
  const current = stops.map((stop) => (stop instanceof Halt && stop.ending.kind === 'budget' && budget) || stop);
  const [main, ...others] = new Set(run.signal.aborted ? [run.signal.reason, ...current] : current);
  // A signal makes the work under way fail in all sorts of ways.
  run.otherStops.push(...others.filter((stop) => !run.signal.aborted || stop instanceof Halt));
  return main;
}
