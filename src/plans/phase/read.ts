import { basename } from 'node:path';
import type { Plan } from '../../model/unit.ts';
import { findCycles } from '../cycles.ts';
import { type Document, decode } from '../document.ts';
import { flowText } from '../inline.ts';
import { excludedAmongUnits, leftOutOf, linesIn } from '../left-out.ts';
import { checkUnitCount, MAX_UNITS } from '../limits.ts';
import { proseLines, withLineFeeds } from '../lines.ts';
import { type Block, headingText, parseMarkdown } from '../markdown.ts';
import { unreadablePlan } from '../source.ts';
import { phaseNumberOf } from './find.ts';
import { type Outline, outlineSprints, sprintName } from './outline.ts';
import { Report } from './report.ts';
import { readEntries } from './sections.ts';
import { readSprints, type Sprint } from './sprint.ts';
import { isPlainlyTasks } from './tasks.ts';

export interface PhaseFile {
  document: Document;
  blocks: Block[];
  plan: Plan;
  sprints: Sprint[];
  errors: Report['errors'];
}

/** Throws a UserError with every error in the file. */
export function readPhase(bytes: Buffer, path: string): PhaseFile {
  const file = parsePhase(bytes, path);
  if (file.errors.length > 0) throw unreadablePlan(path, file.errors);
  return file;
}

let last: PhaseFile | undefined;

/** Reads what it can and lists the errors. Throws only for a file that is past a limit or is not text. */
export function parsePhase(bytes: Buffer, path: string): PhaseFile {
  // A wave reads the same bytes several times.
  if (last?.plan.path !== path || !last.document.bytes.equals(bytes)) last = parseAfresh(bytes, path);
  return last;
}

function parseAfresh(bytes: Buffer, path: string): PhaseFile {
  const document = decode(bytes, path);
  const { text } = document;
  refuseTooManySprints(text, path);
  const blocks = parseMarkdown(text, path);
  const report = new Report(path, text);
  const excluded = excludedAmongUnits(blocks, (heading) => sprintName(headingText(heading)) !== null);
  const outlines = outlineSprints(blocks, excluded, report);
  checkUnitCount(outlines.length, path);
  if (outlines.length === 0) {
    const hint = 'Start each with a heading such as "# Sprint 1.1 — Title", outside code fences and comments.';
    report.error({ start: 0, line: 1 }, 'The file has no sprints.', hint);
  }
  const sprints = readSprints(outlines, text, report);
  const units = sprints.map((sprint) => sprint.unit);
  for (const cycle of findCycles(units)) {
    const { heading } = outlines.find((outline) => outline.id === cycle[0]) as Outline;
    report.error(heading, `Dependency cycle: Sprint ${cycle.join(' → ')}.`, 'Remove one of these dependencies.');
  }
  warnOfHiddenWork(
    blocks.filter((block) => !excluded.has(block)),
    outlines,
    text,
    report,
  );
  const byLine = (a: { line?: number }, b: { line?: number }): number => (a.line ?? 0) - (b.line ?? 0);
  const plan: Plan = {
    format: 'phase',
    path,
    title: titleOf(blocks, sprints[0]?.start ?? text.length, path),
    context: contextOf(text, blocks[0]?.kind === 'front-matter' ? blocks[0].end : 0, sprints),
    units,
    warnings: report.warnings.sort(byLine),
    leftOut: leftOutOf(path, blocks, {
      used: sprints.flatMap((sprint) => sprint.used),
      excluded,
      reason(line) {
        const around = outlines.findLast(({ heading }) => heading.line <= line);
        const last = around && linesIn([around.body.at(-1) ?? around.heading]).at(-1);
        return last && line <= last ? 'in a sprint, but not among its tasks or criteria' : 'in no sprint';
      },
    }),
  };
  return { document, blocks, plan, sprints, errors: report.errors.sort(byLine) };
}

function refuseTooManySprints(text: string, path: string): void {
  if ((text.match(/^#.{0,12}sprint/gim)?.length ?? 0) <= MAX_UNITS) return;
  const ids = proseLines(text).flatMap((line) => sprintName(/^#{1,4}\s(.*)/.exec(line.text)?.[1] ?? '')?.id ?? []);
  checkUnitCount(new Set(ids).size, path);
}

function warnOfHiddenWork(blocks: Block[], outlines: Outline[], text: string, report: Report): void {
  const owned = new Set(outlines.flatMap((outline) => outline.body));
  for (const entry of outlines.length > 0 ? readEntries(blocks.filter((block) => !owned.has(block))) : []) {
    if (entry.table?.rows.length && isPlainlyTasks(entry.table)) {
      report.warn(entry, 'These tasks are in no sprint, so they will not run.', 'Put them under a sprint heading.');
    }
  }
  const last = blocks.at(-1);
  if (!last || (last.kind !== 'code' && last.kind !== 'html') || last.end < text.length) return;
  if (/^#{1,4}\s+sprint\s+\d/im.test(last.text) && !/(?:```|~~~|-->)$/.test(last.text.trimEnd())) {
    const what = last.kind === 'code' ? 'code fence' : 'comment';
    report.warn(last, `This ${what} is never closed, so the sprints after it will not run.`, 'Close it.');
  }
}

function titleOf(blocks: Block[], before: number, path: string): string {
  const headings = blocks.filter((block) => block.kind === 'heading' && block.start < before);
  const heading = headings.find((block) => block.level === 1 || /^\W*phase\s*\d/i.test(headingText(block)));
  const title = flowText(heading ? headingText(heading) : '')
    .replace(/^\*\*(.*)\*\*$/, '$1')
    .replace(/^[^\p{L}\d]*phase[ -]?\d+\**[\s.:：|·–—-]*/iu, '');
  const stem = basename(path).replace(/\.md$/i, '');
  const named = phaseNumberOf(path) === null ? stem : stem.replace(/^\D+\d+/, '').replace(/[-_ ]+/g, ' ');
  return title || named.trim();
}

function contextOf(text: string, start: number, sprints: Sprint[]): string {
  const starts = [start, ...sprints.map((sprint) => sprint.end)];
  return starts
    .map((from, index) => {
      const lines = withLineFeeds(text.slice(from, sprints[index]?.start)).split('\n');
      const isText = (line: string): boolean => !/^[\s*_-]*$/.test(line);
      return lines.slice(lines.findIndex(isText), lines.findLastIndex(isText) + 1).join('\n');
    })
    .filter(Boolean)
    .join('\n\n');
}
