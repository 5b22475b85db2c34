import { stripVTControlCharacters } from 'node:util';
import { mask } from './mask.ts';

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are the characters to remove
const CONTROLS = /[\u0000-\u0008\u000b-\u001f\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g;

/** Text from a plan, an agent or a check, with no secret left in it, and nothing that a terminal would obey. */
export function plain(text: string): string {
  return mask(stripVTControlCharacters(text).replace(/\r\n?/g, '\n').replace(CONTROLS, ''));
}

/** Plain text on one line of at most `max` characters. */
export function oneLine(text: string, max = 200): string {
  const line = plain(text).replace(/\s+/g, ' ').trim();
  if (line.length <= max) return line;
  return `${line.slice(0, max - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

/** One word of a POSIX shell line. */
export function shellQuote(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

export function shellJoin(argv: string[]): string {
  return argv.map(shellQuote).join(' ');
}

export function unique<T>(items: Iterable<T>): T[] {
  return [...new Set(items)];
}

/** Like `unique`, for values that are alike as JSON. */
export function distinct<T>(items: T[]): T[] {
  return [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];
}
