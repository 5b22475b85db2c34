import type { Document } from '../document.ts';
import { headingText } from '../markdown.ts';
import { checkboxOf } from '../status.ts';
import { criteriaIn } from './detail.ts';
import { type Entry, isPending, newEntry } from './entry.ts';
import { unticked } from './fields.ts';
import { tickBox } from './items.ts';
import { splitId } from './names.ts';
import { inlineNeeds } from './needs.ts';
import type { Placed } from './outline.ts';

/** A PRD's `### US-001: Title` sections, whose only boxes are their criteria. A story is done when all are ticked. */
export function storyEntries(blocks: Placed[], file: string, document: Document): Entry[] {
  return blocks.flatMap((block, index) => {
    if (block.kind !== 'heading') return [];
    const { id, rest: title } = splitId(headingText(block));
    if (!id || !(/^\D/.test(id) || /^task/i.test(headingText(block)))) return [];
    let end = index + 1;
    while (blocks[end] && !(blocks[end]?.kind === 'heading' && (blocks[end]?.level ?? 0) <= block.level)) end++;
    const inner = blocks.slice(index + 1, end);
    const items = inner.filter((child) => child.kind === 'item' && checkboxOf(child));
    const hasStories = inner.some(
      (child) => child.kind === 'heading' && /^\D/.test(splitId(headingText(child)).id ?? ''),
    );
    if (hasStories || items.length === 0 || items.some((item) => item.zone !== 'criteria')) return [];
    const open = items.flatMap((item) => checkboxOf(item) ?? []).filter((box) => isPending(box.status ?? 'open'));
    const text = unticked(document.text.slice(block.start, inner.findLast((child) => child.kind !== 'rule')?.end));
    return newEntry({
      id,
      title,
      text,
      status: open.length > 0 ? 'open' : 'done',
      line: block.line,
      headings: block.headings.slice(0, -1),
      criteria: criteriaIn(inner),
      needs: inlineNeeds(text, file, block.line),
      tick: open.map(tickBox),
      hasStatus: true,
    });
  });
}
