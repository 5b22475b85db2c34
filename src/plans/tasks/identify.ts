import { basename, dirname, join } from 'node:path';
import type { Problem } from '../../model/problem.ts';
import type { TaskStatus } from '../../model/unit.ts';
import { relativePath } from '../../system/files.ts';
import { unique } from '../../system/text.ts';
import type { Archived } from './archive.ts';
import { type Detail, readDetail } from './detail.ts';
import { type Entry, isPending } from './entry.ts';
import { taskFiles } from './folder.ts';
import { isFileIn } from './links.ts';
import type { OpenList } from './lists.ts';
import { idKey, idOfFile, slug } from './names.ts';

/** An entry with its id, its detail file, and the status that all of them together give it. */
export interface Known {
  id: string;
  entry: Entry;
  status: TaskStatus;
  detail?: Detail;
  /** Another entry has the same detail file, which must therefore stay. */
  shared: boolean;
  /** It is in the archive, and also still in the list. */
  archived: boolean;
}

export function identify(list: OpenList, archive: Archived[], warnings: Problem[]): Known[] {
  const { entries } = list.listing;
  const files = detailPaths(list);
  const records = new Map(archive.map((record) => [idKey(record.id), record]));
  const written = new Set(entries.flatMap((entry) => (entry.id ? idKey(entry.id) : [])));
  const taken = new Set<string>();
  const gone = new Map(archive.flatMap(({ file, title }) => (file ? [[join(list.root, file), title] as const] : [])));
  const isCitation = (path: string | undefined, { id, title }: Entry): boolean =>
    path !== undefined && !id && gone.has(path) && gone.get(path) !== title && !isFileIn(list.root, path);
  return entries.map((entry, index) => {
    const path = isCitation(files[index], entry) ? undefined : files[index];
    const shared = path !== undefined && files.indexOf(path) !== files.lastIndexOf(path);
    const detail = path && isFileIn(list.root, path) ? readDetail(path) : undefined;
    const file = path && relativePath(list.root, path);
    const given = entry.id ?? (path && !shared ? idOfFile(path) : undefined);
    const base = given ?? (slug(entry.title) || 'task');
    // An archived task keeps its id, so a new task with the same title gets another id and does not look done.
    const isOwn = (record: Archived): boolean =>
      record.file === undefined
        ? given !== undefined
        : file
          ? record.file === file
          : given !== undefined && record.title === entry.title;
    const isFree = (id: string): boolean => {
      const record = records.get(idKey(id));
      return !taken.has(idKey(id)) && (id === entry.id || !written.has(idKey(id))) && (!record || isOwn(record));
    };
    let id = base;
    for (let n = 2; !isFree(id); n++) id = `${base}-${n}`;
    taken.add(idKey(id));

    const archived = records.has(idKey(id));
    let own = isPending(entry.status) && !shared ? (detail?.field?.status ?? entry.status) : entry.status;
    const at = list.document ? { file: list.path, line: entry.line } : { file: path };
    const record = isPending(own) && !archived ? recordElsewhere(list, entry, shared ? undefined : detail) : undefined;
    if (record) {
      const { status, says, ...where } = record;
      own = status ?? own;
      const outcome = status ? 'so it is not built again' : 'but it is marked as open, so it is built';
      warnings.push({ ...where, message: `${id} ${says}, ${outcome}.` });
    }
    if (given && id !== given)
      warnings.push({ ...at, message: `The id ${given} is used twice, so this task gets the id ${id}.` });
    if (isPending(own) && archived)
      warnings.push({ ...at, message: `${id} is in tasks/_done.md, so it counts as done.` });
    else if (isPending(own) && path && !detail)
      warnings.push({ ...at, message: `The detail file of ${id}, ${file}, is not in the project.` });
    return { id, entry, status: archived ? 'done' : own, detail, shared, archived };
  });
}

/** Where a file other than the list has an open task as built. `status` is set where no mark of its own says otherwise. */
function recordElsewhere(
  { listing: { tracker } }: OpenList,
  entry: Entry,
  detail: Detail | undefined,
): { file: string; line?: number; says: string; status?: TaskStatus } | undefined {
  const record = entry.marked ? undefined : tracker?.recordOf(entry);
  if (tracker && record && !isPending(record.status)) {
    const says = `is marked ${record.status === 'manual' ? 'as waiting for a person' : record.status} here`;
    return { file: tracker.path, line: record.line, says, status: record.status };
  }
  if (!detail?.boxes[0] || detail.boxes.some(({ status }) => status !== 'done')) return undefined;
  const status = entry.marked || detail.field || record ? undefined : 'done';
  return { file: detail.path, line: detail.boxes[0].line, says: 'has every box ticked in its file', status };
}

/** For each entry, the file it links to, or the one in tasks/ that starts with its id. */
export function detailPaths(list: OpenList): (string | undefined)[] {
  const { entries } = list.listing;
  if (!list.format.archives) return list.document ? [] : entries.map(({ link }) => link);
  const written = new Set(entries.flatMap((entry) => (entry.id ? idKey(entry.id) : [])));
  // An entry with no id that links to the file of one with an id is citing it.
  const links = entries.map(({ id, link }) =>
    link && !id && written.has(idKey(idOfFile(link) ?? '')) ? undefined : link,
  );
  const linked = new Set([list.path, ...links]);
  const near = dirname(list.path);
  const folders = unique([basename(near) === 'tasks' ? near : join(near, 'tasks'), join(list.root, 'tasks')]);
  const byId = new Map<string, string[]>();
  for (const file of folders.flatMap((folder) => taskFiles(folder, list.root))) {
    const id = linked.has(file) ? undefined : idOfFile(file);
    if (id) byId.set(idKey(id), [...(byId.get(idKey(id)) ?? []), file]);
  }
  return entries.map((entry, index) => {
    const found = (entry.id && byId.get(idKey(entry.id))) || [];
    return links[index] ?? found.find((file) => basename(file).toLowerCase().includes(slug(entry.title))) ?? found[0];
  });
}
