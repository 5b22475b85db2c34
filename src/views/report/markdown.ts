import { plain } from '../../system/text.ts';
import { code, fenced, grid, page, part, text } from '../markdown.ts';
import type { Passage } from '../wording/passage.ts';
import type { Report } from './report.ts';

const COMMAND = /^(?:phase-run|work-phase|git|gh|cd) /;
const QUOTE = /^\s*│ ?/;

export function reportMarkdown({ heading, before, usage, after }: Report): string {
  const tables = usage.tables.map(([head = [], ...rows]) =>
    grid(
      head,
      rows.map((row) => row.map((cell) => text(cell))),
    ),
  );
  return page(
    `# Run: ${code(heading.head.replace(/^Run: /, ''))}`,
    blocks(heading.body),
    ...before.map(section),
    part(`## ${text(usage.head)}`, ...tables, usage.notes.map((note) => text(note)).join(' ')),
    ...after.map(section),
  );
}

function section({ head, body }: Passage): string {
  return [`## ${text(head.replace(/:$/, ''))}`, blocks(body)].filter(Boolean).join('\n\n');
}

/** Lines become a list, nested as they were indented. What was quoted is fenced. */
function blocks(body: string[]): string {
  const groups: string[][] = [];
  for (const line of body.flatMap((one) => plain(one).split('\n')).filter((one) => one.trim())) {
    const last = groups.at(-1);
    if (last && QUOTE.test(last[0] ?? '') === QUOTE.test(line)) last.push(line);
    else groups.push([line]);
  }
  return groups
    .map((lines) =>
      QUOTE.test(lines[0] ?? '') ? fenced(lines.map((line) => line.replace(QUOTE, '')).join('\n')) : items(lines),
    )
    .join('\n\n');
}

function items(lines: string[]): string {
  const depthOf = (line: string): number => line.length - line.trimStart().length;
  const top = depthOf(lines[0] ?? '');
  return lines
    .map((line) => {
      const [first = '', ...rest] = line.trim().split(/ {2,}/);
      const cells = [COMMAND.test(first) ? code(first) : text(first), ...rest.map((cell) => text(cell))];
      return `${depthOf(line) > top ? '  ' : ''}- ${cells.join(': ')}`;
    })
    .join('\n');
}
