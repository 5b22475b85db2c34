import type { Document, Edit, Span } from '../document.ts';
import { type Line, splitLines } from '../lines.ts';
import { type Block, holdsFields } from '../markdown.ts';

export interface Field {
  key: string;
  value: string;
  line: Line;
  /** The value on its first line, inside any quotes. */
  span: Span;
  /** The lines that its value goes on over. */
  more: Line[];
}

export interface FrontMatter {
  block: Block | undefined;
  fields: Field[];
  status: Field | undefined;
}

/** A step plan keeps no work in checkboxes, so they may stand in its front matter, and that may be empty. */
export function isFrontMatter(body: string): boolean {
  if (holdsFields(body)) return true;
  const rest = body.replace(/^- .*/gm, '');
  return !/^#{2,} /m.test(body) && (rest.trim() === '' || holdsFields(rest));
}

/** Line by line, since values such as `note: Tier 1: code` are common, and are not YAML. */
export function readFrontMatter(blocks: Block[]): FrontMatter {
  const block = blocks[0]?.kind === 'front-matter' ? blocks[0] : undefined;
  const fields: Field[] = [];
  for (const line of splitLines(block?.text ?? '').slice(1, -1)) {
    const head = /^["']?([^\s#:="'-][^:="']*)["']?[ \t]*[:=][ \t]*/.exec(line.text);
    const last = fields.at(-1);
    if (head) fields.push(fieldOf((head[1] ?? '').trim(), line, head[0].length));
    else if (last && goesOn(last, line.text)) {
      last.value = `${last.value.replace(/^[|>][\d+-]{0,2}$/, '')} ${line.text.trim()}`.trim();
      last.more.push(line);
    }
  }
  return { block, fields, status: fields.find((field) => isStatus(field.key)) };
}

export function setStatus({ eol }: Document, { block, status }: FrontMatter, value: string): Edit[] {
  if (!block) return [{ start: 0, end: 0, text: `---${eol}status: ${value}${eol}---${eol}` }];
  const isToml = block.text.startsWith('+');
  if (!status) {
    const start = splitLines(block.text).at(-1)?.start ?? 0;
    return [{ start, end: start, text: `${isToml ? `status = "${value}"` : `status: ${value}`}${eol}` }];
  }
  if (status.value === value) return [];
  const { line, span, more } = status;
  const before = line.text[span.start - line.start - 1] === ':' && span.start === span.end ? ' ' : '';
  const after = line.text[span.end - line.start] === '#' ? ' ' : '';
  const rest = more.length > 0 ? [{ start: line.end, end: fieldSpan(status).end, text: '' }] : [];
  return [{ ...span, text: before + value + after }, ...rest];
}

/** All the lines of a field, without the last line end. */
export function fieldSpan({ line, more }: Field): Span {
  return { start: line.start, end: (more.at(-1) ?? line).end };
}

/** Its value is a list or a map, which writing one word in its place would destroy. */
export function isNested({ span, more }: Field): boolean {
  return span.start === span.end && /^\s*(?:- |[^\s:]+:(?:\s|$))/.test(more[0]?.text ?? '');
}

export function isStatus(key: string): boolean {
  return key.toLowerCase() === 'status';
}

function fieldOf(key: string, line: Line, column: number): Field {
  const rest = line.text.slice(column).trimEnd();
  const quoted = /^(?:"([^"]*)"|'([^']*)')(?:\s+#.*)?$/.exec(rest);
  // In prose, a # is more often a ticket's number than a comment.
  const bare = isStatus(key) ? rest.replace(/(?:^|\s)#.*/, '').trimEnd() : rest;
  const value = quoted ? (quoted[1] ?? quoted[2] ?? '') : bare;
  const start = line.start + column + (quoted ? 1 : 0);
  return { key, value, line, span: { start, end: start + value.length }, more: [] };
}

/** The status gets overwritten, so it must not include following lines that may mean something else. */
function goesOn({ key, value }: Field, text: string): boolean {
  if (!isStatus(key)) return !text.startsWith('#');
  return /^\s+[^\s#]/.test(text) || (value === '' && text.startsWith('- '));
}
