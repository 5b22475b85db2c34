import type * as z from 'zod';
import { errorMessage, UserError } from '../../system/errors.ts';
import type { Document, Edit, Span } from '../document.ts';
import type { ListFile } from './entry.ts';

export type JsonPath = (string | number)[];

/** A JSON file, with the place of every value, so that one can change and no other byte with it. */
export interface Json {
  value: unknown;
  lineOf(path: JsonPath): number;
  /** Sets a key of the object at `path`, which holds at least one already. */
  set(path: JsonPath, key: string, value: string | boolean): Edit;
  /** The value at `path`, or a UserError with every way in which it does not fit. */
  check<T>(path: JsonPath, schema: z.ZodType<T>): T;
}

const parsed = new WeakMap<Document, Json>();

/** Null where the list is not JSON, by its name or by how it starts. */
export function jsonOf({ document, path: file }: ListFile): Json | null {
  if (!document || !(/\.json$/i.test(file) || /^\s*(?:\{\s*["}]|\[\s*\{)/.test(document.text))) return null;
  const json = parsed.get(document) ?? parseJson(document.text, file);
  parsed.set(document, json);
  return json;
}

export function valueAt(value: unknown, path: JsonPath): unknown {
  return path.reduce((inner, key) => (inner as Record<string | number, unknown> | null | undefined)?.[key], value);
}

/** Named parts of a task as markdown, without the empty ones. */
export function describe(parts: Record<string, string | string[] | null | undefined>): string {
  return Object.entries(parts)
    .map(([name, part]) => [name, Array.isArray(part) ? part.map((item) => `- ${item}`).join('\n') : part?.trim()])
    .flatMap(([name, text]) => (text ? `${name}:\n${text}` : []))
    .join('\n\n');
}

function parseJson(text: string, file: string): Json {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    const position = /position (\d+)/.exec(errorMessage(error))?.[1];
    const line = position === undefined ? undefined : text.slice(0, Number(position)).split('\n').length;
    const message = `The task list is not valid JSON: ${errorMessage(error)}.`;
    throw new UserError('plan', { file, line, message, hint: 'Correct it, then run the command again.' });
  }
  const places = placesIn(text);
  const place = (path: JsonPath): Place | undefined => places.get(JSON.stringify(path));
  const lineOf = (path: JsonPath): number => place(path)?.line ?? (path.length > 0 ? lineOf(path.slice(0, -1)) : 1);
  return {
    value,
    lineOf,
    set(path, key, next) {
      const old = place([...path, key]);
      if (old) return { start: old.start, end: old.end, text: JSON.stringify(next) };
      const start = (place(path) as Place).start + 1;
      const gap = /^\s*/.exec(text.slice(start, start + 200))?.[0] ?? '';
      return { start, end: start, text: `${gap}"${key}": ${JSON.stringify(next)},` };
    },
    check(path, schema) {
      const result = schema.safeParse(valueAt(value, path));
      if (result.success) return result.data;
      const problems = result.error.issues.map((issue) => {
        const at = [...path, ...(issue.path as JsonPath)];
        return { file, line: lineOf(at), message: `${at.join('.')}: ${issue.message}.`, hint: 'Correct that field.' };
      });
      throw new UserError('plan', problems);
    },
  };
}

interface Place extends Span {
  line: number;
}

/** Of valid JSON. An object or an array has the span of its opening bracket. */
function placesIn(text: string): Map<string, Place> {
  const places = new Map<string, Place>();
  const path: JsonPath = [];
  let line = 1;
  let wantsKey = false;
  for (const { 0: token, index } of text.matchAll(/"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\],\n]|[^\s{}[\],:"]+/g)) {
    const last = path.at(-1);
    if (token === '\n') line++;
    else if (token === '}' || token === ']') {
      path.pop();
      wantsKey = false;
    } else if (token === ',') {
      if (typeof last === 'number') path[path.length - 1] = last + 1;
      else wantsKey = true;
    } else if (wantsKey) {
      path[path.length - 1] = JSON.parse(token) as string;
      wantsKey = false;
    } else {
      // No format looks deeper, and a key for every level would cost the square of the depth.
      if (path.length <= 12) places.set(JSON.stringify(path), { start: index, end: index + token.length, line });
      if (token === '{' || token === '[') path.push(token === '{' ? '' : 0);
      wantsKey = token === '{';
    }
  }
  return places;
}
