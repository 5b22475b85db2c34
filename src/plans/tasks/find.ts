import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import picomatch from 'picomatch';
import { isFolder } from '../../project/folders.ts';
import { orElse, UserError } from '../../system/errors.ts';
import { relativePath } from '../../system/files.ts';
import { shellQuote } from '../../system/text.ts';
import { namesInOrder } from '../ids.ts';
import { archivePath } from './archive.ts';
import { type Entry, isPending } from './entry.ts';
import { taskFiles } from './folder.ts';
import { LATER_PLACES, LIST_PLACES, openList } from './lists.ts';
import { idOfFile } from './names.ts';

const INDEXES = ['tasks.md', 'README.md', '00-index.md'];
const PRD = /^(?:tasks-)?(?:\d+-)?prd[-_.]/i;
const NAMES = new Set(['todo.md', ...LIST_PLACES.map((place) => basename(place).toLowerCase())]);

/** The project's own list, else every list of another tool. */
export function findTaskLists(workspaceRoot: string): string[] {
  const root = resolve(workspaceRoot);
  const folder = join(root, 'tasks');
  const files = taskFiles(folder, root);
  const index = filesAt(root, 'tasks.md')[0] ?? indexIn(folder, root);
  if (index) return [index];
  // Other tools keep their PRDs and notes in tasks/ too, so those and files with no ids come last.
  const prds = files.filter((file) => PRD.test(basename(file)));
  if (files.some((file) => idOfFile(file) && !prds.includes(file))) return [folder];
  const others = LIST_PLACES.flatMap((pattern) => filesAt(root, pattern));
  const lists = others.filter((file) => !isProse(file, root));
  if (lists.length > 0) return lists;
  const stories = prds.filter((file) => !isProse(file, root));
  const derived = stories.filter((file) => /^tasks-/i.test(basename(file)));
  if (stories.length > 0) return derived.length > 0 ? derived : stories;
  if (files.length > 0 || existsSync(archivePath(root))) return [folder];
  const later = laterLists(root);
  return later.length > 0 ? later : others;
}

/** These tools leave finished lists beside the current one, so those with work left come first. */
function laterLists(root: string): string[] {
  const found = LATER_PLACES.flatMap((pattern) => filesAt(root, pattern)).flatMap((path) => {
    const list = orElse(() => openList(path, root), null);
    if (!list) return isPlanDocument(path) ? [] : { path, isOpen: true };
    const { entries } = list.listing;
    if (list.format.name === 'task-folder' || entries.length === 0) return [];
    if (isPlanDocument(path) && !isChecklist(entries)) return [];
    return { path, isOpen: entries.some(({ status }) => isPending(status)) };
  });
  const open = found.filter(({ isOpen }) => isOpen);
  return (open.length > 0 ? open : found).map(({ path }) => path);
}

/** docs/plans/ also holds designs and step plans. */
export function isPlanDocument(path: string): boolean {
  return /[\\/]docs[\\/](?:superpowers[\\/])?plans$/i.test(dirname(path));
}

function isChecklist(entries: Entry[]): boolean {
  const isStep = ({ number, headings }: Entry): boolean =>
    number !== undefined && headings.some(({ text }) => /\bsteps\b/i.test(text));
  return entries.some(({ marked }) => marked) && !entries.some(isStep);
}

/** Its tasks are sections such as `### Task 1`, with boxes for their steps. */
export function hasTaskSections(path: string): boolean {
  return orElse(
    () => openList(path, dirname(path)).listing.entries.some(({ inOrder, marked }) => inOrder && marked),
    false,
  );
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
    message: `There is no task list in ${root}. Looked for tasks.md, tasks/, ${[...LIST_PLACES, ...LATER_PLACES].join(', ')}.`,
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
      const matches = picomatch(part, { nocase: true, dot: true });
      const names = namesInOrder(folder).filter((name) => matches(name));
      return (names.includes(part) ? [part] : names).map((name) => join(folder, name));
    });
  return pattern
    .split('/')
    .filter(Boolean)
    .reduce(step, [root])
    .filter((path) => isFolder(path) === pattern.endsWith('/'));
}
