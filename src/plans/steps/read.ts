import { basename } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { type Problem, UserError } from '../../system/errors.ts';
import { type Document, decode } from '../document.ts';
import { flowText } from '../inline.ts';
import { checkUnitCount } from '../limits.ts';
import { proseLines } from '../lines.ts';
import { headingText, parseMarkdown } from '../markdown.ts';
import { type FrontMatter, readFrontMatter } from './front-matter.ts';
import { type Criterion, type Entry, readCriteria, readFiles, readLedger } from './lists.ts';
import { bodyOf, kindOf, markdownOf, outline, type Section, type SectionKind } from './outline.ts';
import { type PlacedPhase, readPhases } from './phases.ts';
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
  criteria: Criterion[];
  ledger: Entry[];
}

const MODELLED: SectionKind[] = ['objective', 'context', 'decisions', 'files', 'steps', 'criteria'];

/** It has a Steps section with a numbered step or a phase. A task's own `### Steps` in a list of tasks is none. */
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
  const blocks = parseMarkdown(text, path);
  const { title, level, preamble, sections } = outline(document, blocks);
  const all = (kind: SectionKind): Section[] => sections.filter((section) => section.kind === kind);
  const blocksOf = (kind: SectionKind) => all(kind).flatMap((section) => section.blocks);
  const proseOf = (kind: SectionKind): string[] => all(kind).map((section) => bodyOf(text, section));
  const [steps] = all('steps');
  const { phases, lead } = steps ? readPhases(text, steps, path) : { phases: [], lead: '' };
  checkUnitCount(phases.length, path);
  const problems = problemsOf(all('steps'), phases).map((problem) => ({ file: path, column: 1, ...problem }));
  if (problems.length > 0) throw new UserError('plan', problems);

  const front = readFrontMatter(blocks);
  const criteria = readCriteria(text, blocksOf('criteria'));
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
    criteria: criteria.map((criterion) => ({ text: criterion.text, ticked: criterion.box.ticked })),
    sections: sections
      .filter((section) => !MODELLED.includes(section.kind))
      .map((section) => ({ heading: flowText(headingText(section.heading)), text: bodyOf(text, section) })),
  };
  return { path, document, model, front, level, sections, phases, criteria, ledger };
}

export function sectionsOf(file: StepFile, ...kinds: SectionKind[]): Section[] {
  return file.sections.filter((section) => kinds.includes(section.kind));
}

export function paragraphs(texts: string[]): string {
  return texts.filter(Boolean).join('\n\n');
}

function problemsOf([section, ...extra]: Section[], phases: PlacedPhase[]): Problem[] {
  const example = 'as in "1. Add the table. Verify: the migration applies."';
  if (!section) {
    return [{ line: 1, message: 'The plan has no Steps section.', hint: `Add "## Steps" and a list, ${example}` }];
  }
  const problems: Problem[] = [];
  const add = (line: number, message: string, hint: string): number => problems.push({ line, message, hint });
  if (phases.every(({ steps }) => steps.length === 0)) {
    add(section.heading.line, 'The Steps section has no numbered steps.', `Number each step, ${example}`);
  }
  const lines = new Map<number, number>();
  let count = 0;
  for (const { phase, line, steps } of phases) {
    if (phase.name === '') add(line, 'The phase has no name.', 'Name it, as in "### Phase: Index".');
    for (const { step, task } of steps) {
      count++;
      if (!task) add(step.line, `Step ${step.n} has no text.`, 'Say what to do on its first line, or remove it.');
      const first = lines.get(step.n);
      if (first === undefined) lines.set(step.n, step.line);
      else {
        const hint = `Number the steps 1, 2, 3 and so on, straight through all phases. That makes this one ${count}.`;
        add(step.line, `The step number ${step.n} is already used on line ${first}.`, hint);
      }
    }
  }
  for (const { heading } of extra) {
    const hint = `Move its steps into the one on line ${section.heading.line}, under a "### Phase:" heading.`;
    add(heading.line, 'The plan has a second Steps section.', hint);
  }
  return problems;
}
