import { decode, type Edit, excerpt, type Span, splice } from '../document.ts';
import { splitLines, withLineFeeds } from '../lines.ts';
import { parseMarkdown } from '../markdown.ts';
import { appendSection, appendToLedger, insert, newLedger, removal } from './edits.ts';
import { fieldSpan, isFrontMatter, isStatus, setStatus } from './front-matter.ts';
import { flat, outline, type SectionKind } from './outline.ts';
import { type StepFile, sectionsOf } from './read.ts';

// Each of these brings one part of `before` back, most of them as edits to `now`.

export function textOf(file: StepFile): (span: Span) => string {
  return ({ start, end }) => withLineFeeds(file.document.text.slice(start, end));
}

/** A deleted phase goes before the next one that is left, or last. `renamed` gives the ids that phases now have. */
export function restorePhases(before: StepFile, now: StepFile, ids: Set<string>, renamed: Map<string, string>): Edit[] {
  const places = before.phases.map(({ phase: { id } }) =>
    now.phases.find((is) => is.phase.id === (renamed.get(id) ?? id)),
  );
  const gap = now.document.eol.repeat(2);
  return before.phases.flatMap((was, index) => {
    if (!ids.has(was.phase.id)) return [];
    const place = places[index];
    if (place) return replacement(before, was, now, place);
    const text = excerpt(before.document, was, now.document);
    const next = was.phase.name === null ? now.phases[0] : places.slice(index).find(Boolean);
    const at = next?.start ?? now.phases.at(-1)?.end ?? 0;
    return (next ? [text, gap] : [gap, text]).map((piece) => insert(at, piece));
  });
}

/** The bytes of a file that may not read, with the earlier Steps section in place of its own. */
export function withStepsOf(before: StepFile, bytes: Buffer): Buffer {
  const document = decode(bytes, before.path);
  const { sections } = outline(document, parseMarkdown(document.text, before.path, isFrontMatter));
  const [was, is] = [before.sections, sections].map((all) => all.find(({ kind }) => kind === 'steps'));
  if (!was || !is) return bytes;
  return splice(document, [{ start: is.start, end: is.end, text: excerpt(before.document, was, document) }]);
}

export function restoreSections(before: StepFile, now: StepFile, ...kinds: SectionKind[]): Edit[] {
  return kinds.flatMap((kind) => {
    const [was, is] = [sectionsOf(before, kind), sectionsOf(now, kind)];
    const back = was.flatMap((section, index) => {
      const place = is[index];
      if (place) return replacement(before, section, now, place);
      const markdown = markdownFor(now, textOf(before)(section));
      const later = before.sections.filter((other) => other.start > section.start).map((other) => other.heading.text);
      const next = now.sections.find((other) => later.includes(other.heading.text));
      return [next ? insert(next.start, markdown + now.document.eol.repeat(2)) : appendSection(now, markdown)];
    });
    return [...back, ...is.slice(was.length).map((section) => removal(now, section))];
  });
}

/** A changed decision is restored, and its new wording is kept as an added decision. */
export function restoreLedger(before: StepFile, now: StepFile): Edit[] {
  const { eol } = now.document;
  const source = (span: Span): string => markdownFor(now, textOf(before)(span));
  if (before.ledger.length > 0 && sectionsOf(now, 'decisions').length === 0) {
    const sections = sectionsOf(before, 'decisions').map(source);
    return [newLedger(now, sections.join(eol + eol))];
  }
  const left = new Map(now.ledger.map((entry) => [flat(entry.text), entry]));
  const edits: Edit[] = [];
  let lost: string[] = [];
  for (const entry of before.ledger) {
    const place = left.get(flat(entry.text));
    if (!place) lost.push(entry.isItem ? source(entry) : eol + source(entry) + eol);
    else if (lost.length > 0) {
      edits.push(insert(place.start, lost.join(eol) + (place.isItem ? eol : eol + eol)));
      lost = [];
    }
  }
  return lost.length > 0 ? [...edits, appendToLedger(now, () => lost)] : edits;
}

export function restoreStatus(before: StepFile, now: StepFile): Edit[] {
  const [was, is] = [before.front, now.front];
  const { eol } = now.document;
  if (!is.block) {
    return was.block && was.status ? [insert(0, markdownFor(now, textOf(before)(was.block)) + eol)] : [];
  }
  const lines = splitLines(is.block.text);
  const statuses = is.fields.filter((field) => isStatus(field.key));
  if (!was.block && statuses.length > 0 && statuses.length === is.fields.length) {
    const { text } = now.document;
    return [{ start: 0, end: text.length - text.slice(is.block.end).trimStart().length, text: '' }];
  }
  const added = statuses.slice(was.fields.filter((field) => isStatus(field.key)).length);
  const removals = added.map(({ line, more }) => ({
    start: line.start,
    end: lines[(more.at(-1) ?? line).line]?.start ?? line.end,
    text: '',
  }));
  if (!was.status) return removals;
  if (is.status) return [...replacement(before, fieldSpan(was.status), now, fieldSpan(is.status)), ...removals];
  const place = lines[was.status.line.line - 1];
  if (!place || /^\s/.test(place.text)) return setStatus(now.document, is, was.status.value);
  return [insert(place.start, markdownFor(now, textOf(before)(fieldSpan(was.status))) + eol)];
}

function replacement(before: StepFile, was: Span, now: StepFile, is: Span): Edit[] {
  if (textOf(before)(was) === textOf(now)(is)) return [];
  return [{ start: is.start, end: is.end, text: excerpt(before.document, was, now.document) }];
}

function markdownFor({ document }: StepFile, markdown: string): string {
  return markdown.replaceAll('\n', document.eol);
}
