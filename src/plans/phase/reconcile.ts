import { UserError } from '../../system/errors.ts';
import { type Edit, excerpt, splice } from '../document.ts';
import { flowText } from '../inline.ts';
import type { Reconciled } from '../source.ts';
import { type Checkbox, checkboxOf } from '../status.ts';
import { type Change, statusEdits } from './mark.ts';
import { type PhaseFile, parsePhase, readPhase } from './read.ts';
import type { Sprint } from './sprint.ts';
import type { TaskRow } from './tasks.ts';

/** Undoes what an agent may not do to a phase file, and keeps what a person may have done meanwhile. */
export function reconcilePhase(path: string, recorded: Buffer, current: Buffer | null, own: string[]): Reconciled {
  if (current?.equals(recorded)) return { bytes: recorded, marks: [], restored: [], edited: [] };
  let merged: Reconciled | null = null;
  try {
    // The current file may have errors, such as an invented status, that are gone once it is put right.
    if (current) merged = merge(parsePhase(recorded, path), parsePhase(current, path), new Set(own));
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
  }
  return merged ?? { bytes: recorded, marks: [], restored: [...own], edited: [] };
}

function merge(before: PhaseFile, after: PhaseFile, own: Set<string>): Reconciled | null {
  const { path } = before.plan;
  const [was, is] = [sprintsOf(before), sprintsOf(after)];
  if (![...was.keys()].some((id) => is.has(id))) return null;
  const differs = (id: string): boolean => was.get(id)?.unit.digest !== is.get(id)?.unit.digest;
  const changed = [...new Set([...was.keys(), ...is.keys()])].filter(differs);
  const restored = changed.filter((id) => own.has(id) && was.has(id));
  const marks = after.sprints.flatMap((sprint) => {
    const rows = [...corrections(was.get(sprint.unit.id), sprint).keys()];
    return rows.map((row) => ({ unit: sprint.unit.id, n: row.n }));
  });

  // Whole sprints go back first, which also undoes a Status column that came or went. Single cells follow.
  const whole = new Set([...restored, ...marks.map((mark) => mark.unit).filter((id) => !differs(id))]);
  const middle = parsePhase(splice(after.document, restoreSprints(before, after, whole)), path);
  const cells = middle.sprints.flatMap((sprint) => {
    const { id } = sprint.unit;
    return statusEdits(sprint, whole.has(id) ? manualTicks(sprint, is.get(id)) : corrections(was.get(id), sprint));
  });
  const bytes = splice(middle.document, [...cells, ...restoreCheckboxes(before, middle)]);

  const result = sprintsOf(readPhase(bytes, path));
  if ([...own].some((id) => was.has(id) && result.get(id)?.unit.digest !== was.get(id)?.unit.digest)) return null;
  return { bytes, marks, restored, edited: changed.filter((id) => !restored.includes(id)) };
}

function sprintsOf(file: PhaseFile): Map<string, Sprint> {
  return new Map(file.sprints.map((sprint) => [sprint.unit.id, sprint]));
}

/** The rows whose status must be restored. A new row has no earlier status, but may not be added as done. */
function corrections(was: Sprint | undefined, is: Sprint): Map<TaskRow, Change> {
  const origins = pairRows(was?.rows ?? [], is.rows);
  const changes = new Map<TaskRow, Change>();
  for (const row of is.rows) {
    const origin = origins.get(row);
    if (!origin) {
      if (row.status === 'done') changes.set(row, { status: 'open' });
    } else if (!row.valid || (row.status !== origin.status && !isManualTick(origin, row))) {
      changes.set(row, spelling(origin, row));
    }
  }
  return changes;
}

function manualTicks(restored: Sprint, is: Sprint | undefined): Map<TaskRow, Change> {
  const pairs = [...pairRows(restored.rows, is?.rows ?? [])];
  const ticks = pairs.filter(([row, origin]) => isManualTick(origin, row) && origin.text === row.text);
  return new Map(ticks.map(([row, origin]) => [origin, spelling(row, origin)]));
}

function isManualTick(origin: TaskRow, row: TaskRow): boolean {
  return origin.status === 'manual' && row.status === 'done';
}

function spelling(from: TaskRow, into: TaskRow): Change {
  const alike = 'box' in from.slot === 'box' in into.slot;
  return { status: from.status, word: alike && from.word ? from.word : undefined };
}

/** Matches each row of `now` to its row in `earlier`. Rows get renumbered or reworded, but seldom both. */
function pairRows(earlier: TaskRow[], now: TaskRow[]): Map<TaskRow, TaskRow> {
  const pairs = new Map<TaskRow, TaskRow>();
  const unpaired = new Set(earlier);
  const keys = [(row: TaskRow) => `${row.n} ${row.text}`, (row: TaskRow) => row.text, (row: TaskRow) => `${row.n}`];
  for (const key of keys) {
    const free = new Map<string, TaskRow[]>();
    for (const row of unpaired) if (!free.get(key(row))?.push(row)) free.set(key(row), [row]);
    for (const row of now) {
      const origin = pairs.has(row) ? undefined : free.get(key(row))?.shift();
      if (!origin || isReplacement(origin, row)) continue;
      pairs.set(row, origin);
      unpaired.delete(origin);
    }
  }
  return pairs;
}

/** A different task must not inherit the status of a finished or MANUAL row by taking its number. */
function isReplacement(origin: TaskRow, row: TaskRow): boolean {
  if (origin.status !== 'done' && origin.status !== 'manual') return false;
  const [was, is] = [new Set(origin.text.split(' ')), new Set(row.text.split(' '))];
  return [...is].filter((word) => was.has(word)).length * 2 <= Math.max(was.size, is.size);
}

/** Puts the recorded text of these sprints back. A deleted one goes beside its nearest neighbour that is left. */
function restoreSprints(before: PhaseFile, after: PhaseFile, ids: Set<string>): Edit[] {
  const is = sprintsOf(after);
  const left = before.sprints.map((sprint) => is.get(sprint.unit.id));
  const gap = after.document.eol.repeat(2);
  return before.sprints.flatMap((sprint, index): Edit[] => {
    if (!ids.has(sprint.unit.id)) return [];
    const text = excerpt(before.document, sprint, after.document);
    const place = left[index];
    if (place) return [{ start: place.start, end: place.end, text }];
    const next = left.slice(index).find(Boolean);
    const at = next?.start ?? left.findLast(Boolean)?.end ?? 0;
    return (next ? [text, gap] : [gap, text]).map((piece) => ({ start: at, end: at, text: piece }));
  });
}

/** Criteria and milestones have checkboxes too, though they are no tasks. */
function restoreCheckboxes(before: PhaseFile, after: PhaseFile): Edit[] {
  const was = otherCheckboxes(before);
  return [...otherCheckboxes(after)].flatMap(([key, { start, end, word }]) => {
    const text = was.get(key)?.word ?? word;
    return text === word ? [] : [{ start, end, text }];
  });
}

function otherCheckboxes({ blocks, sprints }: PhaseFile): Map<string, Checkbox> {
  const tasks = new Set(sprints.flatMap(({ rows }) => rows.map((row) => row.line)));
  const boxes = new Map<string, Checkbox>();
  const counts = new Map<string, number>();
  let index = 0;
  for (const block of blocks) {
    const box = block.kind === 'item' && !tasks.has(block.line) ? checkboxOf(block) : null;
    if (!box) continue;
    while ((sprints[index]?.end ?? Infinity) <= block.start) index++;
    const sprint = sprints[index];
    const key = `${sprint && sprint.start <= block.start ? sprint.unit.id : ''} ${flowText(box.rest)}`;
    counts.set(key, (counts.get(key) ?? 0) + 1);
    boxes.set(`${counts.get(key)} ${key}`, box);
  }
  return boxes;
}
