import type { Document, Edit, Span } from '../document.ts';
import { type Line, splitLines } from '../lines.ts';
import type { Block } from '../markdown.ts';

export interface Field {
  key: string;
  value: string;
  line: Line;
  /** The value on its first line, inside any quotes. */
  span: Span;
}

export interface FrontMatter {
  block: Block | undefined;
  fields: Field[];
  status: Field | undefined;
}

/** Line by line, since values such as `note: Tier 1: code` are common, and are not YAML. */
export function readFrontMatter(blocks: Block[]): FrontMatter {
  const block = blocks[0]?.kind === 'front-matter' ? blocks[0] : undefined;
  const fields: Field[] = [];
  for (const line of splitLines(block?.text ?? '').slice(1, -1)) {
    const head = /^["']?([^\s#:="'-][^:="']*)["']?[ \t]*[:=][ \t]*/.exec(line.text);
    const last = fields.at(-1);
    if (head) fields.push(fieldOf((head[1] ?? '').trim(), line, head[0].length));
    else if (last && !line.text.startsWith('#')) {
      last.value = `${last.value.replace(/^[|>][+-]?$/, '')} ${line.text.trim()}`.trim();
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
  const { line, span } = status;
  const before = line.text[span.start - line.start - 1] === ':' && span.start === span.end ? ' ' : '';
  const after = line.text[span.end - line.start] === '#' ? ' ' : '';
  return [{ ...span, text: before + value + after }];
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
  return { key, value, line, span: { start, end: start + value.length } };
}
