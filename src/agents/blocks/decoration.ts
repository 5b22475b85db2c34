/** A list marker at the start of a line. */
export const BULLET = /^\s*(?:[-*+•]|\d+[.)])\s+/;
export const FENCE = /^\s*(`{3,}|~{3,})\s*([\w-]*)\s*$/;

const PAIRS = [
  ['**', '**'],
  ['__', '__'],
  ['`', '`'],
  ['*', '*'],
  ['[', ']'],
  ['"', '"'],
  ['“', '”'],
  ["'", "'"],
] as const;

/** Text without the emphasis, brackets or quotes around the whole of it. What is inside stays: it may be a path. */
export function unwrap(text: string): string {
  let rest = text.trim();
  for (let depth = 0; depth < 4; depth++) {
    const pair = PAIRS.find(
      ([open, close]) =>
        rest.length >= open.length + close.length &&
        rest.startsWith(open) &&
        rest.indexOf(close, open.length) === rest.length - close.length,
    );
    if (!pair) break;
    rest = rest.slice(pair[0].length, -pair[1].length).trim();
  }
  return rest;
}

export function isNone(text: string): boolean {
  return /^[\s*_`[("]*(?:none|n\/a|nothing|null|[-–—])?[\s*_`\])".]*$/i.test(text.slice(0, 200)) && text.length < 200;
}

/** Whether this is a `<placeholder>` copied from the prompt, unlike output such as `<Response [201]>`. */
export function isPlaceholder(text: string): boolean {
  const words = /^<([^<>\n\d="[/]*)>[ \t]*(?:\n|$)/.exec(text)?.[1];
  return words !== undefined && !/^(?:audio|button|canvas|dialog|div|form|img|input|progress|span|video)\b/.test(words);
}

/** `Follow-ups`, `follow ups` and `followUps` are all `FOLLOW_UPS`. */
export function matchKey(word: string, keys: string[]): string | undefined {
  const letters = (text: string) => text.replace(/[^a-z\d]/gi, '').toUpperCase();
  return keys.find((key) => letters(key) === letters(word));
}
