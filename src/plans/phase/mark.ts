import type { Problem } from '../../model/problem.ts';
import type { Mark, TaskStatus } from '../../model/unit.ts';
import { UserError } from '../../system/errors.ts';
import { oneLine } from '../../system/text.ts';
import { type Edit, splice } from '../document.ts';
import { checkboxWord, STATUS_WORDS } from '../status.ts';
import { addColumn, type Row, setCell, type Table } from '../table.ts';
import { type PhaseFile, readPhase } from './read.ts';
import type { Sprint } from './sprint.ts';
import type { TaskRow } from './tasks.ts';

/** A status to write, and how to spell it where that matters. */
export interface Change {
  status: TaskStatus;
  word?: string;
}

/** The file's bytes with the marks made, checked by reading them back. Pure; throws if a row has gone or changed. */
export function applyMarks(file: PhaseFile, marks: Mark[]): { bytes: Buffer; changed: number } {
  const { path } = file.plan;
  const changes = new Map<TaskRow, Change>();
  const problems: Problem[] = [];
  for (const mark of marks) {
    const row = rowOf(file, mark);
    if (row?.text !== mark.text) problems.push(refusal(path, mark, row));
    else if (row.status === mark.status) changes.delete(row);
    else changes.set(row, { status: mark.status });
  }
  if (problems.length > 0) throw new UserError('plan', problems);
  if (changes.size === 0) return { bytes: file.document.bytes, changed: 0 };
  const edits = file.sprints.flatMap((sprint) => statusEdits(sprint, changes));
  const bytes = splice(file.document, edits);
  const summary = ({ sprints }: PhaseFile): string =>
    sprints.map(({ unit, rows }) => [unit.digest, rows.map((row) => (changes.get(row) ?? row).status)]).join();
  if (summary(readPhase(bytes, path)) !== summary(file)) {
    const hint = 'Check the pipes and backticks in the rows of its task table.';
    const units = [...new Set(marks.map((mark) => mark.unit))].join(', ');
    throw new UserError('plan', {
      file: path,
      message: `The marks for Sprint ${units} could not be read back from the edited plan, so nothing was written.`,
      hint,
    });
  }
  return { bytes, changed: changes.size };
}

/** The edits that give a sprint's rows their new statuses. Its tables get a Status column where they lack one. */
export function statusEdits(sprint: Sprint, changes: Map<TaskRow, Change>): Edit[] {
  if (!sprint.rows.some((row) => changes.has(row))) return [];
  const edits: Edit[] = [];
  const bare = new Set<Table>();
  const words = new Map<Row, string>();
  for (const task of sprint.rows) {
    const { slot } = task;
    const change = changes.get(task);
    const word = change?.word ?? STATUS_WORDS[change?.status ?? 'open'];
    if ('box' in slot) {
      const { start, end } = slot.box;
      if (change) edits.push({ start, end, text: change.word ?? checkboxWord(change.status) });
    } else if (slot.column < 0) {
      bare.add(slot.table);
      words.set(slot.row, word);
    } else if (change) edits.push(setCell(slot.table, slot.row, slot.column, word));
  }
  return [...edits, ...[...bare].flatMap((table) => addColumn(table, 'Status', (row) => words.get(row) ?? ''))];
}

function rowOf(file: PhaseFile, mark: Mark): TaskRow | undefined {
  return file.sprints.find((sprint) => sprint.unit.id === mark.unit)?.rows.find((row) => row.n === mark.n);
}

function refusal(file: string, mark: Mark, row: TaskRow | undefined): Problem {
  const task = `Sprint ${mark.unit}, task ${mark.n} ("${oneLine(mark.text, 60)}")`;
  return {
    file,
    ...(row && { line: row.line, column: 1 }),
    message: row ? `${task} has changed: it now reads "${oneLine(row.text, 60)}".` : `${task} is gone from the plan.`,
    hint: 'Nothing was marked. Put the row back as it was, or run the sprint again as it now stands.',
  };
}
