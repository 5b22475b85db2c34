import { mkdirSync, rmSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { isFolder } from '../../project/folders.ts';
import { UserError } from '../../system/errors.ts';
import { onDisk, relativePath } from '../../system/files.ts';
import { unique } from '../../system/text.ts';
import { type Edit, splice, writePlanBytes } from '../document.ts';
import { withLineFeeds } from '../lines.ts';
import type { PlanSource } from '../source.ts';
import { archivePath, archiveText, readArchive, withArchived } from './archive.ts';
import { isPending } from './entry.ts';
import { taskFiles } from './folder.ts';
import { detailPaths, identify, type Known } from './identify.ts';
import { type OpenList, openList } from './lists.ts';
import { idKey } from './names.ts';
import { tickBoxes } from './outline.ts';
import { readTasks } from './read.ts';

export interface TaskSource extends PlanSource {
  /** The index, every detail file, the file that tracks their progress and tasks/_done.md, existing or not. Never a folder, and never throws. */
  files(): string[];
  /** Archives the task or gives it the list's done mark. A closed task stays as it is. */
  close(id: string): void;
}

const ARCHIVING = {
  verb: 'archive the task',
  hint: 'Check that the folder is writable, then run the command again.',
};

export function taskSource(path: string, options: { root: string; phase?: string }): TaskSource {
  const root = resolve(options.root);
  const file = resolve(root, path);
  const open = (): OpenList => openList(file, root, options.phase);
  const details = (): string[] => {
    try {
      const list = open();
      return [...detailPaths(list), list.listing.tracker?.path].flatMap((path) => path ?? []);
    } catch {
      return taskFiles(isFolder(file) ? file : join(root, 'tasks'), root);
    }
  };
  return {
    path: file,
    options: { listRoot: root, phase: options.phase },
    read: () => readTasks(open()),
    files: () => unique([...(isFolder(file) ? [] : [file]), ...details(), archivePath(root)]),
    close(id) {
      closeTask(open(), id);
    },
    mark(marks) {
      const ids = unique(marks.map((mark) => mark.unit));
      const finished = ids.filter((id) => marks.every((mark) => mark.unit !== id || mark.status === 'done'));
      for (const id of finished) findTask(open(), id);
      const closed = finished.filter((id) => closeTask(open(), id));
      return marks.filter((mark) => closed.includes(mark.unit)).length;
    },
  };
}

/** The task, or null where only the archive has it. */
function findTask(list: OpenList, id: string): Known | null {
  const archive = list.format.archives ? readArchive(list.root) : [];
  const task = identify(list, archive, []).find((known) => known.id === id);
  if (task || archive.some((record) => idKey(record.id) === idKey(id))) return task ?? null;
  throw new UserError('plan', {
    file: list.path,
    message: `The task ${id} is no longer in the list.`,
    hint: 'Put its entry back, then run the command again.',
  });
}

/** Returns whether anything changed. */
function closeTask(list: OpenList, id: string): boolean {
  const task = findTask(list, id);
  if (!task) return false;
  const { entry, archived } = task;
  const detail = task.shared ? undefined : task.detail;
  const editList = (edits: Edit[]): void => {
    if (list.document) writePlanBytes(list.path, splice(list.document, edits));
  };
  const archives = list.format.archives && detail && !entry.hasStatus && !detail.field;
  // An interrupted close may have written the archive already. The remaining steps still have to run.
  const unfinished = archives && archived && archiveText(list.root).includes(withLineFeeds(detail.document.text));
  if (!unfinished && !isPending(task.status) && task.status !== 'manual') return false;

  const { tracker } = list.listing;
  const record = entry.marked ? undefined : tracker?.recordOf(entry);
  const editTracker = (): void => {
    if (tracker && record && record.status !== 'done')
      writePlanBytes(tracker.path, splice(tracker.document, record.tick));
  };
  if (!archives) {
    editList(entry.tick);
    // The tools that keep a task in one file tick its boxes too.
    const edits = [
      ...(detail?.field && !entry.hasStatus ? [detail.field.tick] : []),
      ...(detail && !list.format.archives ? tickBoxes(detail.boxes) : []),
    ];
    if (detail && edits.length > 0) writePlanBytes(detail.path, splice(detail.document, edits));
    editTracker();
    return true;
  }
  const archive = archivePath(list.root);
  if (!unfinished) {
    const record = { id, title: entry.title, file: relativePath(list.root, detail.path) };
    onDisk(archive, ARCHIVING, () => mkdirSync(dirname(archive), { recursive: true }));
    writePlanBytes(archive, withArchived(list.root, record, detail.document));
  }
  if (entry.span) editList([{ ...entry.span, text: '' }]);
  onDisk(detail.path, ARCHIVING, () => rmSync(detail.path));
  editTracker();
  return true;
}
