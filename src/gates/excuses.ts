import { posix } from 'node:path';
import type { Review } from '../agents/blocks/verify.ts';
import type { Finding } from '../model/records.ts';
import type { Unit } from '../model/unit.ts';
import { sameUnit } from './review/verdicts.ts';

/** Applies the reviewer's valid excuses to the flags. A flag without one blocks. */
export function excusedByReviewer(flags: Finding[], review: Review, units: Unit[]): Finding[] {
  return flags.map((flag, at) => {
    const given = review.flags.findLast(({ id }) => id.toUpperCase() === flagId(at));
    if (!given) return flag;
    const { answer, reason } = given;
    if (answer === 'EXPECTED' && namesTask(reason, units)) return { ...flag, excused: { by: 'expected', reason } };
    const dismissed = answer === 'DISMISS' && flag.flag === 'suspect' && /\p{L}/u.test(reason);
    return dismissed ? { ...flag, excused: { by: 'dismissed', reason } } : flag;
  });
}

/** Without a reviewer, a flag is excused only if a task's text names its file. */
export function excusedByTasks(flags: Finding[], units: Unit[]): Finding[] {
  return flags.map((flag) => {
    for (const unit of units) {
      const task = unit.tasks.find(({ text, status }) => isLive(status) && flag.file && namesFile(text, flag.file));
      if (task) return { ...flag, excused: { by: 'expected', reason: `${unit.id} task ${task.n} names this file` } };
    }
    return flag;
  });
}

/** How the reviewer's prompt names the flag at this position. */
export function flagId(at: number): string {
  return `F${at + 1}`;
}

/** Whether the text holds the path, or the end of it from some folder on, as a whole word. */
export function namesFile(text: string, path: string): boolean {
  const parts = path.split('/');
  // A bare name with no extension, such as `test`, is too likely to be an ordinary word.
  const tails = parts
    .map((_, from) => parts.slice(from).join('/'))
    .filter((tail) => tail === path || tail.includes('/') || posix.extname(tail));
  return tails.some((tail) => {
    const literal = tail.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
    return new RegExp(`(?<![\\w./-])(\\./)?${literal}(?![\\w/-]|\\.\\w)`).test(text);
  });
}

function namesTask(reason: string, units: Unit[]): boolean {
  const ids =
    reason.match(/\b\d+(\.\w+)+(?=\W{0,3}(s )?\W*tasks?\b)|(?<=\btasks? #?\d+\W+(of|in) (sprint )?)\d+(\.\w+)+/gi) ??
    [];
  const meant = ids.length > 0 ? units.filter((unit) => ids.some((id) => sameUnit(id, unit.id))) : units;
  return [...reason.matchAll(/\btasks?\s*#?(\d+)/gi)].some(([, n]) =>
    meant.some((unit) => unit.tasks.some((task) => task.n === Number(n) && isLive(task.status))),
  );
}

function isLive(status: string): boolean {
  return status !== 'cut' && status !== 'deferred';
}
