import type { Unit } from '../../model/unit.ts';
import { unique } from '../../system/text.ts';
import { compareIds, normalizeId } from '../ids.ts';
import { bareText, withoutNotes } from '../inline.ts';
import { MAX_UNITS } from '../limits.ts';
import { checkboxOf } from '../status.ts';
import { SPRINT_ID, sprintWithId } from './outline.ts';
import type { Report } from './report.ts';
import type { Entry } from './sections.ts';

/** The sprints of the file being read, and the phases they belong to. */
export interface Known {
  ids: Set<string>;
  /** The same ids, as the file orders them. */
  inOrder: string[];
  /** The same ids, from the lowest to the highest. */
  sorted: string[];
  phases: Set<number>;
  /** One of the ids is a range, as in "Sprint 7-8". */
  hasRanges: boolean;
}

const DOTTED = String.raw`(?=\d+[a-z]?\.\d)${SPRINT_ID}`;
const RANGE = String.raw` ?(?:[-–—]|\.{2,3}|to|through|thru) ?`;
const JOIN = '(?: ?[,;&+/] ?(?:and )?| and )';
const SPRINTS = `${DOTTED}(?:(?:${RANGE}(?:sprint )?|${JOIN})${DOTTED})*`;
const WHOLE = String.raw`\d{1,9}(?![a-z\d]|\.\d)`;
const NUMBERS = `${WHOLE}(?:(?:(?! [-–—] )${RANGE}|${JOIN})${WHOLE})*`;
const MENTION = new RegExp(
  String.raw`\bsprints?[ :#-]{0,2}(?<sprints>${SPRINTS}|${NUMBERS})|\bphases?[ :#-]{0,2}(?<phases>${NUMBERS})|(?:^|(?<=[,;] |and |after |needs |requires |on ))(?<bare>${SPRINTS})`,
  'g',
);
const ONLY_NUMBERS = new RegExp(`^${NUMBERS}(?:$| ?[.;:–—-](?: |$))`);
const NONE = /^(?:[-–—]+$|(?:none|nothing|n\/a|no dependencies|no deps)(?:$| ?[.,;:–—-]))/;
const ALL_PREVIOUS = /^all (?:the )?(?:previous|prior|earlier|preceding) sprints/;
const NOT_A_NEED =
  /\b(?:parallel (?:with|to)|alongside|independent(?:ly)? of|(?:not|n't) (?:depend|need|require)|no dependency on|(?:un)?blocks|(?:needed|required|used) by)\b.*?(?=;|\. |$)/g;

export function readDependencies(
  id: string,
  entries: Entry[],
  known: Known,
  report: Report,
): Pick<Unit, 'dependsOn' | 'followsPrevious'> {
  const lists: string[][] = [];
  let none = false;
  for (const entry of entries) {
    for (const text of textsOf(entry)) {
      if (NONE.test(text) && !/\b(?:except|but|other than|apart from|besides)\b/.test(text)) {
        none = true;
        continue;
      }
      const needed = text
        .replace(NOT_A_NEED, '')
        .replace(/#(?=\d)/g, '')
        .replace(ONLY_NUMBERS, 'sprint $&');
      if (ALL_PREVIOUS.test(needed)) lists.push(known.inOrder.slice(0, known.inOrder.indexOf(id)));
      const mentioned = mentionsIn(needed, id, known).map((list) => inRanges(list, known));
      for (const need of mentioned.flatMap((list) => list.filter((other) => isUnknown(other, known)))) {
        const message = `Sprint ${id} depends on Sprint ${need}, which is not in this phase.`;
        report.error(entry, message, 'Fix the id, or add that sprint.');
      }
      for (const list of mentioned) lists.push(list);
    }
  }
  const dependsOn = union(lists);
  return { dependsOn, followsPrevious: !none && dependsOn.length === 0 };
}

function textsOf(entry: Entry): string[] {
  if (entry.kind === 'item' && !entry.text) return ['-'];
  if (entry.kind !== 'item' && entry.kind !== 'paragraph') return [];
  const rows = entry.table?.rows.map((row) => row.cells.map((cell) => cell.text).join('; '));
  return (rows ?? [checkboxOf(entry)?.rest ?? entry.text]).map((text) =>
    withoutNotes(bareText(text).replace(/^\((none)\)$/i, '$1')).toLowerCase(),
  );
}

/** The ids that each mention of sprints or phases stands for. */
function mentionsIn(text: string, id: string, known: Known): string[][] {
  const own = Number.parseInt(id, 10);
  return [...text.matchAll(MENTION)].map((match) => {
    const { sprints, phases, bare = '' } = match.groups ?? {};
    if (sprints) {
      const needs = expand(sprints, known);
      // A list holds either ids or whole numbers, which count within the sprint's own phase.
      if (needs[0]?.includes('.') || !id.includes('.')) return needs;
      return unique(needs.map((need) => (known.ids.has(need) ? need : `${own}.${need}`)));
    }
    if (phases) {
      const others = expand(phases, known).filter((n) => Number(n) !== own || !id.includes('.'));
      return others.flatMap((n) => {
        const here = known.phases.has(Number(n)) ? known.inOrder.filter((other) => other.startsWith(`${n}.`)) : [];
        return here.length > 0 ? here : [`Phase ${n}`];
      });
    }
    // In "2.5 GB of disk" the number is no sprint.
    const alone = /^(?:$| ?[.,;:–—-]| and )/.test(text.slice(match.index + bare.length));
    return expand(bare, known).filter((need) => alone || known.ids.has(need));
  });
}

/** Sprint 8 is "Sprint 7-8" where the file has that. */
function inRanges(ids: string[], known: Known): string[] {
  return known.hasRanges ? unique(ids.map((id) => sprintWithId(id, known.ids) ?? id)) : ids;
}

function expand(list: string, known: Known): string[] {
  const items = list.matchAll(new RegExp(`(${SPRINT_ID})(?:${RANGE}(?:sprint )?(${SPRINT_ID}))?`, 'g'));
  return union(
    [...items].map(([, from = '', to]) =>
      known.ids.has(`${from}-${to}`)
        ? [`${from}-${to}`]
        : to
          ? between(normalizeId(from), normalizeId(to), known)
          : [normalizeId(from)],
    ),
  );
}

/** Joins lists that each hold no id twice. A single list is not copied: ranges can name millions of ids in all. */
function union(lists: string[][]): string[] {
  return lists.length > 1 ? unique(lists.flat()) : (lists[0] ?? []);
}

function between(a: string, b: string, known: Known): string[] {
  if (a === b) return [a];
  const [from, to] = compareIds(a, b) <= 0 ? [a, b] : [b, a];
  const prefix = from.slice(0, from.lastIndexOf('.') + 1);
  if (prefix && (known.ids.has(from) || known.ids.has(to))) {
    const start = countBelow(from, known.sorted) + Number(known.ids.has(from));
    return [from].concat(known.sorted.slice(start, countBelow(to, known.sorted)), to);
  }
  const first = Number.parseInt(from.slice(prefix.length), 10);
  const count = to.startsWith(prefix) ? Number.parseInt(to.slice(prefix.length), 10) - first - 1 : 0;
  const inside = Array.from({ length: count > MAX_UNITS ? 0 : count }, (_, step) => `${prefix}${first + 1 + step}`);
  return [from, ...inside, to];
}

function countBelow(id: string, sorted: string[]): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if (compareIds(sorted[middle] as string, id) < 0) low = middle + 1;
    else high = middle;
  }
  return low;
}

function isUnknown(need: string, known: Known): boolean {
  return !known.ids.has(need) && (/^\d+$/.test(need) || known.phases.has(Number.parseInt(need, 10)));
}
