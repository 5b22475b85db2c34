import { inert, withoutReferences } from '../system/github-text.ts';
import { mask } from '../system/mask.ts';
import { oneLine, plain } from '../system/text.ts';
import { shellLine } from './format.ts';

const CODE_SPAN = /(?<!`)(`+)(?!`).+?(?<!`)\1(?!`)/g;
/** Marks are left alone in a bare address, between spaces, and (underscores only) inside a word. */
const EMPHASIS = /(\bhttps?:\/\/[\w-]+[^\s<]*|(?<= )[*_~]+(?= )|(?<=[\p{L}\p{N}])_+(?=[\p{L}\p{N}]))|[*_~]+/gu;

/** Someone else's text as one line of markdown. Its code spans stay; emphasis, HTML, links and blocks are text. */
export function text(value: string, prose: (part: string) => string = (part) => part): string {
  const line = oneLine(value, 10_000);
  const linkLike = line.includes('](');
  const escaped = (part: string): string =>
    prose(
      part
        .replace(/\\(?![\p{L}\p{N} ])|`|&(?=#?\w+;)/gu, (mark) => (mark === '&' ? '&amp;' : `\\${mark}`))
        .replace(EMPHASIS, (marks, harmless) => harmless ?? marks.replace(/./g, '\\$&'))
        .replace(/<(?![ =\d])|<(?=\S*@)/g, '&lt;')
        .replace(/\[/g, linkLike ? '\\[' : '['),
    );
  let result = '';
  let from = 0;
  for (const { 0: span, index } of line.matchAll(CODE_SPAN)) {
    // A bare address swallows the backtick after it, and renderers disagree on `\|` in a table's code.
    const word = line.slice(line.lastIndexOf(' ', index) + 1, index);
    if (/:\/\/|www\./i.test(word) || span.includes('\\|')) continue;
    result += escaped(line.slice(from, index)) + span;
    from = index + span.length;
  }
  return (result + escaped(line.slice(from)))
    .replace(/^(?:[>[]|#+(?= |$)|[-+*](?= |$)|[-*_](?=[-*_ ]+$)|~~~)/, '\\$&')
    .replace(/^(\d+)([.)](?: |$))/, '$1\\$2');
}

/**
 * Words of an agent or a plan, for GitHub: they mention nobody, link to nothing and close nothing. References are stopped
 * in code too, since a squash merge copies the body into a commit message. Secrets are masked before escaping alters them.
 */
export function inertText(value: string, max = Infinity): string {
  return text(withoutReferences(oneLine(mask(value), max)), inert);
}

export function code(value: string): string {
  const line = shellLine(value, 10_000);
  if (!line) return '';
  const ticks = backticks(line, 1);
  return line.includes('`') ? `${ticks} ${line} ${ticks}` : `${ticks}${line}${ticks}`;
}

export function fenced(value: string): string {
  const body = plain(value).trim();
  const fence = backticks(body, 3);
  return `${fence}\n${body}\n${fence}`;
}

/** `path` is appended to `base`, which is an address that is already encoded. */
export function link(label: string, path: string, base = ''): string {
  const target = base + path.split('/').map(encodeURIComponent).join('/');
  return `[${code(label)}](${target.replace(/[()<> ]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`)})`;
}

/** The cells are markdown already. Nothing when there are no rows. */
export function grid(head: string[], rows: string[][]): string {
  if (rows.length === 0) return '';
  return [head, head.map(() => '---'), ...rows]
    .map((row) => `| ${row.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`)
    .join('\n');
}

export function bullets(lines: (string | false | null | undefined)[]): string {
  return lines.flatMap((line) => (line ? `- ${line}` : [])).join('\n');
}

/** A heading over its blocks, or nothing when all are empty. */
export function part(heading: string, ...blocks: string[]): string {
  const body = blocks.filter(Boolean);
  return body.length ? [heading, ...body].join('\n\n') : '';
}

export function page(...blocks: string[]): string {
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}

function backticks(body: string, least: number): string {
  let length = least;
  for (const [run] of body.matchAll(/`+/g)) length = Math.max(length, run.length + 1);
  return '`'.repeat(length);
}
