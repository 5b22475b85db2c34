import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Problem } from '../../model/problem.ts';
import { relativePath } from '../../system/files.ts';
import { unique } from '../../system/text.ts';
import type { Document } from '../document.ts';
import { flowText } from '../inline.ts';
import { leftOutOf } from '../left-out.ts';
import { withLineFeeds } from '../lines.ts';
import { checkboxOf } from '../status.ts';
import type { Entry, Format, ListFile, Listing } from './entry.ts';
import { itemEntries } from './items.ts';
import { idKey, splitId } from './names.ts';
import { isParallelNote, outline, type Placed } from './outline.ts';
import { rowEntries } from './rows.ts';
import { withSections } from './sections.ts';
import { progressFile } from './trackers.ts';

const CONTEXT_CHARACTERS = 2000;
const UNUSED: Partial<Record<Placed['zone'], string>> = {
  criteria: 'among criteria that belong to no task',
  legend: 'in a legend',
};

export const specKit = checkboxFormat('spec-kit', ['specs/*/tasks.md'], /^specs\/[^/]+\/tasks\.md$/i);
export const kiro = checkboxFormat('kiro', ['.kiro/specs/*/tasks.md'], /(?:^|\/)\.kiro\/specs\/[^/]+\/tasks\.md$/i);
export const checklist = checkboxFormat(
  'checklist',
  ['PRD.md', 'fix_plan.md', '@fix_plan.md', '.ralph/fix_plan.md'],
  /(?:^|\/)(?:prd|@?fix_plan)\.md$/i,
);

const change = checkboxFormat('openspec', [], /(?:^|\/)openspec\/changes\/[^/]+\/tasks\.md$/i);

/** An OpenSpec change. Its tasks are short because the documents beside them say what to build. */
export const openSpec: Format<'openspec'> = {
  ...change,
  laterPlaces: ['openspec/changes/*/tasks.md'],
  read(list) {
    const read = change.read(list);
    const beside = ['proposal.md', 'design.md', 'specs'].map((name) => join(dirname(list.path), name));
    const names = read ? beside.filter((path) => existsSync(path)).map((path) => relativePath(list.root, path)) : [];
    if (!read || names.length === 0) return read;
    return { ...read, context: `${read.context}\n\nThe change is described in ${names.join(', ')}.`.trim() };
  },
};

/** List items or table rows, which may have detail files. */
export const index: Format<'task-index'> = {
  name: 'task-index',
  places: [],
  laterPlaces: ['docs/plans/*.md', 'docs/superpowers/plans/*.md'],
  archives: true,
  read(list) {
    const { document } = list;
    if (!document) return null;
    const blocks = outline(document, list.path);
    const warnings: Problem[] = [];
    const rows = rowEntries(blocks, list, document, warnings);
    const boxed = itemEntries(blocks, list, document, 'none');
    const items = itemEntries(blocks, list, document, rows.length + boxed.length > 0 ? 'linked' : 'all');
    const aside = new Set(blocks.filter((block) => block.zone !== 'tasks').map((block) => block.headings.at(-1)));
    const all = [...items, ...rows];
    const entries = all.filter((entry) => entry.marked);
    const marked = entries.length > 0;
    // A row or a bullet with no mark of its own may only be saying more about a task that is listed elsewhere.
    for (const entry of all.filter((other) => !other.marked)) {
      const same = entries.find((other) =>
        entry.id && other.id
          ? idKey(entry.id) === idKey(other.id)
          : entry.link && entry.link === other.link && entry.title === other.title,
      );
      if (same) {
        same.needs.push(...entry.needs);
        same.lines.push(...entry.lines);
      } else if (!aside.has(entry.headings.at(-1)) && (entry.link || !marked)) entries.push(entry);
    }
    const read = listing(blocks, entries, list, document, warnings);
    return {
      ...read,
      tracker: progressFile(
        list,
        read.entries.filter((entry) => !entry.marked),
      ),
    };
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
      return listing(blocks, itemEntries(blocks, list, document, 'none'), list, document, []);
    },
  };
}

function listing(blocks: Placed[], listed: Entry[], list: ListFile, document: Document, warnings: Problem[]): Listing {
  const entries = withSections(listed, blocks, list, document).sort((a, b) => a.line - b.line);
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
  const reasons = new Map(blocks.map(({ line, zone }) => [line, UNUSED[zone]]));
  const used = [...entries.flatMap(({ lines }) => lines), ...blocks.filter(isParallelNote).map(({ line }) => line)];
  const leftOut = leftOutOf(list.path, blocks, { used, reason: (line) => reasons.get(line) });
  return { title, context: context.trim(), entries, headings, warnings, leftOut };
}
