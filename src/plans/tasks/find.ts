import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { isFolder } from '../../project/folders.ts';
import { orElse, UserError } from '../../system/errors.ts';
import { relativePath } from '../../system/files.ts';
import { shellQuote } from '../../system/text.ts';
import { namesInOrder } from '../ids.ts';
import { archivePath } from './archive.ts';
import { taskFiles } from './folder.ts';
import { LIST_PLACES, openList } from './lists.ts';
import { idOfFile } from './names.ts';

const INDEXES = ['tasks.md', 'README.md', '00-index.md'];
const NAMES = new Set(['todo.md', ...LIST_PLACES.map((place) => basename(place).toLowerCase())]);

/** The project's own list, else every list of another tool. */
export function findTaskLists(workspaceRoot: string): string[] {
  const root = resolve(workspaceRoot);
  const folder = join(root, 'tasks');
  const files = taskFiles(folder, root);
  const index = filesAt(root, 'tasks.md')[0] ?? indexIn(folder, root);
  if (index) return [index];
  if (files.some(idOfFile)) return [folder];
  // Other tools keep their notes in tasks/ too, so files with no ids come last.
  const others = LIST_PLACES.flatMap((pattern) => filesAt(root, pattern));
  const lists = others.filter((file) => !isProse(file, root));
  if (lists.length > 0) return lists;
  return files.length > 0 || existsSync(archivePath(root)) ? [folder] : others;
}

/** `given` is the absolute path from `--tasks`. */
export function findTaskList(root: string, given?: string): string {
  if (given !== undefined) {
    if (existsSync(given)) return (isFolder(given) && indexIn(given, root)) || given;
    throw new UserError('plan', {
      file: given,
      message: 'There is no such task list.',
      hint: 'Check the path after --tasks.',
    });
  }
  const lists = findTaskLists(root);
  if (lists.length === 1) return lists[0] as string;
  const names = lists.map((file) => relativePath(root, file));
  if (names[0]) {
    throw new UserError('plan', {
      message: `There are ${names.length} task lists: ${names.join(', ')}.`,
      hint: `Choose one, as in --tasks ${shellQuote(names[0])}.`,
    });
  }
  throw new UserError('plan', {
    message: `There is no task list in ${root}. Looked for tasks.md, tasks/, ${LIST_PLACES.join(', ')}.`,
    hint: 'Write tasks.md with lines such as "- [ ] T-001 Add a login page", or name a list with --tasks.',
  });
}

/** It is named as some list is, or lies among the tasks' own files. */
export function isTaskListName(path: string): boolean {
  return NAMES.has(basename(path).toLowerCase()) || basename(dirname(path)) === 'tasks';
}

/** A README that only describes the folder is not its index. */
function indexIn(folder: string, root: string): string | undefined {
  const found = INDEXES.flatMap((name) => filesAt(folder, name));
  const hasRival = found.length > 1 || taskFiles(folder, root).length > 0;
  return found.find((file) => !(hasRival && /^readme/i.test(basename(file)) && isProse(file, root)));
}

function isProse(file: string, root: string): boolean {
  return orElse(() => openList(file, root).listing.entries.length === 0, false);
}

/** Names match in any case, so a project reads the same on every file system. */
function filesAt(root: string, pattern: string): string[] {
  const step = (folders: string[], part: string): string[] =>
    folders.flatMap((folder) => {
      const names = namesInOrder(folder).filter((name) => part === '*' || name.toLowerCase() === part.toLowerCase());
      return (names.includes(part) ? [part] : names).map((name) => join(folder, name));
    });
  return pattern
    .split('/')
    .reduce(step, [root])
    .filter((path) => !isFolder(path));
}
