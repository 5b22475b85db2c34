import { plain } from '../../system/text.ts';
import type { Edit } from '../document.ts';
import { parseMarkdown } from '../markdown.ts';
import { saysNothing } from './lists.ts';
import { flat, lineStart, type Section } from './outline.ts';
import { type StepFile, sectionsOf } from './read.ts';

/** An agent's words as the text of one bullet, which can open no other kind of block. Empty if they say nothing. */
export function ledgerLine(decision: string): string {
  const line = flat(plain(Buffer.from(decision).toString())).replace(/^[-*+] /, '');
  if (saysNothing(line)) return '';
  const opensBlock = /^(?:#+(?: |$)|[-*+] |[-*_ ]+$|```|~~~|[<>]|\[(?![^[\]]*\]\())/.test(line);
  return opensBlock ? `\\${line}` : line.replace(/^(\d+)([.)](?: |$))/, '$1\\$2');
}

/** Adds lines to the end of the ledger. `linesFor` is given the bullet that the ledger uses. */
export function appendToLedger(file: StepFile, linesFor: (bullet: string) => string[]): Edit {
  const { text, eol } = file.document;
  const section = sectionsOf(file, 'decisions').at(-1);
  if (!section) return newLedger(file, `${'#'.repeat(file.level)} Decisions${eol}${eol}${linesFor('-').join(eol)}`);
  const last = section.blocks.findLast((block) => block.depth === 0 && block.kind !== 'rule');
  const bullet = last?.kind === 'item' ? /^[-*+]/.exec(text.slice(lineStart(text, last.start), last.end))?.[0] : '';
  return insert(section.end, (bullet ? eol : eol + eol) + linesFor(bullet || '-').join(eol));
}

export function newLedger(file: StepFile, markdown: string): Edit {
  const [context] = sectionsOf(file, 'context');
  const gap = file.document.eol.repeat(2);
  return context
    ? insert(context.end, gap + markdown)
    : insert(sectionsOf(file, 'steps')[0]?.start ?? 0, markdown + gap);
}

export function setReport(file: StepFile, report: string): Edit[] {
  const { eol } = file.document;
  const body = contained(file, plain(Buffer.from(report).toString()).trim());
  const text = body && `\n\n${body}`.replaceAll('\n', eol);
  const [section, ...extra] = sectionsOf(file, 'report');
  if (!section) return [appendSection(file, `${'#'.repeat(file.level)} Completion Report${text}`)];
  return [{ start: section.heading.end, end: section.end, text }, ...extra.map((other) => removal(file, other))];
}

export function appendSection({ document }: StepFile, markdown: string): Edit {
  const { text, eol } = document;
  const ends = text.slice(text.trimEnd().length).match(/\r\n|\r|\n/g)?.length ?? 0;
  return insert(text.length, eol.repeat(Math.max(0, 2 - ends)) + markdown + eol);
}

/** The last section takes the blank line above it along. */
export function removal(file: StepFile, section: Section): Edit {
  const { text, eol } = file.document;
  const above = file.sections.at(-2);
  const isSpaced =
    section.next === text.length && text.endsWith(eol + eol, section.start) && above?.kind !== section.kind;
  return { start: section.start - (isSpaced ? eol.length : 0), end: section.next, text: '' };
}

export function insert(at: number, text: string | Buffer): Edit {
  return { start: at, end: at, text };
}

/** A report that would open a section of its own, or swallow the next, is fenced. */
function contained({ level, path }: StepFile, report: string): string {
  const blocks = parseMarkdown(`\n${report}\n\n# end`, path);
  const sections = blocks.filter((block) => block.kind === 'heading' && block.depth === 0 && block.level <= level);
  if (sections.length === 1 && sections[0] === blocks.at(-1) && blocks.at(-2)?.kind !== 'rule') return report;
  const fence = '`'.repeat((report.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), 3));
  return `${fence}text\n${report}\n${fence}`;
}
