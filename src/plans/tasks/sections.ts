import type { TaskStatus } from '../../model/unit.ts';
import type { Document } from '../document.ts';
import { bareText } from '../inline.ts';
import { proseLines } from '../lines.ts';
import { headingText } from '../markdown.ts';
import { checkboxOf } from '../status.ts';
import { criteriaIn } from './detail.ts';
import { type Entry, isPending, type ListFile, newEntry } from './entry.ts';
import { isStruck, statusField, strike, unticked } from './fields.ts';
import { withoutAsides } from './items.ts';
import { idKey, splitId } from './names.ts';
import { inlineNeeds } from './needs.ts';
import { boxesOf, type Placed, subtasksOf, tickBox, tickBoxes } from './outline.ts';

/** Plan templates also number their last tasks `N` and `N+1`. */
const TASK = /^(?:[Tt]ask|TASK) #?(\d[\d.]*?[a-z]?|[A-Z](?:[+-]?\d+)?(?= ?[:.–—-]))(?: ?[:.)–—-]+ | |[:.]?$)/;
const DONE_HEADING =
  /^[^\p{L}]*(?:task [\w.]+\W*)?✅|✅(?! *\p{L})|✅ *(?:done|completed?)\b|[([](?:done|completed?)[)\]]|[-–—] (?:DONE|COMPLETED?)$/iu;
const LEAVES_NO_TRACE = [
  /^(?:(?:git )?commit|move (?:this|the) plan)\b/i,
  /^(?:run|verify|confirm|watch)\b.*\b(?:it|they|them|tests?) (?:must |should )?fails?(?:$| \(| first| with| as expected|[.:,])/i,
  /\b(?:run|verify|confirm) (?:red|failure)(?:$| phase|[.:,])/i,
];

interface Section {
  entry: Entry;
  lastLine: number;
}

/**
 * Adds the sections that are one task each: `### Task 1: Title` with its steps, and a PRD's `### US-001: Title` with
 * its criteria. What stands in one is no task of its own, and an entry with the same id is the same task.
 */
export function withSections(listed: Entry[], blocks: Placed[], list: ListFile, document: Document): Entry[] {
  const found = blocks.flatMap((_, index) => sectionAt(blocks, index, list, document) ?? []);
  // Beside a list of tasks, sections without a box only describe them.
  const sections = listed.length === 0 || found.some(({ entry }) => entry.marked) ? found : [];
  const outside = listed.filter(({ line }) => !sections.some((one) => line > one.entry.line && line <= one.lastLine));
  const others = outside.filter((other) => {
    const same = other.id && sections.find(({ entry }) => entry.id && idKey(entry.id) === idKey(other.id ?? ''))?.entry;
    if (!same) return true;
    if (other.marked) {
      same.tick = [...(same.marked ? same.tick : []), ...other.tick];
      same.status = other.status;
      same.marked = true;
    }
    same.needs.push(...other.needs);
    same.subtasks.push(...other.subtasks);
    same.lines.push(...other.lines);
    return false;
  });
  return [...others, ...sections.map(({ entry }) => entry)];
}

/** What a heading names. A story's id may also head a group of tasks. */
function nameOf(heading: Placed): { id: string; title: string; isTask: boolean } | null {
  if (heading.kind !== 'heading' || heading.zone === 'excluded') return null;
  const text = headingText(heading).replace(/^\[.\] /, '');
  const words = bareText(text);
  const task = TASK.exec(words);
  const { id, rest } = task ? { id: task[1]?.replace('+', '-'), rest: words.slice(task[0].length) } : splitId(text);
  if (!id || !(task || /^\D/.test(id) || /^task/i.test(words))) return null;
  return { id, title: withoutAsides(rest), isTask: heading.level > 1 && (task !== null || isTaskId(id)) };
}

function isTaskId(id: string | undefined): boolean {
  return /^(?:T|TASK)[-_]?\d/i.test(id ?? '');
}

function sectionAt(blocks: Placed[], index: number, list: ListFile, { text }: Document): Section | null {
  const heading = blocks[index] as Placed;
  const name = nameOf(heading);
  if (!name) return null;
  let end = index + 1;
  while (blocks[end] && !(blocks[end]?.kind === 'heading' && (blocks[end]?.level ?? 0) <= heading.level)) end++;
  const inner = blocks.slice(index + 1, end);
  const boxes = boxesOf(inner);
  const steps = subtasksOf(boxes);
  const holdsTasks =
    inner.some((child) =>
      name.isTask ? nameOf(child)?.isTask || /^US/.test(nameOf(child)?.id ?? '') : nameOf(child),
    ) || steps.some(({ id }) => isTaskId(id) && !id?.startsWith(name.id));
  if (holdsTasks || (!name.isTask && (boxes.length === 0 || steps.length > 0))) return null;

  const stop = (inner.findLast((child) => child.kind !== 'rule') ?? heading).end;
  const lines = proseLines(text.slice(heading.start, stop)).map((line) => ({
    ...line,
    start: line.start + heading.start,
    line: line.line + heading.line - 1,
  }));
  const found = statusField(lines.filter(({ line }) => line < (boxes[0]?.line ?? Infinity)));
  const field = found?.status ? found : undefined;
  const words = headingText(heading);
  const start = heading.start + heading.text.indexOf(words);
  const box = checkboxOf({ ...heading, text: words, start });
  const stated = isStruck(words) || DONE_HEADING.test(words) ? 'done' : (box?.status ?? field?.status ?? 'open');
  const ticks = [...(box ? [tickBox(box)] : []), ...(field ? [field.tick] : []), ...tickBoxes(boxes)];
  const marked = boxes.length > 0 || ticks.length > 0;
  const source = field
    ? text.slice(heading.start, field.start) + text.slice(field.end, stop)
    : text.slice(heading.start, stop);
  const criteria = criteriaIn(inner);
  const entry = newEntry({
    id: name.id,
    title: name.title,
    text: unticked(source).replace(/^.*/, (first) => first.replace(/~~|(?<=# )\[.\] /g, '')),
    status: isPending(stated) && boxes.length > 0 ? statusOfBoxes(boxes.map(({ status }) => status)) : stated,
    line: heading.line,
    lines: [heading.line, ...boxes.map(({ line }) => line)],
    headings: heading.headings.slice(0, -1),
    subtasks: steps,
    criteria: criteria.length > 0 ? criteria : [name.title || name.id, ...steps.flatMap(outcomeOf)],
    needs: lines.flatMap((line) => inlineNeeds(line.text, list.path, line.line)),
    tick: marked ? ticks : strike({ start, end: start + words.length }),
    hasStatus: true,
    marked,
    inOrder: name.isTask,
  });
  return { entry, lastLine: (blocks[end]?.line ?? Infinity) - 1 };
}

export function statusOfBoxes(statuses: TaskStatus[]): TaskStatus {
  if (statuses.some(isPending)) return 'open';
  return (['manual', 'done', 'deferred'] as const).find((status) => statuses.includes(status)) ?? 'cut';
}

/** What a reviewer can see of a step in the finished work: not a commit, nor that a test failed on the way. */
function outcomeOf({ text, status }: Entry['subtasks'][number]): string[] {
  const step = text
    .replace(/^\W*step \d+[:.]?/i, '')
    .replaceAll('**', '')
    .trim();
  if (LEAVES_NO_TRACE.some((pattern) => pattern.test(step)) || !(isPending(status) || status === 'done')) return [];
  return [step.replace(/^((?:write|add) (?:the |a )?)(?:failing|red) /i, '$1')];
}
