import { bareText, flowText } from '../inline.ts';
import { splitLines } from '../lines.ts';
import type { Block } from '../markdown.ts';
import { splitRow, startTable } from '../table.ts';
import { type Box, boxOf } from './boxes.ts';
import { grouped } from './lists.ts';
import { endOf, kindOf, lineStart, type Outline, phaseName, type Section } from './outline.ts';

export interface Criterion {
  text: string;
  /** Null for a paragraph or a table row, which cannot be ticked. */
  box: Box | null;
}

const LABEL = /^(?:(\*\*|__)[^\r\n]{1,60}\1:?|[^\r\n]{1,60}:)\s*$/;

/** The criteria sections, and what stands under such a subheading or label in another section, in order. */
export function criteriaParts(text: string, { preamble, sections }: Outline): Section[] {
  const inSections = sections.flatMap((section) => {
    if (section.kind === 'criteria') return [section];
    return section.kind === 'report' ? [] : nestedParts(text, section.blocks, section.kind === 'steps');
  });
  return [...nestedParts(text, preamble, false), ...inSections];
}

/** Each list item, table row and paragraph is one. A nested item is part of the one above, unless it has a box. */
export function readCriteria(text: string, blocks: Block[]): Criterion[] {
  const groups = grouped(blocks, (block) => block.kind === 'item' && boxOf(block).word !== null);
  return groups.flatMap(({ head, all }, index): Criterion[] => {
    if (head.kind === 'item') {
      const box = boxOf(head);
      const words = head.text && flowText(text.slice(box.end, endOf(text, all)));
      return words ? [{ text: words, box }] : [];
    }
    const [above, below] = [groups[index - 1]?.head, groups[index + 1]?.head];
    return unlisted(head, above, below)
      .filter((words) => !isEmpty(words) && !/^(?:tbd|todo|[?…]+|\.{3})\W*$/i.test(bareText(words)))
      .map((words) => ({ text: words, box: null }));
  });
}

/** It holds nothing but rules, comments and "None". */
export function isBlank({ blocks }: Section): boolean {
  return blocks.every((block) => block.kind === 'rule' || (block.kind !== 'item' && isEmpty(block.text)));
}

function isEmpty(text: string): boolean {
  return !flowText(text) || /^(?:[-–—]|none|n\/a)\.?$/i.test(bareText(text));
}

function unlisted(block: Block, above: Block | undefined, below: Block | undefined): string[] {
  if (block.kind === 'heading' || block.kind === 'rule') return [];
  if (block.kind === 'code') return isProse(above) ? [] : [codeOf(block)];
  const lines = splitLines(block.text);
  const header = lines.findIndex((line, at) => startTable(line, lines[at + 1]));
  if (header >= 0) {
    const rows = lines.slice(header + 2).map((line) => splitRow(line).cells.map((cell) => cell.text));
    return rows.map((cells) => cells.filter(Boolean).join(' — '));
  }
  const words = flowText(block.text.replace(/^ *> ?/gm, ''));
  if (below?.kind === 'code' && isProse(block)) return [`${words} ${codeOf(below)}`];
  // What leads into a list or a table only introduces it.
  const introduces = below?.kind === 'item' || below?.text.startsWith('|') || (below && LABEL.test(block.text));
  return introduces ? [] : [words];
}

function isProse(block: Block | undefined): boolean {
  return block?.kind === 'paragraph' && !/^\s*\|?[\s:]*-+[\s:]*\|/m.test(block.text);
}

function codeOf({ text }: Block): string {
  return flowText(text.replace(/^\s*(?:```|~~~).*/gm, ''));
}

/** Among the steps a label is part of its step, and a numbered item with a `Verify:` is the next step. */
function nestedParts(text: string, blocks: Block[], inSteps: boolean): Section[] {
  const isLabel = (block: Block): boolean => !inSteps && block.kind === 'paragraph' && LABEL.test(block.text);
  const parts: Section[] = [];
  let open: Section | undefined;
  for (const block of blocks) {
    const level = open?.heading.level;
    const isHeading = block.kind === 'heading';
    const closes = level
      ? isHeading && (block.level <= level || phaseName(block) !== null)
      : isHeading || isLabel(block);
    const isStep = inSteps && block.number !== undefined && /\bVerify\W{0,3}:/.test(block.text);
    if (block.depth === 0 && (closes || isStep)) open = undefined;
    if (open) open.blocks.push(block);
    else if (block.depth === 0 && (isHeading || isLabel(block)) && kindOf(block.text) === 'criteria') {
      const start = lineStart(text, block.start);
      open = { kind: 'criteria', heading: block, blocks: [], start, end: start, next: start };
      parts.push(open);
    }
  }
  return parts.map((part) => {
    const end = endOf(text, [part.heading, ...part.blocks]);
    return { ...part, end, next: end };
  });
}
