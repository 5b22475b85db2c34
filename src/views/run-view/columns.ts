import { wordsOf } from '../wording/workflows.ts';
import { isBuilt } from './status.ts';
import type { RunView, UnitView } from './types.ts';

export interface Column {
  label: string;
  units: UnitView[];
}

/** Every unit once: those done before the run, each wave as it opened, the waves to come, and the rest. */
export function columnsOf(runView: RunView): Column[] {
  const noun = wordsOf(runView.summary.workflow).column;
  const left = new Map(runView.units);
  const columns: Column[] = [];
  const add = (label: string, ids: string[]): boolean => {
    const units = ids.flatMap((id) => left.get(id) ?? []);
    for (const id of ids) left.delete(id);
    return units.length > 0 && columns.push({ label, units }) > 0;
  };
  const inRun = new Set([...runView.opened.flatMap(({ units }) => units), ...runView.planned.flat()]);
  const before = [...left.values()].filter((unit) => !inRun.has(unit.id) && isBuilt(unit));
  add(
    'Earlier',
    before.map(({ id }) => id),
  );
  for (const { index, units } of runView.opened) add(`${noun} ${index}`, units);
  let index = runView.opened.at(-1)?.index ?? 0;
  for (const units of runView.planned) if (add(`${noun} ${index + 1}`, units)) index++;
  add(columns.length > 0 ? 'Not in this run' : '', [...left.keys()]);
  return columns;
}
