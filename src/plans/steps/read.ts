import { basename } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { LeftOut } from '../../model/unit.ts';
import { type Document, decode } from '../document.ts';
import { flowText } from '../inline.ts';
import { excludedAmongUnits, leftOutOf, linesIn } from '../left-out.ts';
import { checkUnitCount } from '../limits.ts';
import { proseLines } from '../lines.ts';
import { headingText, parseMarkdown } from '../markdown.ts';
import { unreadablePlan } from '../source.ts';
import { type Criterion, criteriaParts, readCriteria } from './criteria.ts';
import { type FrontMatter, isFrontMatter, readFrontMatter } from './front-matter.ts';
import { type Entry, readFiles, readLedger } from './lists.ts';
import { bodyOf, kindOf, markdownOf, outline, type Section, type SectionKind } from './outline.ts';
import { type PlacedPhase, readPhases } from './phases.ts';
import { criteriaProblems, type Stray, statusProblems, stepProblems, strayProblem, straySteps } from './problems.ts';
import type { StepPlan } from './step-plan.ts';

/** A step plan, and where each part of it stands in its file. */
export interface StepFile {
  path: string;
  document: Document;
  model: StepPlan;
  front: FrontMatter;
  /** The heading level of its sections. */
  level: number;
  sections: Section[];
  phases: PlacedPhase[];
  /** The criteria sections, and the parts of other sections that hold criteria. */
  criteriaParts: Section[];
  criteria: Criterion[];
  strays: Stray[];
  ledger: Entry[];
  leftOut: LeftOut[];
}

const MODELLED: SectionKind[] = ['objective', 'context', 'decisions', 'files', 'steps', 'criteria'];

/** Whether there is a Steps section with a numbered step or a phase. A task's `### Steps` in a task list is not one. */
export function isStepPlan(text: string): boolean {
  if (!/steps/i.test(text)) return false;
  const lines = proseLines(stripVTControlCharacters(text).replace(/^\ufeff/, '')).map((line) => line.text);
  let inSteps = false;
  for (const [index, line] of lines.entries()) {
    const isUnderlined = /^\p{L}/u.test(line) && /^(?:-{2,}|={2,})\s*$/.test(lines[index + 1] ?? '');
    if (inSteps && /^ {0,3}(?:\d{1,9}[.)]\s|#+\s+\W*phase\s*:)/i.test(line)) return true;
    if ((isUnderlined || /^ {0,3}#{1,2}\s/.test(line)) && !/^\W*phase\b/i.test(line)) {
      inSteps = kindOf(line) === 'steps';
    }
  }
  return false;
}

/** Throws a UserError with every problem in it. */
export function readStepFile(bytes: Buffer, path: string): StepFile {
  const document = decode(bytes, path);
  const { text } = document;
  const blocks = parseMarkdown(text, path, isFrontMatter);
  const outlined = outline(document, blocks);
  const { title, level, preamble, sections } = outlined;
  const parts = criteriaParts(text, outlined);
  const all = (kind: SectionKind): Section[] => sections.filter((section) => section.kind === kind);
  const blocksOf = (kind: SectionKind) => all(kind).flatMap((section) => section.blocks);
  const proseOf = (kind: SectionKind): string[] => all(kind).map((section) => bodyOf(text, section));
  const [steps] = all('steps');
  const { phases, lead } = steps ? readPhases(text, steps, path, parts) : { phases: [], lead: '' };
  checkUnitCount(phases.length, path);
  const front = readFrontMatter(blocks);
  const strays = straySteps(sections, phases, parts);
  const problems = [
    ...statusProblems(front),
    ...stepProblems(all('steps'), phases),
    ...strays.filter(({ isCertain }) => isCertain).map(strayProblem),
    ...criteriaProblems(text, parts, all('decisions')),
  ].map((problem) => ({ file: path, column: 1, ...problem }));
  if (problems.length > 0) throw unreadablePlan(path, problems);

  const excluded = excludedAmongUnits(
    blocks,
    ({ text: heading }) => /^\W*phase\b/i.test(heading) || kindOf(heading) !== 'other',
  );
  const judged = parts.map((part) => part.blocks.filter((block) => !excluded.has(block)));
  const criteria = judged.flatMap((some) => readCriteria(text, some));
  const placed = phases.flatMap((phase) => phase.steps);
  const inTicked = new Set(placed.flatMap(({ step, blocks: own }) => (step.done ? linesIn(own).slice(1) : [])));
  const read = [...placed.flatMap((one) => one.blocks), ...judged.flat(), ...blocksOf('report')];
  const leftOut = leftOutOf(path, blocks, {
    used: linesIn(read).filter((line) => !inTicked.has(line)),
    excluded,
    numberedSteps: (item) => !!steps?.blocks.includes(item) || /\bVerify\W{0,3}:/.test(item.text),
    reason: (line) => (inTicked.has(line) ? 'still open under a ticked step' : 'in no numbered step and no criterion'),
  }).filter(({ line, open }) => open || !inTicked.has(line));
  const ledger = readLedger(text, blocksOf('decisions'));
  const model: StepPlan = {
    frontMatter: front.fields.map(({ key, value }) => [key, value]),
    status: front.status?.value || null,
    title: title || front.fields.find((field) => field.key === 'title')?.value || basename(path).replace(/\.\w+$/, ''),
    objective: paragraphs(proseOf('objective')),
    context: paragraphs([markdownOf(text, preamble), ...proseOf('context'), lead]),
    decisions: ledger.map((entry) => entry.text),
    files: readFiles(blocksOf('files')),
    phases: phases.map(({ phase }) => phase),
    criteria: criteria.map((criterion) => ({ text: criterion.text, ticked: criterion.box?.ticked ?? false })),
    sections: sections
      .filter((section) => !MODELLED.includes(section.kind))
      .map((section) => ({ heading: flowText(headingText(section.heading)), text: bodyOf(text, section) })),
  };
  return {
    path,
    document,
    model,
    front,
    level,
    sections,
    phases,
    criteriaParts: parts,
    criteria,
    strays,
    ledger,
    leftOut,
  };
}

export function sectionsOf(file: StepFile, ...kinds: SectionKind[]): Section[] {
  return file.sections.filter((section) => kinds.includes(section.kind));
}

export function paragraphs(texts: string[]): string {
  return texts.filter(Boolean).join('\n\n');
}
