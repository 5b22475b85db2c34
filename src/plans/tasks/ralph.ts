import * as z from 'zod';
import type { Problem } from '../../model/problem.ts';
import { type Format, type Need, newEntry } from './entry.ts';
import { byPriority } from './fields.ts';
import { describe, valueAt } from './json.ts';

const id = z.union([z.string().min(1), z.number()]).transform(String);
const lines = z.union([z.array(z.string()), z.string()]).nullish();
const stories = z.array(
  z
    .object({
      id: id.nullish(),
      title: z.string().nullish(),
      description: z.string().nullish(),
      acceptanceCriteria: lines,
      steps: lines,
      notes: lines,
      priority: z.unknown().optional(),
      passes: z.boolean().nullish(),
      dependsOn: z.array(id).nullish(),
      dependencies: z.array(id).nullish(),
    })
    .refine((story) => story.title || story.description, 'A story needs a title or a description'),
);

export const ralph: Format<'ralph'> = {
  name: 'ralph',
  places: ['prd.json', 'ralph/prd.json', 'scripts/ralph/prd.json', 'tasks/prd*.json'],
  json: `Ralph's, with "userStories"`,
  archives: false,
  read(list) {
    const { json } = list;
    if (!json) return null;
    const base =
      [['userStories'], ['stories']].find((path) => Array.isArray(valueAt(json.value, path))) ??
      [[], ['features'], ['tasks']].find((path) => valueAt(json.value, [...path, 0, 'passes']) !== undefined);
    if (!base) return null;
    const listed = json.check(base, stories).map((story, index) => {
      const path = [...base, index];
      const line = json.lineOf(path);
      const title = story.title || (story.description as string);
      const parts = {
        Description: story.description,
        Steps: story.steps,
        'Acceptance criteria': story.acceptanceCriteria,
        Notes: story.notes,
      };
      return newEntry({
        id: story.id ?? undefined,
        title,
        text: `# ${title}\n\n${describe(parts)}`.trim(),
        status: story.passes ? 'done' : 'open',
        line,
        priority: story.priority,
        criteria: [story.acceptanceCriteria ?? []].flat().filter(Boolean),
        needs: (story.dependsOn ?? story.dependencies ?? []).map(
          (text): Need => ({ text, file: list.path, line, kind: 'id' }),
        ),
        tick: [json.set(path, 'passes', true)],
      });
    });
    const field = (...keys: string[]): string | undefined =>
      keys.map((key) => valueAt(json.value, [key])).find((value) => typeof value === 'string');
    const warnings: Problem[] = [];
    const entries = byPriority(listed, Number.MAX_SAFE_INTEGER, list.path, warnings);
    return {
      title: field('project', 'title', 'name') ?? 'Stories',
      context: field('description') ?? '',
      entries,
      headings: [],
      warnings,
    };
  },
};
