import { flowText } from '../inline.ts';
import { splitLines } from '../lines.ts';
import { type Block, headingText } from '../markdown.ts';
import type { Step } from './feature.ts';

// `1.`, `**1. Name**`, `**1.**`, `Step 1:` and `2.1`, which is step 1 of its group.
const STEP =
  /^(?:\[[ xX]\]\s+)?(\*\*|__)?(?:(?:step|passo|etapa)\s+(?:\d+\.)?(\d{1,6})[.:)]?|\d+\.(\d{1,6})[.:)]?|(\d{1,6})\\?[.):])(\*\*|__)?(?:\s+|$)(?:[:–—-]\s+)?/i;

/**
 * The most prominent numbering style marks the steps, and a numbered list under a step is its detail. A step in
 * another style counts where it carries on the numbering. `unused` is what is numbered above the first step.
 */
export function stepsIn(blocks: Block[]): { steps: Step[]; unused: Step[] } {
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
