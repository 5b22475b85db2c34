import type { Problem } from '../../model/problem.ts';
import type { TaskStatus } from '../../model/unit.ts';
import type { Edit, Span } from '../document.ts';
import { bareText, withoutNotes } from '../inline.ts';
import type { Line } from '../lines.ts';
import { parseStatus } from '../status.ts';
import type { Entry } from './entry.ts';

export const CRITERIA =
  /^(?:[\d.]+ )?(?:done when|definition of done|acceptance(?: tests?)?|(?:\w+ )?criteria)(?: \(.*\))?(?::|$)/i;
export const DEPENDENCIES =
  /^(?:depends[ _-]?on|depends|dependenc(?:y|ies)|deps|blocked[ _-]?by|prerequisites?|requires|needs)$/i;

const OTHER_WORDS: [TaskStatus, RegExp][] = [
  ['done', /^(?:done|completed?|finished|closed|merged|shipped|resolved|implemented)\b/],
  ['cut', /^(?:cancell?ed|dropped|skipped|obsolete|won'?t ?(?:do|fix))\b/],
  // It is built, and waits for a person.
  ['manual', /^(?:(?:in|under|needs|awaiting|ready[ _-]for)[ _-])?review\b|^ready for done\b/],
  ['deferred', /^(?:postponed|on[ _-]hold)\b/],
  ['active', /^(?:doing|started|in[ _-]?progress)\b/],
  ['open', /^(?:approved|drafted|ready|backlog|planned|new|draft|next|pending|to[ -]?do)\b/],
];

/** The status that a column or a field spells, or null where it spells none. */
export function statusOf(text: string): TaskStatus | null {
  const words = withoutNotes(bareText(text)).toLowerCase();
  const known = parseStatus(text) ?? (words ? parseStatus(words) : null);
  return (
    known ??
    OTHER_WORDS.find(([, pattern]) => pattern.test(words))?.[0] ??
    (/^\s*(?:✅|\[x\])/i.test(text) ? 'done' : null)
  );
}

const PRIORITY_WORDS = ['critical', 'high', 'medium', 'low'];

/** Lower comes first: `2` and `"2"`, `P1`, or `high`. Undefined where it is none of these. */
function rankOf(priority: unknown): number | undefined {
  const text = String(priority).trim().toLowerCase();
  if (/^p?-?\d+(?:\.\d+)?$/.test(text)) return Number(text.replace('p', ''));
  return PRIORITY_WORDS.includes(text) ? PRIORITY_WORDS.indexOf(text) : undefined;
}

/** The entries in order of priority. One without a priority ranks as `unset`. */
export function byPriority(entries: Entry[], unset: string | number, file: string, warnings: Problem[]): Entry[] {
  const ranked = entries.map((entry) => {
    const rank = rankOf(entry.priority ?? unset);
    const message = `The priority ${JSON.stringify(entry.priority)} is not a known one, so it is ignored.`;
    if (rank === undefined) warnings.push({ file: entry.link ?? file, line: entry.line, message });
    return { entry, rank: rank ?? rankOf(unset) ?? 0 };
  });
  return ranked.sort((a, b) => a.rank - b.rank).map(({ entry }) => entry);
}

/** The word for done that matches the style of `current`, a list's word for open. */
export function doneWord(current: string): string {
  if (/^\[.?\]$/.test(current)) return '[x]';
  const word = /\p{L}[\p{L} _-]*/u.exec(current)?.[0];
  const symbol = /\p{Extended_Pictographic}|☐/u.test(current);
  if (!word) return symbol ? '✅' : 'done';
  const done = word === word.toUpperCase() ? 'DONE' : /^\p{Lu}/u.test(word) ? 'Done' : 'done';
  return symbol ? `✅ ${done}` : done;
}

export interface StatusField extends Span {
  word: string;
  status: TaskStatus | null;
  tick: Edit;
}

const STATUS_LABEL = /^[\s>]*(?:#{1,6} +|[-*+] +)?[*_]{0,2}status[*_]{0,2} *[:=][*_]{0,2}\s*|\(status: */i;

/** The first `Status: pending` in these lines, or the line under a Status heading. */
export function statusField(lines: Line[]): StatusField | undefined {
  for (const [index, line] of lines.entries()) {
    const under = /^#{1,6} +status:?\s*$/i.test(line.text);
    const holder = under ? lines.slice(index + 1).find((next) => next.text.trim()) : line;
    const label = holder && (under ? /^\s*(?:[-*+] +)?(?![#\s])/ : STATUS_LABEL).exec(holder.text);
    if (!holder || !label) continue;
    const from = label.index + label[0].length;
    const [, wrap = '', value = ''] = /^([*_`"']*)([^*`"'|·#(),]*)/.exec(holder.text.slice(from)) ?? [];
    const word = value.trimEnd();
    // `status: 404` is part of what the task describes.
    if (!word || /^\d/.test(word)) continue;
    const span = { start: holder.start + from + wrap.length, end: holder.start + from + wrap.length + word.length };
    return { ...span, word, status: statusOf(word), tick: { ...span, text: doneWord(word) } };
  }
  return undefined;
}

/** `~~Title~~` and `T-1 ~~Title~~ (dropped)`, but not `~~Old~~ new title`. */
export function isStruck(text: string): boolean {
  return /^\s*(?:\S*\d\S*\s+)?\**~~[\s\S]+~~\**\s*(?:$|[^\p{L}\d\s]|done\b)/iu.test(text);
}

export function strike({ start, end }: Span): Edit[] {
  return [
    { start, end: start, text: '~~' },
    { start: end, end, text: '~~' },
  ];
}

/** Markdown as it reads before any of its boxes is ticked. */
export function unticked(text: string): string {
  return text
    .replace(/\r\n?/g, '\n')
    .replace(/^([ \t]*(?:[-*+]|\d+[.)])\s+)\[[^[\]\n]{0,16}\](?![([:])/gmu, (all, marker: string) => {
      const word = all.slice(marker.length + 1, -1);
      return parseStatus(word) ? `${marker}[ ]` : all;
    })
    .trim();
}
