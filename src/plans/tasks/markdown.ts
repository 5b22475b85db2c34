import { basename } from 'node:path';
import type { Problem } from '../../model/problem.ts';
import { relativePath } from '../../system/files.ts';
import { unique } from '../../system/text.ts';
import type { Document } from '../document.ts';
import { flowText } from '../inline.ts';
import { withLineFeeds } from '../lines.ts';
import { headingText } from '../markdown.ts';
import { checkboxOf } from '../status.ts';
import { criteriaIn } from './detail.ts';
import { type Entry, type Format, isPending, type ListFile, type Listing, newEntry } from './entry.ts';
import { unticked } from './fields.ts';
import { itemEntries, tickBox } from './items.ts';
import { idKey, splitId } from './names.ts';
import { inlineNeeds } from './needs.ts';
import { outline, type Placed } from './outline.ts';
import { rowEntries } from './rows.ts';

const CONTEXT_CHARACTERS = 2000;

export const specKit = checkboxFormat('spec-kit', ['specs/*/tasks.md'], /^specs\/[^/]+\/tasks\.md$/i);
export const kiro = checkboxFormat('kiro', ['.kiro/specs/*/tasks.md'], /(?:^|\/)\.kiro\/specs\/[^/]+\/tasks\.md$/i);
export const checklist = checkboxFormat(
  'checklist',
  ['PRD.md', 'fix_plan.md', '@fix_plan.md', '.ralph/fix_plan.md'],
  /(?:^|\/)(?:prd|@?fix_plan)\.md$/i,
);

/** List items or table rows, which may have detail files. */
export const index: Format<'task-index'> = {
  name: 'task-index',
  places: [],
  archives: true,
  read(list) {
    const { document } = list;
    if (!document) return null;
    const blocks = outline(document, list.path);
    const warnings: Problem[] = [];
    const rows = rowEntries(blocks, list, document, warnings);
    const boxed = itemEntries(blocks, list, document, 'none');
    const items = itemEntries(blocks, list, document, rows.length + boxed.length > 0 ? 'linked' : 'all');
    const boxedLines = new Set(boxed.map((entry) => entry.line));
    const aside = new Set(blocks.filter((block) => block.zone !== 'tasks').map((block) => block.headings.at(-1)));
    const isFirm = (entry: Entry): boolean => boxedLines.has(entry.line) || entry.hasStatus === true;
    const all = [...items, ...rows, ...storyEntries(blocks, list.path, document)];
    const entries = all.filter(isFirm);
    const marked = entries.length > 0;
    // A row or a bullet with no mark of its own may only be saying more about a task that is listed elsewhere.
    for (const entry of all.filter((other) => !isFirm(other))) {
      const same = entries.find((other) =>
        entry.id && other.id
          ? idKey(entry.id) === idKey(other.id)
          : entry.link && entry.link === other.link && entry.title === other.title,
      );
      if (same) same.needs.push(...entry.needs);
      else if (!aside.has(entry.headings.at(-1)) && (entry.link || !marked)) entries.push(entry);
    }
    return listing(blocks, entries, list, document, warnings);
  },
};

/** Another tool's list, known by its path from the root: only boxes are tasks, and only boxes change. */
function checkboxFormat<Name extends string>(name: Name, places: string[], path: RegExp): Format<Name> {
  return {
    name,
    places,
    archives: false,
    read(list) {
      const { document } = list;
      if (!document || !path.test(relativePath(list.root, list.path))) return null;
      const blocks = outline(document, list.path);
      const entries = [...itemEntries(blocks, list, document, 'none'), ...storyEntries(blocks, list.path, document)];
      return listing(blocks, entries, list, document, []);
    },
  };
}

function listing(blocks: Placed[], entries: Entry[], list: ListFile, document: Document, warnings: Problem[]): Listing {
  entries.sort((a, b) => a.line - b.line);
  for (const block of blocks) {
    if (block.zone !== 'dependencies' || block.kind !== 'item' || checkboxOf(block)) continue;
    const [, subject = '', text = ''] =
      /^(.+?)(?::? (?:depends on|needs|requires):?|:) (.+)/i.exec(flowText(block.text)) ?? [];
    const { id, rest } = splitId(subject);
    if (!id || rest || (!splitId(text.replace(/[,;]/, ' ')).id && !/^all /i.test(text))) continue;
    entries
      .find((entry) => entry.id && idKey(entry.id) === idKey(id))
      ?.needs.push({ text, file: list.path, line: block.line, kind: 'prose' });
  }
  const headings = unique(blocks.flatMap((block) => block.headings));
  const title = headings.find((heading) => heading.level === 1)?.text ?? basename(list.path);
  const firstLine = entries[0]?.line ?? 0;
  let context = '';
  for (const block of blocks) {
    const isIntro = block.headings.every(
      (heading) => heading.level === 1 || /overview|introduction|context/i.test(heading.text),
    );
    if (
      block.line >= firstLine ||
      block.kind !== 'paragraph' ||
      block.depth > 0 ||
      !isIntro ||
      block.text.includes('|')
    )
      continue;
    if (context.length + block.text.length <= CONTEXT_CHARACTERS)
      context += `${withLineFeeds(document.text.slice(block.start, block.end))}\n\n`;
  }
  return { title, context: context.trim(), entries, headings, warnings };
}

/** A PRD's `### US-001: Title` sections, whose only boxes are their criteria. A story is done when all are ticked. */
function storyEntries(blocks: Placed[], file: string, document: Document): Entry[] {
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
