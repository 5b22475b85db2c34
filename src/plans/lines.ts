import type { Span } from './document.ts';

/** One line of a document, or the end of one, without its line end. */
export interface Line extends Span {
  text: string;
  /** From 1. */
  line: number;
}

/** Splits `text`, which stands at offset `start` on line `line` of its document. */
export function splitLines(text: string, start = 0, line = 1): Line[] {
  const lines: Line[] = [];
  let from = 0;
  for (const match of text.matchAll(/\r\n|\r|\n|$/g)) {
    lines.push({ text: text.slice(from, match.index), start: start + from, end: start + match.index, line: line++ });
    from = match.index + match[0].length;
  }
  return lines;
}

/** The column of an offset, from 1. */
export function columnAt(text: string, offset: number): number {
  let start = offset;
  while (start > 0 && text[start - 1] !== '\n' && text[start - 1] !== '\r') start--;
  return offset - start + 1;
}

/** The lines outside code fences and comments: an estimate, for refusing a plan before paying to parse it. */
export function proseLines(text: string): Line[] {
  let closer: RegExp | null = null;
  return splitLines(text).filter((line) => {
    if (closer) {
      if (closer.test(line.text)) closer = null;
      return false;
    }
    const fence = /^\s*(?:[-*+] +)?(`{3,}(?=[^`]*$)|~{3,})/.exec(line.text)?.[1];
    if (fence) closer = new RegExp(`^\\s*${fence[0]}{${fence.length},}\\s*$`);
    else if (/^\s*<!--/.test(line.text) && !line.text.includes('-->')) closer = /-->/;
    return !closer;
  });
}

/** A slice keeps the whole string that it was cut from alive, so a cache holds a copy. */
export function detached(text: string): string {
  return Buffer.from(text, 'utf16le').toString('utf16le');
}

export function withLineFeeds(text: string): string {
  return text.replace(/\r\n?/g, '\n');
}
