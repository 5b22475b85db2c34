import type { Task, Unit } from '../../model/unit.ts';
import { oneLine, plain } from '../../system/text.ts';
import type { Values } from './template.ts';

/** Text that cannot start a section of its own in a prompt. */
export function inline(text: string): string {
  return oneLine(text, Infinity);
}

export function commaList(items: (string | number)[]): string {
  return items.map((item) => inline(String(item))).join(', ');
}

/** At most `max` characters, from both ends: output names its first error at the top and sums up at the bottom. */
export function clip(text: string, max: number): string {
  const whole = plain(text).trim();
  if (whole.length <= max) return whole;
  const half = Math.floor((max - 5) / 2);
  if (half < 1) return '';
  const start = whole.slice(0, half).replace(/[\ud800-\udbff]$/, '');
  return `${start}\n[…]\n${whole.slice(-half).replace(/^[\udc00-\udfff]/, '')}`;
}

/** A task's opening words are enough to identify it when the prompt already has the unit's full text. */
export function taskValues(unit: Unit, task: Task): Values {
  return { n: task.n, text: unit.text.includes(task.text) ? oneLine(task.text, 60) : inline(task.text) };
}
