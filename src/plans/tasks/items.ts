import type { Document } from '../document.ts';
import { proseLines } from '../lines.ts';
import { withoutFilesNote } from '../modules.ts';
import { criteriaIn } from './detail.ts';
import { type Entry, isPending, type ListFile, newEntry } from './entry.ts';
import { isStruck, statusField, strike, unticked } from './fields.ts';
import { detailLink } from './links.ts';
import { isDistinct, splitId } from './names.ts';
import { inlineNeeds } from './needs.ts';
import { type Box, boxesOf, boxOf, type Placed, subtasksOf, tickBox, tickBoxes } from './outline.ts';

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
    const box = boxOf(block);
    if (!box && (plain === 'none' || block.zone !== 'tasks')) continue;
    let end = index + 1;
    while ((blocks[end]?.depth ?? 0) > block.depth) end++;
    const entry = entryOf(block, box, blocks.slice(index + 1, end), list, document);
    const counts = box ? !isLegend(entry) : entry.link || (plain === 'all' && isDistinct(entry.id));
    if (!counts || !(entry.title || entry.id)) continue;
    entries.push(entry);
    index = end - 1;
  }
  return entries;
}

export function titleOf(markdown: string): { id?: string; rest: string } {
  const { id, rest } = splitId(withoutAsides(markdown));
  return { id, rest: rest.replace(/[\s:–—|-]+$/, '') };
}

/** A title without its files, its dependencies and the link to its detail file. */
export function withoutAsides(markdown: string): string {
  return withoutFilesNote(markdown.replace(/[\r\n]\s*[*_]*(?:files?|modules?)[*_]*:.*/gi, ''))
    .replace(/\((?:depends on|blocked by|deps:|depends:|status:)(?:\([^()]*\)|[^()])*\)/gi, '')
    .replace(/\(?\[(?:details?|task file)\]\([^()]*\)\)?/gi, '')
    .trim();
}

function entryOf(block: Placed, box: Box | null, inner: Placed[], list: ListFile, document: Document): Entry {
  const { text } = document;
  const words = box?.words ?? block.text;
  const { id, rest: title } = titleOf(words);
  let start = block.start;
  while (start > 0 && !/[\r\n]/.test(text[start - 1] as string)) start--;
  const last = (inner.at(-1) ?? block).end;
  const end = last + (/^[^\r\n]*(?:\r\n|\r|\n)?/.exec(text.slice(last))?.[0].length ?? 0);
  const source = text.slice(start, end);
  const found = statusField(proseLines(source).map((line) => ({ ...line, start: line.start + start })));
  const field = found?.status ? found : undefined;
  const own = box?.status ?? (isStruck(words) ? 'done' : 'open');
  const nested = boxesOf(inner);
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
    lines: [block.line, ...nested.map(({ line }) => line)],
    subtasks: subtasksOf(nested),
    criteria: criteriaIn(inner),
    needs: inlineNeeds(entryText, list.path, block.line),
    link: detailLink([linkText, ...details].join(' '), id, list),
    tick: [
      ...(box ? [tickBox(box.box)] : field ? [] : strike(block)),
      ...(field ? [field.tick] : []),
      ...tickBoxes(nested.filter(({ isCriterion }) => !isCriterion)),
    ],
    hasStatus: field !== undefined,
    marked: box !== null || field !== undefined,
    span: { start, end },
  });
}

/** A line such as `- [x] Done`, which explains a mark. One with an id is a task, whatever its title. */
function isLegend({ id, title }: Entry): boolean {
  if (id) return false;
  return /^[=:–—-]? ?(?:not started|to ?do|pending|in progress|done|completed?|blocked)$|^= /i.test(title);
}
