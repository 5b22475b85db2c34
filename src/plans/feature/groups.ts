import type { Findings } from '../../model/problem.ts';
import type { LeftOut } from '../../model/unit.ts';
import { oneLine } from '../../system/text.ts';
import { flowText } from '../inline.ts';
import { excludedAmongUnits, leftOutOf, linesIn } from '../left-out.ts';
import { checkUnitCount } from '../limits.ts';
import { splitLines } from '../lines.ts';
import { type Block, headingText } from '../markdown.ts';
import { type Group, type Step, unitOf } from './feature.ts';
import { blocksUnder, linesOf, markdownOf, type Outline, type Section } from './outline.ts';

interface Head extends Section {
  word: string;
  number: number;
  title: string;
}

const GROUP = /^(?:\d+[.)]\s*)?(phase|stage|fase)\s*(\d{1,6})((?:\.\d+)+|[a-z]\b)?(?![\p{L}\d])[\s:.)–—-]*(.*)$/iu;
const NUMBER_WORDS = [
  'one two three four five six seven eight nine ten eleven twelve',
  'um dois três quatro cinco seis sete oito nove dez onze doze',
  'i ii iii iv v vi vii viii ix x xi xii',
].map((words) => words.split(' '));
const WORDED = /^((?:\d+[.)]\s*)?(?:phase|stage|fase)\s+)(\p{L}+)(?=\s*(?:$|[:.()–—]|-\s))/iu;
// "Final phase: Cleanup" and "Stage B", but not "Phase overview".
const UNNUMBERED =
  /^(?:\S+ (?:phase|stage|fase)|(?:phase|stage|fase)(?: \p{L}| \S+(?=\s*[:–—-]))?)\s*(?:$|[:(–—]|-\s)/iu;

// `1.`, `**1. Name**`, `**1.**`, `Step 1:` and `2.1`, which is step 1 of its group.
const STEP =
  /^(?:\[[ xX]\]\s+)?(\*\*|__)?(?:(?:step|passo|etapa)\s+(?:\d+\.)?(\d{1,6})[.:)]?|\d+\.(\d{1,6})[.:)]?|(\d{1,6})\\?[.):])(\*\*|__)?(?:\s+|$)(?:[:–—-]\s+)?/i;

/** The groups of plan.md, and its text outside them. */
export function readGroups(
  plan: Outline,
  id: string,
  found: Findings,
): { groups: Group[]; context: string; leftOut: LeftOut[] } {
  const { file } = plan;
  const units = new Set(plan.sections.filter(partsOf).map(({ heading }) => heading));
  const excluded = excludedAmongUnits(plan.blocks, (heading) => units.has(heading));
  const live = {
    ...plan,
    blocks: plan.blocks.filter((block) => !excluded.has(block)),
    sections: plan.sections.filter(({ heading }) => !excluded.has(heading)),
  };
  const heads = headsOf(live, found);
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
    const blocks = blocksUnder(live, head);
    const { steps, unused } = stepsIn(blocks);
    if (unused[0]) {
      const message = `This list is not numbered as the steps of group ${head.number} are, so it is only their context.`;
      const hint = 'If it holds steps, write all the steps of the group in one style and number them straight through.';
      found.warnings.push({ file, line: unused[0].line, message, hint });
    }
    if (steps.length === 0) {
      const message = `Group ${head.number} has no numbered steps, so its text is taken as one step.`;
      found.warnings.push({ file, line, message, hint: 'Number its steps, as in "1. Add the table".' });
      const prose = linesOf(blocks).map((each) => each.text);
      steps.push({ n: 1, text: oneLine(flowText(prose.join(' ')), 600) || head.title, line });
    }
    const text = markdownOf(plan, start, head.end);
    return { number: head.number, unit: unitOf(`${id}.${head.number}`, head.title, text, steps, line) };
  });
  reportStrays(live, heads, found);
  const outside = [0, ...heads.map((head) => head.end)].map((start, index) =>
    markdownOf(plan, start, heads[index]?.heading.start ?? plan.text.length),
  );
  const leftOut = leftOutOf(file, plan.blocks, {
    used: linesIn(heads.flatMap((head) => blocksUnder(live, head))),
    excluded,
    numberedSteps: ({ start }) => start > (heads[0]?.heading.start ?? 0),
    reason: () => 'in no group',
  });
  return { groups, context: outside.filter(Boolean).join('\n\n'), leftOut };
}

function headsOf({ sections, file }: Outline, found: Findings): Head[] {
  const matching = sections.filter((section) => partsOf(section));
  const heads: Head[] = [];
  for (const section of matching) {
    const [, word = '', digits, part, title] = partsOf(section) ?? [];
    const head = { ...section, word: word.toLowerCase(), number: Number(digits), title: title || section.name };
    const isTitle = section === sections[0] && section.heading.level === 1 && section.end === sections.at(-1)?.end;
    if (isTitle && matching.some((other) => partsOf(other)?.[1]?.toLowerCase() !== head.word)) continue;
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

/** "Phase Two" and "Phase II" read as "Phase 2". */
function partsOf({ name }: Section): RegExpExecArray | null {
  const inDigits = name.replace(WORDED, (whole, start: string, word: string) => {
    const number = Math.max(...NUMBER_WORDS.map((words) => words.indexOf(word.toLowerCase()))) + 1;
    return number > 0 ? start + number : whole;
  });
  return GROUP.exec(inDigits);
}

/** Steps under a heading that is no group would never be built. */
function reportStrays(plan: Outline, heads: Head[], found: Findings): void {
  const [first] = heads;
  if (!first) return;
  for (const section of plan.sections) {
    const { start, line } = section.heading;
    if (partsOf(section) || heads.some((head) => start < head.end && head.heading.start < section.end)) continue;
    const isGroup = UNNUMBERED.test(section.name);
    const [step] = stepsIn(isGroup ? blocksUnder(plan, section) : section.own).steps;
    if (!step) continue;
    const message = `The steps under "${section.name}" are in no group, so they would not be built.`;
    const problem = {
      file: plan.file,
      line,
      message,
      hint: 'Head them as in "## Phase 2: Name", or move them into a group.',
    };
    if (isGroup) found.errors.push(problem);
    else if (start > first.heading.start && (step.n > 1 || start < (heads.at(-1)?.end ?? 0)))
      found.warnings.push(problem);
  }
}

/**
 * The most prominent numbering style marks the steps, and a numbered list under a step is its detail. A step in
 * another style counts where it carries on the numbering. `unused` is what is numbered above the first step.
 */
function stepsIn(blocks: Block[]): { steps: Step[]; unused: Step[] } {
  const top = blocks.filter((block) => block.depth === 0);
  const headed = top.flatMap((block) => (block.kind === 'heading' ? stepOf(headingText(block), block.line) : []));
  const unlisted = top.filter((block) => block.number === undefined);
  const written = unlisted.flatMap(writtenSteps);
  const listed = top.flatMap(({ number, text, line }) =>
    number === undefined ? [] : [{ n: number, text: flowText(text).replace(/^\[[ xX]\] /, ''), line }],
  );
  // Beside a numbered list, a plain paragraph that opens with a number is prose.
  const emphasised = unlisted.some(
    (block) => /^(?:\*\*|__|\[|step|passo|etapa)/im.test(block.text) && writtenSteps(block).length > 0,
  );
  const styles = emphasised ? [headed, written, listed] : [headed, listed];
  const main = [...styles, written].find((style) => style.length > 0) ?? [];
  const all = [...new Set([...main, ...styles.flat()])].sort((a, b) => a.line - b.line);
  const [steps, unused]: [Step[], Step[]] = [[], []];
  const isMain = new Set(main);
  let upcoming = 0;
  for (const [index, step] of all.entries()) {
    const last = steps.at(-1);
    const carriesOn = last === all[index - 1] && (!last || step.n === last.n + 1);
    if (isMain.has(step)) upcoming++;
    if (isMain.has(step) || (carriesOn && step.n < (main[upcoming]?.n ?? Infinity))) steps.push(step);
    else if (upcoming === 0) unused.push(step);
  }
  return { steps: numbered(steps), unused };
}

/** Markdown lets every item be "1.", and a second list starts again. */
function numbered(steps: Step[]): Step[] {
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
