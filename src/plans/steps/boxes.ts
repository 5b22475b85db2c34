import type { Edit, Span } from '../document.ts';
import { type Line, withLineFeeds } from '../lines.ts';
import type { Block } from '../markdown.ts';
import { checkboxOf } from '../status.ts';
import type { Step } from './step-plan.ts';

/** A list item's checkbox and the spaces after it. Where the item has none, the span is empty. */
export interface Box extends Span {
  ticked: boolean;
  /** What stands between the brackets. */
  word: Span | null;
}

export function boxOf(item: Line): Box {
  const box = checkboxOf(item);
  // A tag such as [MANUAL] is part of the text, and marking must not write over it.
  if (!box || !['open', 'active', 'done'].includes(box.status ?? '')) {
    return { start: item.start, end: item.start, ticked: false, word: null };
  }
  const end = box.end + 1 + (/^[ \t\u00a0]*/.exec(box.rest)?.[0].length ?? 0);
  return { start: item.start, end, ticked: box.status === 'done', word: { start: box.start, end: box.end } };
}

/** A step's `[CUT]` or `[DEFERRED]` and the spaces after it. Where the step has none, the span is empty. */
export interface Tag extends Span {
  text: string;
  status: Step['dropped'];
}

export function tagOf(item: Line): Tag {
  const start = boxOf(item).end;
  const [text = '', , word] =
    /^([*_`]{0,2})\[ ?(cut|deferred) ?\]\1(?![([])[: \t\u00a0]*/i.exec(item.text.slice(start - item.start)) ?? [];
  return { start, end: start + text.length, text, status: word?.toLowerCase() as Tag['status'] };
}

export function tick(box: Box, ticked: boolean): Edit[] {
  if (box.ticked === ticked) return [];
  return [box.word ? { ...box.word, text: ticked ? 'x' : ' ' } : { start: box.start, end: box.end, text: '[x] ' }];
}

/** The span's text with no checkbox left in its items, for a digest. */
export function withoutBoxes(text: string, span: Span, blocks: Block[]): string {
  let kept = '';
  let from = span.start;
  for (const box of blocks.filter((block) => block.kind === 'item').map(boxOf)) {
    kept += text.slice(from, box.start);
    from = box.end;
  }
  return withLineFeeds(kept + text.slice(from, span.end)).trim();
}
