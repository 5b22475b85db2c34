import { dirname, join } from 'node:path';
import * as z from 'zod';
import type { Problem } from '../../model/problem.ts';
import type { TaskStatus } from '../../model/unit.ts';
import { readText } from '../../system/encoding.ts';
import { orElse } from '../../system/errors.ts';
import { type Format, isPending, type ListFile, type Need, newEntry } from './entry.ts';
import { byPriority, statusOf } from './fields.ts';
import { describe, type JsonPath, valueAt } from './json.ts';
import { choosePhase } from './phases.ts';

const id = z.union([z.string().min(1), z.number()]).transform(String);
const words = z.string().nullish();
const item = z.object({
  id,
  title: z.string(),
  description: words,
  details: words,
  testStrategy: words,
  status: words,
  priority: z.unknown().optional(),
  acceptanceCriteria: z.union([z.array(z.string()), words]),
  dependencies: z.array(id).nullish(),
});
const tasks = z.array(item.extend({ subtasks: z.array(item).nullish() }));
type Item = z.infer<typeof item>;

export const taskMaster: Format<'task-master'> = {
  name: 'task-master',
  places: ['.taskmaster/tasks/tasks.json', 'tasks/tasks.json'],
  json: `Task Master's file, with "tasks"`,
  archives: false,
  read(list) {
    const { json } = list;
    if (!json) return null;
    const tags = Object.keys(json.value ?? {}).filter((key) => Array.isArray(valueAt(json.value, [key, 'tasks'])));
    const tag = Array.isArray(valueAt(json.value, ['tasks'])) ? null : chooseTag(tags, list);
    if (tag === undefined) return null;
    const base = tag === null ? ['tasks'] : [tag, 'tasks'];
    const headings = tag === null || !list.phase ? [] : [{ text: tag, level: 2 }];
    const warnings: Problem[] = [];
    const status = (task: Item, path: JsonPath): TaskStatus => {
      const known = statusOf(task.status ?? '');
      const message = `The status "${task.status}" is not a known one, so the task counts as open.`;
      if (!known) warnings.push({ file: list.path, line: json.lineOf([...path, 'status']), message });
      // Task Master starts no blocked task until a person changes its status.
      return known === 'blocked' ? 'manual' : (known ?? 'open');
    };
    const listed = json.check(base, tasks).map((task, index) => {
      const path = [...base, index];
      const subtasks = (task.subtasks ?? []).map((subtask, n) => {
        const at = [...path, 'subtasks', n];
        const name = /^\d+$/.test(subtask.id) ? `${task.id}.${subtask.id}` : subtask.id;
        return { at, subtask, id: name, text: subtask.title, status: status(subtask, at), line: json.lineOf(at) };
      });
      const needsOf = (names: string[], at: JsonPath): Need[] =>
        names.map((text) => ({ text, file: list.path, line: json.lineOf([...at, 'dependencies']), kind: 'id' }));
      const open = subtasks.filter((subtask) => isPending(subtask.status));
      return newEntry({
        id: task.id,
        title: task.title,
        text: [textOf(task, '#'), ...subtasks.map(({ subtask }) => textOf(subtask, '##'))].join('\n\n'),
        status: status(task, path),
        line: json.lineOf(path),
        priority: task.priority,
        headings,
        subtasks,
        criteria: [task.acceptanceCriteria ?? []].flat().filter(Boolean),
        needs: [
          ...needsOf(task.dependencies ?? [], path),
          // A subtask names its siblings by number, and another task's subtask as "3.1".
          ...open.flatMap(({ subtask, at }) =>
            needsOf(subtask.dependencies?.filter((name) => name.includes('.')) ?? [], at),
          ),
        ],
        tick: [path, ...open.map(({ at }) => at)].map((at) => json.set(at, 'status', 'done')),
      });
    });
    // Among tasks of one priority, Task Master takes the one with the fewest dependencies.
    listed.sort((a, b) => a.needs.length - b.needs.length);
    const entries = byPriority(listed, 'medium', list.path, warnings);
    const about = valueAt(json.value, [...base.slice(0, -1), 'metadata', 'description']);
    return { title: tag ?? 'Tasks', context: typeof about === 'string' ? about : '', entries, headings, warnings };
  },
};

function textOf(task: Item, marks: string): string {
  const parts = { Description: task.description, Details: task.details, 'Test strategy': task.testStrategy };
  return `${marks} ${task.title}\n\n${describe({ ...parts, 'Acceptance criteria': task.acceptanceCriteria })}`.trim();
}

/** Tags are separate lists that reuse ids, so one is read: `--phase`, else the one Task Master is on, else master. */
function chooseTag(tags: string[], list: ListFile): string | undefined {
  if (list.phase && tags.length > 0) {
    return choosePhase(
      tags.map((text) => ({ text, level: 2 })),
      list.phase,
      list.path,
    )[0]?.text;
  }
  return [currentTag(list.path), 'master', ...tags].find((tag): tag is string => tags.includes(tag as string));
}

function currentTag(file: string): unknown {
  return orElse(
    () => valueAt(JSON.parse(readText(join(dirname(file), '..', 'state.json'))), ['currentTag']),
    undefined,
  );
}
