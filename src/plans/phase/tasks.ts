import type { Task } from '../../model/unit.ts';
import { oneLine } from '../../system/text.ts';
import { bareText, withoutNotes } from '../inline.ts';
import { namedModules, withoutFilesNote } from '../modules.ts';
import { splitPaths, splitReferences } from '../paths.ts';
import { type Checkbox, checkboxOf, parseStatus, STATUS_HINT } from '../status.ts';
import type { Row, Table } from '../table.ts';
import type { Report } from './report.ts';
import type { Entry } from './sections.ts';

/** Where a task's status is written. `column` is -1 in a table that has no Status column. */
export type Slot = { box: Checkbox } | { table: Table; row: Row; column: number };

/** A task as its row has it, whatever its sprint's Goal says. */
export interface TaskRow extends Task {
  slot: Slot;
  /** The status as it is spelled. */
  word: string;
  /** Whether the spelling is a known status. If not, `status` is open and an error was reported. */
  valid: boolean;
}

type Draft = Omit<TaskRow, 'n'> & { label: string; start: number };

/** Each column's names, the likeliest first: a table may have both Task and Description. */
const COLUMNS = {
  status: ['status', 'state', 'done', 'done?'],
  number: ['#', 'no', 'no.', 'nr', 'nr.', 'n', '№', 'num', 'number', 'id', 'task #', 'task id', 'task no'],
  task: ['task', 'tasks', 'task name', 'task description', 'description', 'title', 'item', 'work', 'what', 'name'],
  module: ['module', 'modules', 'files', 'file', 'path', 'paths', 'file path', 'location'],
  reference: ['reference', 'references', 'ref', 'refs', 'spec', 'specs', 'doc', 'docs'],
};

type Columns = Record<keyof typeof COLUMNS, number>;

export function readTasks(id: string, entries: Entry[], report: Report): TaskRow[] {
  const sources = new Set(taskEntries(entries));
  const written = [...sources].map((entry) => entry.number);
  const numbered = new Set(written).size === written.length;
  const drafts: Draft[] = [];
  for (const [index, entry] of entries.entries()) {
    if (!sources.has(entry)) {
      if (entry.section === 'tasks' && sources.size > 0) warnIfTaskLike(id, entry, report);
    } else if (entry.table) for (const draft of tableTasks(id, entry.table, report)) drafts.push(draft);
    else drafts.push(listTask(id, entry, detailOf(entries, index), numbered, report));
  }
  for (const draft of drafts.filter(({ text }) => !text)) {
    report.error(draft, `Sprint ${id} has a task with no text.`, 'Say what is to be done, or remove the row.');
  }
  return numberTasks(id, drafts, report);
}

export function holdsTasks(entries: Entry[]): boolean {
  return taskEntries(entries).some((entry) => !entry.table || entry.table.rows.length > 0);
}

/** A table that holds tasks under whatever heading it stands. */
export function isPlainlyTasks(table: Table): boolean {
  const { status, number, task } = columnsOf(table);
  return /^tasks?$/i.test(bareText(table.header.cells[task]?.text ?? '')) && (status >= 0 || number >= 0);
}

/** The tasks in the Tasks section. Without one, the checkboxes and task tables that are in no other known section. */
function taskEntries(entries: Entry[]): Entry[] {
  const fits = (entry: Entry): boolean =>
    entry.table ? columnsOf(entry.table).task >= 0 : entry.kind === 'item' && checkboxOf(entry) !== null;
  const loose = (entry: Entry): boolean => entry.section === 'other' || entry.section === 'goal';
  if (entries.some((entry) => entry.section === 'tasks')) {
    return entries.filter((entry) =>
      entry.section === 'tasks' ? fits(entry) : loose(entry) && entry.table && isPlainlyTasks(entry.table),
    );
  }
  return entries.filter((entry) => {
    if (!entry.table) return loose(entry) && fits(entry);
    const { status, task } = columnsOf(entry.table);
    return loose(entry) && task >= 0 && (status >= 0 || /^task/i.test(entry.table.header.cells[task]?.text ?? ''));
  });
}

function columnsOf(table: Table): Columns {
  const names = table.header.cells.map((cell) => withoutNotes(bareText(cell.text)).toLowerCase());
  // "Module / File" and "Files to change" go by their first word.
  const firstWords = names.map((name) => name.split(/[ /]/)[0]);
  const find = (aliases: string[], among: (string | undefined)[] = names): number =>
    aliases.map((alias) => among.indexOf(alias)).find((index) => index >= 0) ?? -1;
  const loosely = (aliases: string[]): number => (find(aliases) >= 0 ? find(aliases) : find(aliases, firstWords));
  return {
    status: find(COLUMNS.status),
    number: find(COLUMNS.number),
    task: find(COLUMNS.task),
    module: loosely(COLUMNS.module),
    reference: loosely(COLUMNS.reference),
  };
}

function tableTasks(id: string, table: Table, report: Report): Draft[] {
  const columns = columnsOf(table);
  return table.rows.flatMap((row): Draft[] => {
    const text = (column: number): string => row.cells[column]?.text ?? '';
    const filled = row.cells.filter((cell) => cell.text);
    const word = text(columns.status);
    const status = parseStatus(word);
    const groupTitle = filled.length === 1 && !text(columns.task) && /^\*\*.*\*\*$/.test(filled[0]?.text ?? '');
    if (filled.length === 0 || groupTitle) return [];
    if (!status) {
      const cell = row.cells[columns.status];
      const at = { line: row.line, start: cell ? cell.end - cell.raw.trimStart().length : row.start };
      report.error(at, `Sprint ${id}: the Status cell "${oneLine(word, 60)}" is not a status.`, STATUS_HINT);
    }
    if (row.cells.slice(table.header.cells.length).some((cell) => cell.text)) {
      const hint = 'The extra cells are not read. Write a pipe inside a cell as \\| or put it in backticks.';
      report.warn(row, `Sprint ${id}: this row has more cells than the table's header.`, hint);
    }
    return [
      {
        label: bareText(text(columns.number)),
        text: text(columns.task),
        status: status ?? 'open',
        modules: splitPaths(text(columns.module)),
        references: splitReferences(text(columns.reference)),
        line: row.line,
        start: row.start,
        slot: { table, row, column: columns.status },
        word,
        valid: status !== null,
      },
    ];
  });
}

/** The markdown between a checklist task and the next: what is nested in it, and a `Files:` line below it. */
function detailOf(entries: Entry[], index: number): string {
  const item = entries[index] as Entry;
  const lines: string[] = [];
  for (let at = index + 1, next = entries[at]; next; next = entries[++at]) {
    const isNextTask = next.kind === 'item' && (next.depth <= item.depth || checkboxOf(next));
    if (isNextTask || next.section !== item.section) break;
    lines.push(`${'  '.repeat(next.depth)}${next.kind === 'item' ? '- ' : ''}${next.text}`);
  }
  return lines.join('\n');
}

function listTask(id: string, item: Entry, detail: string, numbered: boolean, report: Report): Draft {
  const box = checkboxOf(item) as Checkbox;
  if (!box.status) {
    const hint = 'Use [ ] (open), [~] (in progress), [x] (done), [BLOCKED], [MANUAL], [CUT] or [DEFERRED].';
    report.error(item, `Sprint ${id}: the checkbox "[${oneLine(box.word)}]" is not a status.`, hint);
  }
  return {
    label: numbered ? String(item.number ?? '') : '',
    text: withoutFilesNote(box.rest),
    status: box.status ?? 'open',
    modules: namedModules(`${box.rest}\n${detail}`),
    references: [],
    line: item.line,
    start: item.start,
    slot: { box },
    word: box.word,
    valid: box.status !== null,
  };
}

function warnIfTaskLike(id: string, entry: Entry, report: Report): void {
  if (entry.table) {
    report.warn(entry, `Sprint ${id}: this table has no Task column, so its rows are not tasks.`, 'Name one "Task".');
  } else if (entry.kind === 'item' && entry.depth === 0) {
    report.warn(entry, `Sprint ${id}: this item has no checkbox, so it is not a task.`, 'Start it with [ ] if it is.');
  }
}

/** Integers are kept. `T3` and `4.1.3` are 3 where that is free, and any other row takes the next free number. */
function numberTasks(id: string, drafts: Draft[], report: Report): TaskRow[] {
  const integer = (label: string): number | null => (/^#?\d{1,9}[.)]?$/.test(label) ? lastNumber(label) : null);
  const taken = new Set(drafts.flatMap(({ label }) => integer(label) ?? []));
  const firstLines = new Map<string | number, number>();
  let highest = [...taken].reduce((a, b) => Math.max(a, b), 0);
  let previous = 0;
  return drafts.map(({ label, start, ...task }) => {
    const key = integer(label) ?? label.toLowerCase();
    if (firstLines.has(key)) {
      const message = `Sprint ${id}: task number ${oneLine(label, 40)} is repeated; the first is on line ${firstLines.get(key)}.`;
      report.error({ start, line: task.line }, message, 'Give each task of a sprint a number of its own.');
    } else if (/[\p{L}\d]/u.test(label)) firstLines.set(key, task.line);
    const wanted = lastNumber(label) ?? previous + 1;
    previous = integer(label) ?? (taken.has(wanted) ? highest + 1 : wanted);
    highest = Math.max(highest, previous);
    taken.add(previous);
    return { n: previous, ...task };
  });
}

function lastNumber(label: string): number | null {
  const digits = label.match(/\d{1,9}/g)?.at(-1);
  return digits === undefined ? null : Number(digits);
}
