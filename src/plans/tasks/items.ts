import type { TaskStatus } from '../../model/unit.ts';
import type { Document, Edit } from '../document.ts';
import { flowText } from '../inline.ts';
import { proseLines } from '../lines.ts';
import { type Checkbox, checkboxOf } from '../status.ts';
import { criteriaIn } from './detail.ts';
import { type Entry, isPending, type ListFile, newEntry } from './entry.ts';
import { isStruck, statusField, strike, unticked } from './fields.ts';
import { detailLink } from './links.ts';
import { isDistinct, splitId } from './names.ts';
import { inlineNeeds } from './needs.ts';
import type { Placed } from './outline.ts';

/** The list items that are tasks. `plain` says which of those without a checkbox count. */
export function itemEntries(
  blocks: Placed[],
  list: ListFile,
  document: Document,
  plain: 'none' | 'linked' | 'all',
): Entry[] {
  const entries: Entry[] = [];
  for (let index = 0; index < blocks.length; index++) {
    const block = blocks[index] as Placed;
    if (block.kind !== 'item' || block.zone === 'criteria' || block.zone === 'legend') continue;
    const box = checkboxOf(block);
    if (!box && (plain === 'none' || block.zone !== 'tasks')) continue;
    let end = index + 1;
    while ((blocks[end]?.depth ?? 0) > block.depth) end++;
    const entry = entryOf(block, box, blocks.slice(index + 1, end), list, document);
    const counts = box ? !isLegend(entry.title) : entry.link || (plain === 'all' && isDistinct(entry.id));
    if (!counts || !(entry.title || entry.id)) continue;
    entries.push(entry);
    index = end - 1;
  }
  return entries;
}

export function tickBox({ start, end }: Checkbox): Edit {
  return { start, end, text: 'x' };
}

/** A title without the link to its detail file and its dependencies. */
export function titleOf(markdown: string): { id?: string; rest: string } {
  const words = flowText(markdown)
    .replace(/\((?:depends on|blocked by|deps:|depends:|status:)(?:\([^()]*\)|[^()])*\)/gi, '')
    .replace(/\(?\[(?:details?|task file)\]\([^()]*\)\)?/gi, '');
  const { id, rest } = splitId(words);
  return { id, rest: rest.replace(/[\s:–—|-]+$/, '') };
}

function entryOf(block: Placed, box: Checkbox | null, inner: Placed[], list: ListFile, document: Document): Entry {
  const { text } = document;
  const words = wordsOf(block, box);
  const { id, rest: title } = titleOf(words);
  let start = block.start;
  while (start > 0 && !/[\r\n]/.test(text[start - 1] as string)) start--;
  const last = (inner.at(-1) ?? block).end;
  const end = last + (/^[^\r\n]*(?:\r\n|\r|\n)?/.exec(text.slice(last))?.[0].length ?? 0);
  const source = text.slice(start, end);
  const found = statusField(proseLines(source).map((line) => ({ ...line, start: line.start + start })));
  const field = found?.status ? found : undefined;
  const own = statusOfItem(words, box);
  const nested = inner.flatMap((child) => {
    const childBox = child.kind === 'item' && child.zone !== 'criteria' ? checkboxOf(child) : null;
    return childBox ? [{ box: childBox, words: wordsOf(child, childBox), line: child.line }] : [];
  });
  const markless = unticked(field ? text.slice(start, field.start) + text.slice(field.end, end) : source);
  const entryText = box ? markless : markless.replaceAll('~~', '');
  const linkText = words.replace(/(?:depends on|blocked by|deps:)(?:\([^()]*\)|[^()])*/gi, '');
  const details = inner.filter((child) => /^\W*details?\b/i.test(child.text)).map((child) => child.text);
  return newEntry({
    id,
    number: block.number,
    title,
    text: entryText,
    status: isPending(own) ? (field?.status ?? own) : own,
    line: block.line,
    headings: block.headings,
    subtasks: nested.map((child) => ({
      id: splitId(child.words).id,
      text: flowText(child.words),
      status: statusOfItem(child.words, child.box),
      line: child.line,
    })),
    criteria: criteriaIn(inner),
    needs: inlineNeeds(entryText, list.path, block.line),
    link: detailLink([linkText, ...details].join(' '), id, list),
    tick: [
      ...(box ? [tickBox(box)] : field ? [] : strike(block)),
      ...(field ? [field.tick] : []),
      ...nested.filter((child) => isPending(statusOfItem(child.words, child.box))).map((child) => tickBox(child.box)),
    ],
    hasStatus: field !== undefined,
    span: { start, end },
  });
}

/** Kiro writes an optional task as `[ ]*`. */
function wordsOf(block: Placed, box: Checkbox | null): string {
  return box ? box.rest.replace(/^\\?\*(?=\s)/, '') : block.text;
}

function statusOfItem(words: string, box: Checkbox | null): TaskStatus {
  return isStruck(words) ? 'done' : (box?.status ?? 'open');
}

function isLegend(title: string): boolean {
  return /^[=:–—-]? ?(?:not started|to ?do|pending|in progress|done|completed?|blocked)$|^= /i.test(title);
}
