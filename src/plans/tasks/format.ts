import { basename } from 'node:path';
import { typedPath } from '../../system/files.ts';
import { type PlanFormat, topRoot } from '../format.ts';
import { findTaskLists, isPlanDocument } from './find.ts';
import { LIST_FORMATS, type ListName } from './lists.ts';
import { taskSource } from './source.ts';

/** Every kind of task list. lists.ts has the table of them. */
export const taskFormat: PlanFormat<ListName> = {
  names: LIST_FORMATS.map(({ name }) => name),
  find: (roots) => findTaskLists(topRoot(roots)),
  isDoubtful: (path) => basename(path) === 'PRD.md' || isPlanDocument(path),
  // `--tasks` takes a list of any name, so what no other format claims is read as one.
  claim: () => 'fallback',
  open: (path, root, options) => taskSource(path, { root, phase: options?.phase }),
  needs: ['commits'],
  workflow: 'queue',
  command({ path }, roots) {
    const lists = findTaskLists(topRoot(roots));
    return lists.length === 1 && lists[0] === path ? 'phase-run work' : `phase-run work --tasks ${typedPath(path)}`;
  },
  progress({ units }, { done, total }, passed) {
    // A task that is closed may have left the list for the archive.
    const listed = new Set(units.map(({ id }) => id));
    const archived = passed.filter((id) => !listed.has(id)).length;
    return { done: done + archived, total: total + archived };
  },
};
