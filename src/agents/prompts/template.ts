import Mustache from 'mustache';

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
