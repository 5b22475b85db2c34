import { isToDo, type Task, type Unit, unitModules } from '../../model/unit.ts';
import { mostlyInterface } from '../../project/ui-files.ts';
import { digest } from '../../system/hash.ts';
import type { Span } from '../document.ts';
import { compareIds } from '../ids.ts';
import { bareText, flowText, isPlaceholder } from '../inline.ts';
import { linesIn } from '../left-out.ts';
import { detached, type Line, withLineFeeds } from '../lines.ts';
import { type Block, headingText } from '../markdown.ts';
import { checkboxOf } from '../status.ts';
import { type Known, readDependencies } from './dependencies.ts';
import type { Outline } from './outline.ts';
import type { Report } from './report.ts';
import { type Entry, readEntries, type SectionKind } from './sections.ts';
import { readTasks, type TaskRow } from './tasks.ts';
import { readVerification } from './verification.ts';

/** A unit with the places in the file that it was read from. */
export interface Sprint extends Span {
  source: string;
  unit: Unit;
  rows: TaskRow[];
  /** The lines that became its tasks, criteria, dependencies and checks. */
  used: number[];
}

/** The sprints last read, by id. Only those with nothing to report are kept. */
const remembered = { scope: '', sprints: new Map<string, Sprint>() };

/** A sprint whose text and place are as they were on the last read is not read again. */
export function readSprints(outlines: Outline[], text: string, report: Report): Sprint[] {
  const ids = new Set(outlines.map((outline) => outline.id));
  const known = {
    ids,
    inOrder: [...ids],
    sorted: [...ids].sort(compareIds),
    phases: new Set([...ids].map((id) => Number.parseInt(id, 10))),
    hasRanges: [...ids].some((id) => id.includes('-')),
  };
  const scope = [...ids].join();
  if (remembered.scope !== scope) Object.assign(remembered, { scope, sprints: new Map() });
  const problems = (): number => report.errors.length + report.warnings.length;
  return outlines.map((outline) => {
    const { id, heading, body } = outline;
    const source = text.slice(heading.start, (body.at(-1) ?? heading).end);
    const isWhole = outline.later.length === 0;
    const last = isWhole ? remembered.sprints.get(id) : undefined;
    if (last?.start === heading.start && last.unit.line === heading.line && last.source === source) return last;
    const before = problems();
    const sprint = readSprint(outline, detached(source), known, report);
    if (isWhole && problems() === before) remembered.sprints.set(id, sprint);
    return sprint;
  });
}

function readSprint(
  { id, title, heading, body, later }: Outline,
  written: string,
  known: Known,
  report: Report,
): Sprint {
  const entries = readEntries(body);
  const section = (kind: SectionKind): Entry[] => [...entries, ...later].filter((entry) => entry.section === kind);
  const source = withLineFeeds(written);
  const rows = readTasks(id, entries, report);
  warnOfEmptyTaskSections(id, body, rows, report);
  const goal = goalOf(section('goal'));
  const cut = /^[[(]?CUT(?![\p{L}\d]|-\p{L})/u.test(bareText(goal));
  if (rows.length === 0 && !cut) {
    const hint = 'Add a table with Status, # and Task columns, or a checkbox list, under a Tasks heading.';
    report.error(heading, `Sprint ${id} has no tasks.`, hint);
  }
  const { checks, skipUi, asserts, implementer, ...ui } = readVerification(id, section('verification'), report);
  const unit: Unit = {
    id,
    title,
    goal,
    text: source,
    digest: digest(withoutMarks(source, heading, entries, rows), ...criteriaOf(later)),
    tasks: rows.map((row) => taskOf(row, cut)),
    criteria: criteriaOf(section('criteria')),
    checks,
    ...readDependencies(id, section('dependencies'), known, report),
    ui: { enabled: false, ...ui, asserts: [] },
    ...(implementer && { implementer }),
    line: heading.line,
  };
  unit.ui.enabled = !skipUi && (ui.routes.length > 0 || mostlyInterface(unitModules(unit)));
  (unit.ui.enabled ? unit.ui.asserts : unit.criteria).push(...asserts);
  const refused = new Set(report.warnings.map(({ line }) => line));
  const read = [
    ...section('criteria').filter(({ kind }) => kind === 'item' || kind === 'paragraph'),
    ...section('verification').filter(({ line }) => !refused.has(line)),
    ...section('dependencies').filter(({ text }) => /\b(?:sprints?|phases?)\W*\d|\d\.\d/i.test(text)),
  ];
  const used = [
    ...rows.map(({ line }) => line),
    ...linesIn(read.flatMap((entry): Line[] => entry.table?.rows ?? [entry])),
  ];
  return { start: heading.start, end: heading.start + written.length, source: written, unit, rows, used };
}

/** Where a sprint's tasks stand under headings such as "Task 1", one with none would be neither built nor judged. */
function warnOfEmptyTaskSections(id: string, body: Block[], rows: TaskRow[], report: Report): void {
  const headings = body.filter(({ kind }) => kind === 'heading');
  const sections = headings.filter((heading) => /^task #?\d/i.test(bareText(headingText(heading))));
  const empty = sections.filter(({ line, level }) => {
    const end = headings.find((next) => next.line > line && next.level <= level)?.line ?? Infinity;
    return !rows.some((row) => row.line > line && row.line < end);
  });
  for (const heading of empty.length < sections.length ? empty : []) {
    report.warn(heading, `Sprint ${id}: this section holds no task, so it is not built.`, 'Start it with a checkbox.');
  }
}

function taskOf(row: TaskRow, cut: boolean): Task {
  const { n, text, modules, references, line } = row;
  const status = cut && (isToDo(row) || row.status === 'manual') ? 'cut' : row.status;
  return { n, text, status, modules, references, line };
}

function goalOf(entries: Entry[]): string {
  const prose = entries.filter((entry) =>
    entry.kind === 'item' ? !checkboxOf(entry) : entry.kind === 'quote' || (entry.kind === 'paragraph' && !entry.table),
  );
  return flowText(prose.map((entry) => entry.text.replace(/^>/gm, '')).join(' '));
}

/** List items and table rows, a plain sub-item being part of its parent. With neither, each paragraph is one. */
function criteriaOf(entries: Entry[]): string[] {
  const listed: string[] = [];
  const paragraphs: string[] = [];
  let lastLine = -1;
  for (const entry of entries) {
    const box = entry.kind === 'item' ? checkboxOf(entry) : null;
    const text = flowText(box?.rest ?? entry.text);
    if (entry.table) {
      for (const row of entry.table.rows) listed.push(row.cells.flatMap((cell) => cell.text || []).join(' | '));
    } else if (entry.kind === 'item' || (entry.kind === 'paragraph' && entry.depth > 0)) {
      const parent = entry.depth > 0 && !box ? listed.pop() : undefined;
      listed.push(parent ? `${parent}${/[:.;]$/.test(parent) ? '' : ';'} ${text}` : text);
    } else if (entry.kind === 'paragraph') {
      paragraphs.push(entry.line === lastLine + 1 ? `${paragraphs.pop()} ${text}` : text);
      lastLine = entry.line;
    }
  }
  return (listed.length > 0 ? listed : paragraphs).filter((text) => !isPlaceholder(text));
}

/** The sprint's text without what marking changes, and without what a formatter does: padding, bullets, blank lines. */
function withoutMarks(source: string, heading: Line, entries: Entry[], rows: TaskRow[]): string {
  const statusColumns = new Map(rows.flatMap(({ slot }) => ('table' in slot ? [[slot.table, slot.column]] : [])));
  const lines = source.split('\n');
  for (const { table, ...entry } of entries) {
    const box = entry.kind === 'item' ? checkboxOf(entry) : null;
    const index = entry.line - heading.line;
    if (box) lines[index] = (lines[index] ?? '').replace(`[${box.word}]`, '[]');
    if (!table) continue;
    lines[table.delimiter.line - heading.line] = '';
    for (const row of [table.header, ...table.rows]) {
      const cells = row.cells.filter((_, column) => column !== statusColumns.get(table)).map((cell) => cell.text);
      while (cells.at(-1) === '') cells.pop();
      lines[row.line - heading.line] = cells.join('|');
    }
  }
  return lines
    .map((line) => line.trimEnd().replace(/^(\s*)[*+] /, '$1- '))
    .filter(Boolean)
    .join('\n');
}
