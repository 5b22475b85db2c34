import { mkdirSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { UserError } from '../../system/errors.ts';
import { onDisk, relativePath } from '../../system/files.ts';
import { type Edit, splice, writePlanBytes } from '../document.ts';
import { withLineFeeds } from '../lines.ts';
import { archivePath, archiveText, readArchive, withArchived } from './archive.ts';
import { isPending } from './entry.ts';
import { identify, type Known } from './identify.ts';
import type { OpenList } from './lists.ts';
import { idKey } from './names.ts';

const ARCHIVING = {
  verb: 'archive the task',
  hint: 'Check that the folder is writable, then run the command again.',
};

/** The task, or null where only the archive has it. */
export function findTask(list: OpenList, id: string): Known | null {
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
export function closeTask(list: OpenList, id: string): boolean {
  const task = findTask(list, id);
  if (!task) return false;
  const { entry, archived } = task;
  const detail = task.shared ? undefined : task.detail;
  const editList = (edits: Edit[]): void => {
    if (list.document) writePlanBytes(list.path, splice(list.document, edits));
  };
  const archives = detail && !entry.hasStatus && !detail.field;
  // An interrupted close may have written the archive already. The remaining steps still have to run.
  const unfinished = archives && archived && archiveText(list.root).includes(withLineFeeds(detail.document.text));
  if (!unfinished && !isPending(task.status) && task.status !== 'manual') return false;

  if (!archives) {
    editList(entry.tick);
    if (detail?.field && !entry.hasStatus) writePlanBytes(detail.path, splice(detail.document, [detail.field.tick]));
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
  return true;
}
