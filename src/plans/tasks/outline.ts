import type { Document } from '../document.ts';
import { bareText } from '../inline.ts';
import { type Block, headingText, parseMarkdown } from '../markdown.ts';
import { checkboxOf } from '../status.ts';
import type { Heading } from './entry.ts';
import { CRITERIA } from './fields.ts';

/** A block, with the context that the headings and labels above it give. */
export interface Placed extends Block {
  headings: Heading[];
  zone: 'tasks' | 'criteria' | 'legend' | 'dependencies' | 'notes';
}

const LEGEND =
  /^(?:(?:\w+ )?legend|(?:status )?key|status(?:es| (?:markers?|values|symbols|codes))|(?:task )?format|notation)(?::|$)/i;

export function outline(document: Document, file: string): Placed[] {
  let headings: Heading[] = [];
  let label: { block: Block; zone: Placed['zone'] } | null = null;
  return parseMarkdown(document.text, file).map((block) => {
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
    return { ...block, headings, zone };
  });
}

function zoneOf(heading: string): Placed['zone'] {
  const text = heading.replace(/^[\d.]+ /, '');
  if (CRITERIA.test(text)) return 'criteria';
  if (LEGEND.test(text)) return 'legend';
  if (/^(?:task )?dependenc(?:y|ies)\b/i.test(text)) return 'dependencies';
  return /^(?:notes?|references?|see also|links|summary|critical path|parallel\w*)\b/i.test(text) ? 'notes' : 'tasks';
}
