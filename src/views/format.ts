import { isAbsolute } from 'node:path';
import { isInside, relativePath } from '../system/files.ts';
import { oneLine, plain } from '../system/text.ts';

/** `4m12s`: the two largest units, and tenths below ten seconds. */
export function duration(ms: number): string {
  if (ms < 9950) return `${(Math.max(ms, 0) / 1000).toFixed(1)}s`;
  const seconds = Math.round(ms / 1000);
  const minutes = Math.floor(seconds / 60);
  if (minutes === 0) return `${seconds}s`;
  if (minutes < 60) return `${minutes}m${twoDigits(seconds % 60)}s`;
  return `${Math.floor(minutes / 60)}h${twoDigits(minutes % 60)}m`;
}

/** For a clock that runs, on which tenths of a second would flicker. */
export function ticking(ms: number): string {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  return seconds < 10 ? `${seconds}s` : duration(seconds * 1000);
}

export function money(usd: number): string {
  return usd > 0 && usd < 0.005 ? '<$0.01' : `$${usd.toFixed(2)}`;
}

/** `950`, `12.3k`, `4.5M`. */
export function compact(n: number): string {
  if (n < 1000) return String(n);
  return n < 999_950 ? `${(n / 1000).toFixed(1)}k` : `${(n / 1e6).toFixed(1)}M`;
}

export function count(n: number, noun: string, plural = `${noun}s`): string {
  return `${n} ${n === 1 ? noun : plural}`;
}

export function capital(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** A shell line on one line of at most `max` characters. Its spaces are kept, since quotes may hold them. */
export function shellLine(command: string, max = 4096): string {
  const line = plain(command)
    .replace(/\s*\n\s*/g, ' ')
    .trim();
  return line.length > max ? oneLine(line, max) : line;
}

/** The first `max` items on one line, and how many were left out. */
export function list(items: (string | number)[], max = 12): string {
  const shown = items.slice(0, max).map((item) => oneLine(String(item)));
  return shown.join(', ') + (items.length > max ? ` and ${items.length - max} more` : '');
}

/** The local time of day. */
export function clock(ts: string): string {
  const date = new Date(ts);
  return [date.getHours(), date.getMinutes(), date.getSeconds()].map(twoDigits).join(':');
}

/** A local time, with its date unless that is the date of `today`. */
export function moment(ms: number, today: string): string {
  const date = new Date(ms);
  const day = date.toDateString() === new Date(today).toDateString() ? '' : `${date.toDateString()} `;
  return day + clock(date.toISOString());
}

/** Relative to `root` where it is inside it. */
export function shownPath(path: string, root: string): string {
  const inside = isAbsolute(path) && isInside(root, path);
  return oneLine(inside ? relativePath(root, path) || '.' : path, 4096);
}

export function indent(lines: string[], by = '  '): string[] {
  return lines.map((line) => (line ? by + line : line));
}

/** Prose in lines of at most `width` columns, where its words allow. Later lines start with `hang`. */
export function wrapped(text: string, width: number, hang = '  '): string[] {
  const lines: string[] = [];
  for (const word of text.split(' ')) {
    const line = lines.at(-1);
    if (line === undefined) lines.push(word);
    else if (line.length + 1 + word.length <= width || !line.trim()) lines[lines.length - 1] = `${line} ${word}`;
    else lines.push(hang + word);
  }
  return lines;
}

/** Someone else's output behind a bar, so that none of its lines can pass for ours. */
export function quoted(text: string, max = 30): string[] {
  const lines = plain(text)
    .split('\n')
    .map((line) => line.trimEnd())
    .filter(Boolean)
    .map((line) => (line.length > 400 ? oneLine(line, 400) : line));
  if (lines.length > max) {
    const head = Math.ceil(max / 2);
    lines.splice(head, lines.length - max, `… ${count(lines.length - max, 'line')} left out`);
  }
  return lines.map((line) => `│ ${line}`);
}

/** Rows with their columns lined up. */
export function table(rows: string[][]): string[] {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, cell.length);
  }
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join('  ')
      .trimEnd(),
  );
}

function twoDigits(n: number): string {
  return String(n).padStart(2, '0');
}
