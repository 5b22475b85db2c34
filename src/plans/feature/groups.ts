import { oneLine } from '../../system/text.ts';
import type { Findings } from '../findings.ts';
import { flowText } from '../inline.ts';
import { checkUnitCount } from '../limits.ts';
import { splitLines } from '../lines.ts';
import { type Block, headingText } from '../markdown.ts';
import type { Group } from './feature.ts';
import { blocksUnder, linesOf, markdownOf, type Outline, type Section } from './outline.ts';
import { type Step, unitOf } from './units.ts';

interface Head extends Section {
  word: string;
  number: number;
  title: string;
}

const GROUP = /^(?:\d+[.)]\s*)?(phase|stage|fase)\s*(\d{1,6})((?:\.\d+)+|[a-z]\b)?(?![\p{L}\d])[\s:.)–—-]*(.*)$/iu;
// `1.`, `**1. Name**`, `**1.**`, `Step 1:` and `2.1`, which is step 1 of its group.
const STEP =
  /^(?:\[[ xX]\]\s+)?(\*\*|__)?(?:(?:step|passo|etapa)\s+(?:\d+\.)?(\d{1,6})[.:)]?|\d+\.(\d{1,6})[.:)]?|(\d{1,6})\\?[.):])(\*\*|__)?(?:\s+|$)(?:[:–—-]\s+)?/i;

/** The groups of plan.md, and its text outside them. */
export function readGroups(plan: Outline, id: string, found: Findings): { groups: Group[]; context: string } {
  const { file } = plan;
  const heads = headsOf(plan, found);
  checkUnitCount(heads.length, file);
  if (heads.length === 0) {
    const hint = 'Head each group as in "## Phase 1: Storage" (or Stage, or Fase), and number its steps.';
    found.errors.push({ file, line: 1, message: 'The plan has no groups.', hint });
  }
  const groups = heads.map((head): Group => {
    const { line, start } = head.heading;
    const first = heads.find((other) => other.number === head.number) as Head;
    if (first !== head) {
      const message = `Group ${head.number} is also on line ${first.heading.line}.`;
      found.errors.push({ file, line, message, hint: 'Give each group a number of its own.' });
    }
    const blocks = blocksUnder(plan, head);
    const steps = stepsIn(blocks);
    if (steps.length === 0) {
      const message = `Group ${head.number} has no numbered steps, so its text is taken as one step.`;
      found.warnings.push({ file, line, message, hint: 'Number its steps, as in "1. Add the table".' });
      const prose = linesOf(blocks).map((each) => each.text);
      steps.push({ n: 1, text: oneLine(flowText(prose.join(' ')), 600) || head.title, line });
    }
    const text = markdownOf(plan, start, head.end);
    return { number: head.number, unit: unitOf(`${id}.${head.number}`, head.title, text, steps, line) };
  });
  const outside = [0, ...heads.map((head) => head.end)].map((start, index) =>
    markdownOf(plan, start, heads[index]?.heading.start ?? plan.text.length),
  );
  return { groups, context: outside.filter(Boolean).join('\n\n') };
}

function headsOf({ sections, file }: Outline, found: Findings): Head[] {
  const matching = sections.filter((section) => GROUP.test(section.name));
  const heads: Head[] = [];
  for (const section of matching) {
    const [, word = '', digits, part, title] = GROUP.exec(section.name) ?? [];
    const head = { ...section, word: word.toLowerCase(), number: Number(digits), title: title || section.name };
    const isTitle = section === sections[0] && section.heading.level === 1 && section.end === sections.at(-1)?.end;
    if (isTitle && matching.some((other) => GROUP.exec(other.name)?.[1]?.toLowerCase() !== head.word)) continue;
    const last = heads.at(-1);
    if (last && section.heading.start < last.end) {
      // "Phase 1 notes" and "Stage 2" under Phase 1 are its text; "Phase 2" there is a slip of the heading level.
      if (head.number === last.number || head.word !== last.word) continue;
      last.end = section.heading.start;
    }
    if (!part) heads.push(head);
    else {
      const message = `"${word} ${digits}${part}" is not numbered with a whole number.`;
      found.errors.push({ file, line: section.heading.line, message, hint: 'Number the groups 1, 2, 3 and so on.' });
    }
  }
  return heads;
}

/** Steps come in one style, and a numbered list under a step of another style is that step's detail. */
function stepsIn(blocks: Block[]): Step[] {
  const top = blocks.filter((block) => block.depth === 0);
  const headed = top.flatMap((block) => (block.kind === 'heading' ? stepOf(headingText(block), block.line) : []));
  const written = top.flatMap((block) => (block.number === undefined ? writtenSteps(block) : []));
  const listed = top.flatMap(({ number, text, line }) =>
    number === undefined ? [] : [{ n: number, text: flowText(text).replace(/^\[[ xX]\] /, ''), line }],
  );
  // Beside a numbered list, a plain paragraph that opens with a number is prose.
  const marked = top.filter(
    (block) => block.number === undefined && /^(?:\*\*|__|\[|step|passo|etapa)/im.test(block.text),
  );
  const emphasised = marked.some((block) => writtenSteps(block).length > 0);
  const styles = emphasised ? [headed, written, listed] : [headed, listed, written];
  const steps = styles.find((style) => style.length > 0) ?? [];
  // Markdown lets every item be "1.", and a second list starts again.
  const taken = new Set<number>();
  let highest = 0;
  return steps.map((step) => {
    const n = taken.has(step.n) ? highest + 1 : step.n;
    taken.add(n);
    highest = Math.max(highest, n);
    return { ...step, n, text: step.text || `Step ${n}` };
  });
}

function writtenSteps(block: Block): Step[] {
  if (block.kind !== 'paragraph' && block.kind !== 'item') return [];
  const steps: Step[] = [];
  for (const [index, { text, line }] of splitLines(block.text, 0, block.line).entries()) {
    // A wrapped line may well begin with "2.5 MB".
    const [step] = index > 0 && /^\s*\d+\.\d/.test(text) && !/^\d/.test(block.text) ? [] : stepOf(text.trim(), line);
    const last = steps.at(-1);
    if (step) steps.push(step);
    else if (last) last.text = flowText(`${last.text} ${text}`);
  }
  return steps;
}

function stepOf(text: string, line: number): Step[] {
  const match = STEP.exec(text);
  if (!match) return [];
  const [prefix, opener, named, dotted, plain, closer] = match;
  const rest = text.slice(prefix.length);
  return [
    { n: Number(named ?? dotted ?? plain), text: flowText(opener && !closer ? rest.replace(opener, '') : rest), line },
  ];
}
