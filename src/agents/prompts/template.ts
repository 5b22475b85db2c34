export interface Values {
  [name: string]: string | number | boolean | Values[];
}

// A section's tag takes its line with it when it stands alone there.
const TAG =
  /\{\{([#^])(\w+)\}\}(?:(?<=^\{\{.\w+\}\})\n)?([\s\S]*?)\{\{\/\2\}\}(?:(?<=^\{\{\/\w+\}\})\n)?|\{\{(fenced )?(\w+)\}\}/gm;

/**
 * Fills `{{name}}`, `{{fenced name}}`, `{{#name}}…{{/name}}` (if set, or once for each of a list) and
 * `{{^name}}…{{/name}}` (if empty). Only the template is scanned for tags, never a value.
 */
export function fill(template: string, values: Values): string {
  return template.replace(TAG, (_, sign?: string, section?: string, body = '', fence?: string, name?: string) => {
    const key = section ?? name ?? '';
    const value = Object.hasOwn(values, key) ? values[key] : undefined;
    if (value === undefined) throw new Error(`A prompt template asks for "${key}", which has no value.`);
    if (!sign) return fence ? fenced(String(value)) : String(value);
    const scopes = Array.isArray(value) ? value : value ? [{}] : [];
    if (sign === '^') return scopes.length === 0 ? fill(body, values) : '';
    return scopes.map((scope) => fill(body, { ...values, ...scope })).join('');
  });
}

/** The fence is longer than any run of backticks in the text, so nothing in there can close it. */
function fenced(text: string): string {
  let longest = 2;
  for (const [run] of text.matchAll(/`{3,}/g)) longest = Math.max(longest, run.length);
  const fence = '`'.repeat(longest + 1);
  return `${fence}\n${text.endsWith('\n') ? text : `${text}\n`}${fence}`;
}
