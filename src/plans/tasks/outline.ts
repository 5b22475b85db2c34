import type { TaskStatus } from '../../model/unit.ts';
import type { Document, Edit } from '../document.ts';
import { bareText, flowText } from '../inline.ts';
import { excludedBlocks } from '../left-out.ts';
import { type Block, headingText, parseMarkdown } from '../markdown.ts';
import { type Checkbox, checkboxOf } from '../status.ts';
import { type Heading, isPending, type Subtask } from './entry.ts';
import { CRITERIA, isStruck } from './fields.ts';
import { splitId } from './names.ts';

/** A block, with the context that the headings and labels above it give. */
export interface Placed extends Block {
  headings: Heading[];
  zone: 'tasks' | 'criteria' | 'legend' | 'dependencies' | 'notes' | 'excluded';
}

const LEGEND =
  /^(?:(?:\w+ )?legend|(?:status )?key|status(?:es| (?:markers?|values|symbols|codes))|(?:task )?format|notation)(?::|$)/i;

export function outline(document: Document, file: string): Placed[] {
  let headings: Heading[] = [];
  let label: { block: Block; zone: Placed['zone'] } | null = null;
  const blocks = parseMarkdown(document.text, file);
  const excluded = excludedBlocks(blocks);
  return blocks.map((block) => {
    if (block.kind === 'heading') {
      const heading = { text: bareText(headingText(block)), level: block.level };
      headings = [...headings.filter((above) => above.level < block.level), heading];
    }
    if (label) {
      const { depth, kind } = label.block;
      if (block.depth < depth || (block.depth === depth && (kind === 'item' || block.kind !== 'item'))) label = null;
    }
    const zones = headings.map((heading) => zoneOf(heading.text));
    const inherited = zones.find(
      (zone, index) => (zone === 'criteria' || zone === 'legend') && headings[index]?.level !== 1,
    );
    const zone = label?.zone ?? inherited ?? zones.at(-1) ?? 'tasks';
    if (!label && (block.kind === 'paragraph' || (block.kind === 'item' && !checkboxOf(block)))) {
      const words = bareText(block.text.split(/[\r\n]/).at(-1) ?? '');
      const own = /:./.test(words) ? 'tasks' : zoneOf(words);
      if (own === 'criteria' || own === 'legend') label = { block, zone: own };
    }
    return { ...block, headings, zone: excluded.has(block) ? 'excluded' : zone };
  });
}

/** A list item with a checkbox. */
export interface Box {
  box: Checkbox;
  words: string;
  status: TaskStatus;
  line: number;
  isCriterion: boolean;
}

/** spec-kit's notes speak of its mark for parallel tasks, as in "- [P] tasks = different files". That is no box. */
export function isParallelNote({ zone, text }: Placed): boolean {
  return (zone === 'notes' || zone === 'dependencies' || zone === 'legend') && text.startsWith('[P]');
}

export function boxOf(block: Placed): Box | null {
  const box = block.kind === 'item' && block.zone !== 'excluded' && block.zone !== 'legend' ? checkboxOf(block) : null;
  if (!box || isParallelNote(block)) return null;
  // Kiro writes an optional task as `[ ]*`.
  const words = box.rest.replace(/^\\?\*(?=\s)/, '');
  const status = isStruck(words) ? 'done' : (box.status ?? 'open');
  return { box, words, status, line: block.line, isCriterion: block.zone === 'criteria' };
}

export function boxesOf(blocks: Placed[]): Box[] {
  return blocks.flatMap((block) => boxOf(block) ?? []);
}

export function subtasksOf(boxes: Box[]): Subtask[] {
  return boxes
    .filter(({ isCriterion }) => !isCriterion)
    .map(({ words, status, line }) => ({ id: splitId(words).id, text: flowText(words), status, line }));
}

export function tickBox({ start, end }: Checkbox): Edit {
  return { start, end, text: 'x' };
}

/** Leaves a box that says MANUAL, CUT or DEFERRED as it is. */
export function tickBoxes(boxes: Box[]): Edit[] {
  return boxes.filter(({ status }) => isPending(status)).map(({ box }) => tickBox(box));
}

function zoneOf(heading: string): Placed['zone'] {
  const text = heading.replace(/^[\d.]+ /, '');
  if (CRITERIA.test(text)) return 'criteria';
  if (LEGEND.test(text)) return 'legend';
  if (/^(?:task )?dependenc(?:y|ies)\b/i.test(text)) return 'dependencies';
  return /^(?:notes?|references?|see also|links|summary|critical path|parallel\w*)\b/i.test(text) ? 'notes' : 'tasks';
}
