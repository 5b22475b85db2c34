import { plain } from '../../system/text.ts';
import { indent } from '../format.ts';
import { code, fenced, grid, page, part, text } from '../markdown.ts';
import type { Message } from '../wording/passage.ts';
import type { Report } from './report.ts';

/** What stands before a line's command: nothing, or a lead that ends in a colon. */
const LEAD = /^(?=(?:phase-run|work-phase|git|gh|cd) )|^To stop it: |^[^│\n]*?: (?=(?:phase-run|work-phase) )/;
/** A command ends at two spaces that no quote holds. */
const COMMAND = /^(?:'[^']*'|\\.|[^ ]| (?! ))+/;
const QUOTE = /^\s*│ ?/;

type Escape = (value: string) => string;

export function reportMarkdown({ heading, before, usage, after }: Report, words: Escape = text): string {
  const tables = usage.tables.map(([head = [], ...rows]) =>
    grid(
      head,
      rows.map((row) => row.map((cell) => words(cell))),
    ),
  );
  return page(
    `# Run: ${code(heading.head.replace(/^Run: /, ''))}`,
    blocks(heading.body, words),
    ...before.map((one) => section(one, words)),
    part(`## ${words(usage.head)}`, ...tables, usage.notes.map((note) => words(note)).join(' ')),
    ...after.map((one) => section(one, words)),
  );
}

function section({ head, body }: Message, words: Escape): string {
  return [`## ${words(head.replace(/:$/, ''))}`, blocks(body, words)].filter(Boolean).join('\n\n');
}

/** Lines become a list, nested as they were indented. What was quoted is fenced. */
function blocks(body: string[], words: Escape): string {
  const groups: string[][] = [];
  const lines = body.map(plain).flatMap((one) => (LEAD.test(one.trim()) ? one : one.split('\n')));
  for (const line of lines.filter((one) => one.trim())) {
    const last = groups.at(-1);
    if (last && QUOTE.test(last[0] ?? '') === QUOTE.test(line)) last.push(line);
    else groups.push([line]);
  }
  return groups
    .map((group) =>
      QUOTE.test(group[0] ?? '')
        ? fenced(group.map((line) => line.replace(QUOTE, '')).join('\n'))
        : items(group, words),
    )
    .join('\n\n');
}

function items(lines: string[], words: Escape): string {
  const depthOf = (line: string): number => line.length - line.trimStart().length;
  const top = depthOf(lines[0] ?? '');
  return lines.flatMap((line) => indent(item(line.trim(), words), depthOf(line) > top ? '  ' : '')).join('\n');
}

/** The lines of one item. The cells of a table's row are joined by colons. */
function item(line: string, words: Escape): string[] {
  const cells = (row: string): string[] => row.split(/ {2,}/).map((cell) => words(cell));
  const lead = LEAD.exec(line)?.[0];
  if (lead === undefined) return [`- ${cells(line).join(': ')}`];
  const command = COMMAND.exec(line.slice(lead.length))?.[0] ?? '';
  const rest = cells(line.slice(lead.length + command.length)).filter(Boolean);
  const opening = `- ${words(lead)}`.trimEnd();
  if (command.includes('\n')) return [opening, ...indent([...fenced(command).split('\n'), ...rest])];
  return [`${opening} ${[code(command), ...rest].join(': ')}`];
}
