import type { TaskStatus } from '../model/unit.ts';
import type { Span } from './document.ts';
import { bareText } from './inline.ts';
import type { Line } from './lines.ts';

/** What is written in a Status cell. */
export const STATUS_WORDS: Record<TaskStatus, string> = {
  open: '—',
  active: '~',
  done: 'x',
  blocked: 'BLOCKED',
  manual: 'MANUAL',
  cut: 'CUT',
  deferred: 'DEFERRED',
};

export const STATUS_HINT = 'Use — (open), ~ (in progress), x (done), BLOCKED, MANUAL, CUT or DEFERRED.';

const SPELLINGS: [TaskStatus, RegExp][] = [
  ['open', /^(?:[-–—−]+|open|to[ -]?do|pending|not[ _-]started)$/],
  ['active', /^(?:~|active|wip|in[ _-]progress)$/],
  ['done', /^(?:x|done|completed?)$/],
  ['blocked', /^blocked$/],
  ['manual', /^manual$/],
  ['cut', /^cut$/],
  ['deferred', /^deferred$/],
];

/** The status that a cell or a checkbox spells, or null where it spells none. */
export function parseStatus(text: string): TaskStatus | null {
  const word = bareText(text.replace(/[✓☐]/g, ''))
    .replace(/^\[(.*)\]$/, '$1')
    .trim()
    .toLowerCase();
  if (word) return SPELLINGS.find(([, pattern]) => pattern.test(word))?.[0] ?? null;
  const symbols = text.match(/\p{Extended_Pictographic}|[✓☐]/gu)?.join('') ?? '';
  if (/^[⬜☐]*$/u.test(symbols)) return 'open';
  return /^[✅✔✓☑]+$/u.test(symbols) ? 'done' : null;
}

/** The span is what stands between the brackets. */
export interface Checkbox extends Span {
  word: string;
  /** Null for a mark that means nothing, such as `[?]`. */
  status: TaskStatus | null;
  /** The item's text after the box. */
  rest: string;
}

/** The box that a list item starts with. Besides `[ ]` and `[x]` it may hold any status, as in `[MANUAL]`. */
export function checkboxOf(item: Line): Checkbox | null {
  const match = /^\[([^[\]\r\n]{0,16})\](?![([:])/.exec(item.text);
  const word = match?.[1];
  if (!match || word === undefined) return null;
  const status = parseStatus(word);
  if (!status && !/^\D$/u.test(word.trim())) return null;
  const start = item.start + 1;
  return { word, status, start, end: start + word.length, rest: item.text.slice(match[0].length) };
}

/** What is written between a checkbox's brackets. */
export function checkboxWord(status: TaskStatus): string {
  return status === 'open' ? ' ' : STATUS_WORDS[status];
}
