import { basename, join } from 'node:path';
import { namesInOrder } from '../ids.ts';
import { readDetail } from './detail.ts';
import { type Format, newEntry } from './entry.ts';
import { isFileIn } from './links.ts';
import { idOfFile, splitId, stemOf } from './names.ts';
import { progressFile } from './trackers.ts';

/** A folder with no index: each file is a task. */
export const folder: Format<'task-folder'> = {
  name: 'task-folder',
  places: [],
  archives: true,
  read(list) {
    const { path, root, document } = list;
    if (document) return null;
    const entries = taskFiles(path, root).map((link) => {
      const heading = splitId(readDetail(link).title);
      return newEntry({
        id: idOfFile(link) ?? heading.id,
        title: heading.rest || stemOf(link),
        text: '',
        line: 1,
        link,
      });
    });
    return {
      title: basename(path),
      context: '',
      entries,
      headings: [],
      warnings: [],
      tracker: progressFile(list, entries),
    };
  },
};

/** The files in a folder that can be tasks, in name order. */
export function taskFiles(path: string, root: string): string[] {
  return namesInOrder(path)
    .filter(
      (name) =>
        /\.(?:md|markdown)$/i.test(name) &&
        !/^[_.]|^(?:readme|tasks|progress|(?:00-)?index|(?:\d+-|task[-_])?template|agents|claude)\.md$/i.test(name),
    )
    .map((name) => join(path, name))
    .filter((file) => isFileIn(root, file));
}
