import { join, resolve } from 'node:path';
import { isFolder } from '../../project/folders.ts';
import { unique } from '../../system/text.ts';
import type { PlanSource } from '../source.ts';
import { archivePath } from './archive.ts';
import { closeTask, findTask } from './close.ts';
import { taskFiles } from './folder.ts';
import { detailPaths } from './identify.ts';
import { type OpenList, openList } from './lists.ts';
import { readTasks } from './read.ts';

export interface TaskSource extends PlanSource {
  /** The index, every detail file and tasks/_done.md, existing or not. Never a folder, and never throws. */
  files(): string[];
  /** Archives the task or gives it the list's done mark. A closed task stays as it is. */
  close(id: string): void;
}

export function taskSource(path: string, options: { root: string; phase?: string }): TaskSource {
  const root = resolve(options.root);
  const file = resolve(root, path);
  const open = (): OpenList => openList(file, root, options.phase);
  const details = (): string[] => {
    try {
      return detailPaths(open()).flatMap((detail) => detail ?? []);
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
