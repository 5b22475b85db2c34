import { unique } from '../../system/text.ts';
import type { Span } from '../document.ts';
import { bareText, flowText } from '../inline.ts';
import { columnAt, splitLines } from '../lines.ts';
import { type Block, headingText } from '../markdown.ts';
import { splitPaths } from '../paths.ts';
import { boxOf } from './boxes.ts';
import { dedent, endOf, lineStart } from './outline.ts';

/** One decision: a list item with all that it holds, or a block of prose. */
export interface Entry extends Span {
  text: string;
  isItem: boolean;
}

export function readLedger(text: string, blocks: Block[]): Entry[] {
  return grouped(blocks).flatMap(({ head, all }) => {
    const span = { start: lineStart(text, head.start), end: endOf(text, all) };
    const source = head.kind === 'heading' ? headingText(head) : text.slice(head.start, span.end);
    const words = dedent(source, columnAt(text, head.start) - 1);
    return head.kind === 'rule' || saysNothing(words) ? [] : [{ ...span, text: words, isItem: head.kind === 'item' }];
  });
}

export function saysNothing(text: string): boolean {
  return /^\(?(?:[-–—…*+]?|n\/a|tbd|(?:none|nothing|no decisions)(?: yet| so far)?)\.?\)?\.?$/i.test(
    bareText(text) || flowText(text),
  );
}

/** The paths that open the items of a list, the rows of a table or the lines of a block. */
export function readFiles(blocks: Block[]): string[] {
  const lines = blocks.flatMap((block) => {
    if (block.kind === 'item') return [flowText(block.text.slice(boxOf(block).end - block.start))];
    if (block.depth > 0 || (block.kind !== 'paragraph' && block.kind !== 'code')) return [];
    const rows = splitLines(block.text).map((line) => line.text.trim());
    return block.text.startsWith('|') ? rows.slice(2).map((row) => row.split('|')[1] ?? '') : rows;
  });
  return unique(lines.filter((line) => !/^(?:```|~~~)/.test(line)).flatMap(pathsOpening));
}

function pathsOpening(line: string): string[] {
  const head = line
    .trim()
    .replace(/^[*_]*(?:new|add|create|edit|modify|modified|update|delete|remove)[*_:]*\s+/i, '')
    .replace(/(?:\s[-–—#]+\s|[—–]|:\s|\s\().*/, '');
  const isPath = (path: string): boolean => head.includes(`\`${path}\``) || !/\s|:\**$/.test(path);
  return splitPaths(head).flatMap((path) => {
    if (isPath(path) || /\/.*\.\w+$/.test(path)) return saysNothing(path) ? [] : [path];
    return /^\S*(?:\/\S*|\.\w+)(?=\s)/.exec(path) ?? [];
  });
}

/** Each outermost block with the blocks nested in it. */
export function grouped(blocks: Block[], alsoOpens?: (block: Block) => boolean): { head: Block; all: Block[] }[] {
  const groups: { head: Block; all: Block[] }[] = [];
  for (const block of blocks) {
    if (block.depth === 0 || alsoOpens?.(block)) groups.push({ head: block, all: [block] });
    else groups.at(-1)?.all.push(block);
  }
  return groups;
}
