import { basename, dirname, join } from 'node:path';
import type { Problem } from '../../model/problem.ts';
import { relativePath } from '../../system/files.ts';
import { type Detail, frontField, readDetail } from './detail.ts';
import { type Entry, type Format, isPending, newEntry } from './entry.ts';
import { byPriority } from './fields.ts';
import { taskFiles } from './folder.ts';
import { idKey, idOfFile, stemOf } from './names.ts';
import { subtasksOf } from './outline.ts';
import { statusOfBoxes } from './sections.ts';
import { sprintStatus } from './trackers.ts';

const BMAD_PLACES = ['docs/stories', 'docs/sprint-artifacts', '_bmad-output/implementation-artifacts'];
const STORY_NUMBER = /^(?:story-)?(\d+)[.-](\d+[a-z]?(?:\.\d+)?)(?:[-_.]|$)/i;

/** BMAD keeps each story in a file named for its epic and number, among other documents. */
export const bmad: Format<'bmad'> = {
  name: 'bmad',
  places: [],
  laterPlaces: [...BMAD_PLACES, 'docs/sprint-artifacts/stories'].map((place) => `${place}/`),
  archives: false,
  read(list) {
    const folder = relativePath(list.root, list.path);
    if (list.document || !BMAD_PLACES.some((place) => `${folder}/`.startsWith(`${place}/`))) return null;
    const warnings: Problem[] = [];
    const entries = taskFiles(list.path, list.root).flatMap((file) => {
      const [, epic, story] = STORY_NUMBER.exec(stemOf(file)) ?? [];
      const detail = story ? readDetail(file) : undefined;
      if (!detail || !(detail.field || detail.boxes.length > 0)) return [];
      const title = detail.title.replace(/^story [\w.-]+:? ?(?:[-–—] )?/i, '');
      const entry = { ...entryOf(detail, `${epic}.${story}`, title), inOrder: true };
      if (!/^draft$/i.test(detail.field?.word ?? '')) return entry;
      const message = `Story ${entry.id} is a draft, so it is not built.`;
      warnings.push({ file, message, hint: 'Set its status to Approved or ready-for-dev.' });
      return { ...entry, status: 'deferred' as const };
    });
    if (entries.length === 0) return null;
    const tracker = sprintStatus(list);
    const written = new Set(entries.map(({ link }) => stemOf(link ?? '')));
    const leftOut = [...(tracker?.records ?? [])].flatMap(([text, { status, line }]) =>
      tracker && STORY_NUMBER.test(text) && isPending(status) && !written.has(text)
        ? { file: tracker.path, line, text, open: true, reason: 'without a story file' }
        : [],
    );
    return { title: 'Stories', context: '', entries, headings: [], warnings, tracker, leftOut };
  },
};

/** Backlog.md keeps each task in a file with front matter, and moves old ones to completed/. */
export const backlog: Format<'backlog'> = {
  name: 'backlog',
  places: [],
  laterPlaces: ['backlog/tasks/', '.backlog/tasks/'],
  archives: false,
  read({ path, root, document }) {
    if (document || !/(?:^|\/)\.?backlog\/tasks$/i.test(relativePath(root, path))) return null;
    const details = taskFiles(path, root).map(readDetail);
    if (!details.every(({ field }) => field) && !details.some((detail) => frontField(detail, 'id'))) return null;
    const listed = details.map((detail) => ({
      ...entryOf(
        detail,
        frontField(detail, 'id') ?? idOfFile(detail.path),
        frontField(detail, 'title') ?? detail.title,
      ),
      priority: frontField(detail, 'priority'),
    }));
    for (const [index, detail] of details.entries()) {
      const parent = idKey(frontField(detail, 'parent_task_id') ?? '');
      const child = listed[index]?.id;
      const need = child && ({ text: child, file: detail.path, line: 1, kind: 'id' } as const);
      // A parent waits for its subtasks, unless one of them says that it comes after the parent.
      const follows = detail.needs.some(({ text }) => text.split(/[^\w.-]+/).some((id) => idKey(id) === parent));
      if (need && !follows) listed.find(({ id }) => id && idKey(id) === parent)?.needs.push(need);
    }
    const warnings: Problem[] = [];
    const finished = taskFiles(join(dirname(path), 'completed'), root).flatMap((file) => idOfFile(file) ?? []);
    const entries = byPriority(listed, 'medium', path, warnings);
    return { title: basename(dirname(path)), context: '', entries, headings: [], warnings, finished };
  },
};

function entryOf({ path, field, boxes }: Detail, id: string | undefined, title: string): Entry {
  return newEntry({
    id,
    title: title || stemOf(path),
    text: '',
    line: 1,
    link: path,
    status: field?.status ?? (boxes.length > 0 ? statusOfBoxes(boxes.map(({ status }) => status)) : 'open'),
    subtasks: subtasksOf(boxes),
  });
}
