import { dirname, join } from 'node:path';
import { unique } from '../../system/text.ts';
import { decode, readPlanBytes } from '../document.ts';
import { splitLines } from '../lines.ts';
import type { Entry, ListFile, TrackedTask, Tracker } from './entry.ts';
import { statusOf } from './fields.ts';
import { itemEntries } from './items.ts';
import { isFileIn } from './links.ts';
import { idKey, idOfFile, slug, stemOf } from './names.ts';
import { outline } from './outline.ts';
import { rowEntries } from './rows.ts';

/** A progress.md beside the list or in tasks/, where it has a box or a status for one of these entries. */
export function progressFile(list: ListFile, entries: Entry[]): Tracker | undefined {
  const folders = unique([list.document ? dirname(list.path) : list.path, join(list.root, 'tasks'), list.root]);
  const paths = folders.flatMap((folder) => ['progress.md', 'PROGRESS.md'].map((name) => join(folder, name)));
  const path = paths.find((file) => file !== list.path && isFileIn(list.root, file));
  if (!path) return undefined;
  const document = decode(readPlanBytes(path), path);
  const blocks = outline(document, path);
  const own = { ...list, path, document };
  const records = [...itemEntries(blocks, own, document, 'none'), ...rowEntries(blocks, own, document, [])];
  const recordOf = (entry: Entry): Entry | undefined =>
    records.find((record) => record.marked && isSameTask(record, entry));
  return entries.some(recordOf) ? { path, document, recordOf } : undefined;
}

function isSameTask(a: Entry, b: Entry): boolean {
  if (a.link && a.link === b.link) return true;
  const [x, y] = [a, b].map(({ id, link }) => id ?? (link && idOfFile(link)));
  if (x && y) return idKey(x) === idKey(y);
  return [b.title, stemOf(b.link ?? '')].some((name) => name && slug(name) === slug(stemOf(a.title)));
}

/** BMAD's sprint-status.yaml, which has a line such as `1-2-sign-in: review` for each story file. */
export function sprintStatus(list: ListFile): (Tracker & { records: Map<string, TrackedTask> }) | undefined {
  const paths = [list.path, dirname(list.path)].map((folder) => join(folder, 'sprint-status.yaml'));
  const path = paths.find((file) => isFileIn(list.root, file));
  if (!path) return undefined;
  const document = decode(readPlanBytes(path), path);
  const records = new Map<string, TrackedTask>();
  for (const { text, start, line } of splitLines(document.text)) {
    const [all, story = '', word = ''] = /^\s+["']?([^\s"':]+)["']?: *["']?([\w-]+)/.exec(text) ?? [];
    if (!all) continue;
    const tick = { start: start + all.length - word.length, end: start + all.length, text: 'done' };
    records.set(story, { status: statusOf(word) ?? 'open', line, tick: [tick] });
  }
  return { path, document, records, recordOf: ({ link }) => records.get(stemOf(link ?? '')) };
}
