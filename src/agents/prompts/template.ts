import Mustache from 'mustache';
import type { Task, Unit } from '../../model/unit.ts';
import { oneLine, plain } from '../../system/text.ts';

export interface Values {
  [name: string]: string | number | boolean | Values[];
}

/** Fills a Mustache template, with no HTML escaping. Only the template is scanned for tags, never a value. */
export function fill(template: string, values: Values): string {
  return Mustache.render(template, new StrictContext(values), undefined, { escape: String });
}

/** Refuses a name that has no value, and adds `{{fenced name}}`, which puts the value in a code block. */
class StrictContext extends Mustache.Context {
  override push(view: unknown): StrictContext {
    return new StrictContext(view, this);
  }

  override lookup(tag: string): unknown {
    const name = tag.replace(/^fenced /, '');
    const value: unknown = super.lookup(name);
    if (value === undefined) throw new Error(`A prompt template asks for "${name}", which has no value.`);
    return name === tag ? value : fenced(String(value));
  }
}

/** The fence is longer than any run of backticks in the text, so nothing in there can close it. */
function fenced(text: string): string {
  let longest = 2;
  for (const [run] of text.matchAll(/`{3,}/g)) longest = Math.max(longest, run.length);
  const fence = '`'.repeat(longest + 1);
  return `${fence}\n${text.endsWith('\n') ? text : `${text}\n`}${fence}`;
}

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
