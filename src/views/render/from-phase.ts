import { type Check, isToDo, unitState } from '../../model/unit.ts';
import { bareText, isPlaceholder } from '../../plans/inline.ts';
import { type Line, splitLines } from '../../plans/lines.ts';
import { type Block, headingText } from '../../plans/markdown.ts';
import { phaseNumberOf } from '../../plans/phase/find.ts';
import type { PhaseFile } from '../../plans/phase/read.ts';
import { sectionKind } from '../../plans/phase/sections.ts';
import type { Sprint } from '../../plans/phase/sprint.ts';
import type { TaskRow } from '../../plans/phase/tasks.ts';
import { code } from '../markdown.ts';
import type { Card, Group, Outline, Section } from './outline.ts';

/** Sprints are the groups and tasks the cards. All the other text is shown as it was written. */
export function phaseOutline(file: PhaseFile): Outline {
  const { plan, sprints, blocks, document } = file;
  const front = blocks[0]?.kind === 'front-matter' ? blocks[0] : undefined;
  const facts = [...(front?.text ?? '').matchAll(/^([^\s:=#][^:=\r\n]*)[:=](.*(?:\r?\n[ \t].*)*)/gm)].map(
    ([, key = '', value = '']): [string, string] => [key.trim(), value.trim()],
  );
  const number = phaseNumberOf(plan.path);
  const tasks = plan.units.flatMap((unit) => unit.tasks);
  const started = tasks.some((task) => task.status === 'done' || task.status === 'active');
  const closed = plan.units.every((unit) => unitState(unit) === 'complete') ? 'completed' : 'manual';
  const before = sectionsOf(file, front?.end ?? 0, sprints[0]?.start ?? 0, true);
  const leads = sprints.map(({ start }, at) => withoutRules(document.text.slice(sprints[at - 1]?.end ?? start, start)));
  // A heading with nothing under it but sprints is theirs.
  if (before.at(-1)?.text === '') leads[0] = `# ${before.pop()?.heading}`;
  return {
    kind: number === null ? 'Phase' : `Phase ${number}`,
    noun: 'task',
    title: plan.title,
    status: tasks.some(isToDo) ? (started ? 'in-progress' : 'todo') : closed,
    facts,
    before,
    groups: sprints.map((sprint, at) => ({ ...sprintGroup(sprint, blocks), lead: leads[at] })),
    after: sectionsOf(file, sprints.at(-1)?.end ?? 0, document.text.length, false),
  };
}

function sectionsOf({ blocks, document, plan }: PhaseFile, start: number, end: number, first: boolean): Section[] {
  const headings = blocks.filter((block) => isHeading(block) && block.start >= start && block.start < end);
  const isTitle = first && headings[0] && bareText(headingText(headings[0])).includes(bareText(plan.title));
  const title = isTitle ? headings.shift() : undefined;
  const top = headings.reduce((level, heading) => Math.min(level, heading.level), 6);
  const cuts = headings.filter((heading) => heading.level <= Math.max(top, 2));
  const between = (from: number, to = end): string => withoutRules(document.text.slice(from, to));
  const lead = title
    ? `${between(start, title.start)}\n\n${between(title.end, cuts[0]?.start)}`
    : between(start, cuts[0]?.start);
  const opening: Section = first
    ? { heading: 'Context', role: 'context', text: lead }
    : { heading: 'Notes', text: lead };
  return [
    ...(lead.trim() ? [opening] : []),
    ...cuts.map((cut, at) => ({ heading: headingText(cut), text: between(cut.end, cuts[at + 1]?.start) })),
  ];
}

/** The lines that make up a sprint's tasks become cards, and the lines that are left go above and below them. */
function sprintGroup({ unit, rows, source, start, end }: Sprint, blocks: Block[]): Group {
  const [heading, ...own] = blocks.filter((block) => block.start >= start && block.start < end);
  const lines = splitLines(source, 0, unit.line);
  const taken = new Set(rows.map((row) => row.line));
  const take = (block?: Block): void => {
    for (const { line } of block ? splitLines(block.text, 0, block.line) : []) taken.add(line);
  };
  take(heading);
  const cards = rows.map((row, at): Card => {
    const card = { n: row.n, state: unit.tasks[at]?.status ?? row.status, text: asParagraph(row.text) };
    if ('table' in row.slot) {
      taken.add(row.slot.table.header.line).add(row.slot.table.delimiter.line);
      return { ...card, files: row.modules, references: row.references, notes: otherCells(row) };
    }
    const under = indentedUnder(lines.slice(row.line - unit.line, (rows[at + 1]?.line ?? Infinity) - unit.line));
    const item = own.find((block) => block.line === row.line);
    const wrapped = splitLines(item?.text ?? '', 0, row.line).filter(({ text }) => row.text.includes(text.trim()));
    for (const { line } of wrapped) taken.add(line);
    const details = under.filter(({ line }) => !taken.has(line)).map(({ text }) => text);
    for (const { line } of under) taken.add(line);
    return { ...card, text: [card.text, '', ...details].join('\n') };
  });
  const headings = own.filter(isHeading);
  for (const [at, block] of headings.entries()) {
    const next = headings[at + 1]?.line ?? Infinity;
    const card = cards[rows.findIndex(({ line }) => line > block.line && line < next)];
    const words = headingText(block);
    const standard = ['goal', 'tasks'].includes(sectionKind(words)) && !bareText(words).includes(' ');
    if (card && !standard) card.caption = words;
    if (card || standard) take(block);
  }
  const firstTask = (rows[0]?.line ?? Infinity) - unit.line;
  const left = (part: Line[]): string =>
    withoutRules(part.map(({ line, text }) => (taken.has(line) ? '' : text)).join('\n'));
  const label = `Sprint ${unit.id}`;
  return {
    label,
    name: unit.title || label,
    intro: withCommandsAsCode(left(lines.slice(0, firstTask)), unit.checks),
    cards,
    rest: withCommandsAsCode(left(lines.slice(firstTask)), unit.checks),
  };
}

/** Read as markdown, a `cli:` command with no backticks would lose its asterisks, underscores and backslashes. */
function withCommandsAsCode(text: string, checks: Check[]): string {
  return checks.reduce((marked, { command }) => {
    const words = command.split(/\s+/).map((word) => word.replace(/\W/g, '\\$&'));
    const start = String.raw`(?<=\bcli\b[^:|\n]{0,16}[:|][*_]{0,2} {0,40}|^ {1,40}[-*+] )`;
    const end = String.raw`(?=[ \t]*(?:$|\|[ \t]*$|<!--|[*_]{0,2}\(optional\)))`;
    return marked.replace(new RegExp(start + words.join('\\s+') + end, 'gim'), () => code(command));
  }, text);
}

/** The page draws its own lines between sections. */
function withoutRules(text: string): string {
  const lines = splitLines(text).map((line) => line.text);
  const isText = (line: string): boolean => !/^[\s*_-]*$/.test(line);
  return lines.slice(lines.findIndex(isText), lines.findLastIndex(isText) + 1).join('\n');
}

function isHeading(block: Block): boolean {
  return block.kind === 'heading' && block.depth === 0;
}

/** The lines that are indented under the first, moved to the margin. */
function indentedUnder([first, ...rest]: Line[]): Line[] {
  const indentOf = (line?: Line): number => line?.text.search(/\S/) ?? 0;
  const end = rest.findIndex((line) => line.text.trim() && indentOf(line) <= indentOf(first));
  const under = end < 0 ? rest : rest.slice(0, end);
  const margin = under.reduce((least, line) => (line.text.trim() ? Math.min(least, indentOf(line)) : least), Infinity);
  return under.map((line) => ({ ...line, text: line.text.slice(margin) }));
}

/** The cells that the card shows nowhere else, such as a priority or an owner. */
function otherCells({ slot, text, modules, references }: TaskRow): [string, string][] {
  if (!('table' in slot)) return [];
  return slot.row.cells.flatMap((cell, column): [string, string][] => {
    const name = bareText(slot.table.header.cells[column]?.text ?? '');
    const number = /^(?:(?:task )?(?:#|id|n[or]\.?)|n|№|num|number)$/i.test(name);
    const paths =
      /^(?:module|file|path|location|ref|spec|doc)/i.test(name) &&
      [...modules, ...references].some((path) => cell.text.includes(path));
    const shown = column === slot.column || cell.text === text || number || paths;
    return shown || isPlaceholder(cell.text) ? [] : [[name, asParagraph(cell.text)]];
  });
}

/** A cell such as "# of rows" or "1. Sort" starts no heading or list. */
function asParagraph(text: string): string {
  return text.replace(/^(?=[#>+-]|\* |~~~)|(?<=^\d+)(?=[.)] )/, '\\');
}
