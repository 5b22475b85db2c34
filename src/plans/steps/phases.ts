import type { Span } from '../document.ts';
import { flowText, literalSpans } from '../inline.ts';
import { excludedAmongUnits } from '../left-out.ts';
import { columnAt, splitLines } from '../lines.ts';
import { type Block, parseMarkdown } from '../markdown.ts';
import { type Box, boxOf, type Tag, tagOf } from './boxes.ts';
import { dedent, endOf, lineStart, markdownOf, phaseName, type Section } from './outline.ts';
import { ACCEPTANCE, ALL_STEPS, type Phase, type Step } from './step-plan.ts';

export interface PlacedStep {
  step: Step;
  box: Box;
  tag: Tag;
  /** Its text as a task has it. */
  task: string;
  /** Its own item, and then all that it holds, but for what is excluded. */
  blocks: Block[];
}

export interface PlacedPhase extends Span {
  phase: Phase;
  line: number;
  blocks: Block[];
  steps: PlacedStep[];
}

const LABEL = /(?<=^|\s)([*_]{0,3})(why|verify)(?:(:\1|\1:)|:)/gi;

/** The phases of the Steps section, and the prose above the first where it leads to no step. `criteria` hold no steps. */
export function readPhases(
  text: string,
  section: Section,
  path: string,
  criteria: Span[],
): { phases: PlacedPhase[]; lead: string } {
  const groups: { name: string | null; blocks: Block[] }[] = [{ name: null, blocks: [] }];
  const all = withSwallowedSteps(text, section, path);
  const excluded = excludedAmongUnits(all, (heading) => phaseName(heading) !== null);
  for (const block of all) {
    const name = excluded.has(block) ? null : phaseName(block);
    if (name === null) groups.at(-1)?.blocks.push(block);
    else groups.push({ name, blocks: [block] });
  }
  const taken = new Set([ACCEPTANCE]);
  const phases: PlacedPhase[] = [];
  let lead = '';
  for (const { name, blocks } of groups) {
    const { intro, steps } = readSteps(text, name === null ? blocks : blocks.slice(1), criteria, excluded);
    const [first] = blocks;
    if (!first || (name === null && steps.length === 0)) {
      lead = intro;
      continue;
    }
    const phase = { id: freeId(name ?? ALL_STEPS, taken), name, intro, steps: steps.map(({ step }) => step) };
    const span = { start: lineStart(text, first.start), end: endOf(text, blocks) };
    phases.push({ phase, line: first.line, blocks, steps, ...span });
  }
  return { phases, lead };
}

/** By CommonMark only a `1.` may interrupt a paragraph, so step 4 right under a line of prose would be prose. */
function withSwallowedSteps(text: string, section: Section, path: string): Block[] {
  const found: Block[] = [];
  let rest = section.blocks.toReversed();
  for (let block = rest.pop(); block; block = rest.pop()) {
    const lines =
      block.kind === 'paragraph' && block.depth === 0 ? splitLines(block.text, block.start, block.line) : [];
    const index = lines.findIndex((line, at) => at > 0 && /^\d{1,3}[.)][ \t]+\S/.test(line.text));
    const [above, step] = [lines[index - 1], lines[index]];
    if (!above || !step) {
      found.push(block);
      continue;
    }
    found.push({ ...block, end: above.end, text: text.slice(block.start, above.end) });
    const again = parseMarkdown(text.slice(step.start, section.next), path);
    rest = again.toReversed().map((other) => ({
      ...other,
      start: other.start + step.start,
      end: other.end + step.start,
      line: other.line + step.line - 1,
    }));
  }
  return found;
}

/** A step runs to the next step or heading, however its lines are indented. */
function readSteps(
  text: string,
  blocks: Block[],
  criteria: Span[],
  excluded: Map<Block, string>,
): { intro: string; steps: PlacedStep[] } {
  const prose: Block[][] = [[]];
  const steps: Block[][] = [];
  let open = prose[0] as Block[];
  let margin = Infinity;
  for (const block of blocks) {
    const isCriterion = criteria.some(({ start, end }) => start <= block.start && block.start < end);
    const isNumbered = block.depth === 0 && block.number !== undefined && !isCriterion && !excluded.has(block);
    const indent = isNumbered ? text.slice(lineStart(text, block.start), block.end + 1).search(/\S/) : 0;
    if (isNumbered && indent < margin + 2) {
      margin = indent;
      open = [];
      steps.push(open);
    } else if (block.kind === 'heading' && block.depth === 0) {
      open = [];
      prose.push(open);
    }
    open.push(block);
  }
  const intro = prose.map((some) => markdownOf(text, some)).filter(Boolean);
  return {
    intro: intro.join('\n\n'),
    steps: steps.map((some) => ({ ...readStep(text, some), blocks: some.filter((block) => !excluded.has(block)) })),
  };
}

function readStep(text: string, blocks: Block[]): Omit<PlacedStep, 'blocks'> {
  const head = blocks[0] as Block;
  const [box, tag] = [boxOf(head), tagOf(head)];
  const end = endOf(text, blocks);
  const indent = columnAt(text, head.start) - 1;
  const labels = labelsIn(text, blocks, tag.end);
  const words = head.text ? dedent(text.slice(tag.end, labels[0]?.start ?? end), indent) : '';
  const step: Step = { n: head.number ?? 0, done: box.ticked, text: words, why: '', verify: '', line: head.line };
  if (tag.status) step.dropped = tag.status;
  for (const [index, { field, closer, end: from }] of labels.entries()) {
    const value = dedent(text.slice(from, labels[index + 1]?.start ?? end), indent);
    step[field] = closer && value.endsWith(closer) ? value.slice(0, -closer.length) : value;
  }
  return { step, box, tag, task: flowText(words) };
}

interface Label extends Span {
  field: 'why' | 'verify';
  /** Emphasis that opens before the label and closes after its text. */
  closer: string;
}

/** The first `Why:` and the first `Verify:` outside code. One that opens the step is the step's own text. */
function labelsIn(text: string, blocks: Block[], from: number): Label[] {
  const labels: Label[] = [];
  for (const block of blocks.filter(({ kind }) => kind === 'item' || kind === 'paragraph')) {
    const literals = literalSpans(block.text);
    for (const { 0: whole, 1: emphasis = '', 2: word = '', 3: closed, index } of block.text.matchAll(LABEL)) {
      const field = word.toLowerCase() as Label['field'];
      const at = block.start + index;
      if (at === from || labels.some((label) => label.field === field)) continue;
      if (literals.some(({ start, end }) => start <= index && index < end)) continue;
      const line = lineStart(text, at);
      const opensLine = /^\s*(?:[-*+]\s+)?$/.test(text.slice(line, at));
      // In "we need to verify: …" the word is part of the sentence.
      if (word === field && !opensLine && !emphasis && !/[.!?]\s+$/.test(text.slice(line, at))) continue;
      labels.push({ field, start: opensLine ? line : at, end: at + whole.length, closer: closed ? '' : emphasis });
    }
  }
  return labels;
}

/** Lists of ids are written with commas and pipes between them. */
function freeId(name: string, taken: Set<string>): string {
  const base = name.replace(/[,|\s]+/g, ' ').trim() || 'phase';
  let id = base;
  for (let count = 2; taken.has(id.toLowerCase()); count++) id = `${base} ${count}`;
  taken.add(id.toLowerCase());
  return id;
}
