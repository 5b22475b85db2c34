import { type ParseErrorCode, printParseErrorCode, visit } from 'jsonc-parser';
import type * as z from 'zod';
import { errorMessage, orElse } from '../../system/errors.ts';
import type { Document, Edit, Span } from '../document.ts';
import { unreadablePlan } from '../source.ts';

export type JsonPath = (string | number)[];

/** A JSON file with the position of every value, so that one can be changed without touching other bytes. */
export interface Json {
  value: unknown;
  lineOf(path: JsonPath): number;
  /** Sets a key of the object at `path`, which holds at least one already. */
  set(path: JsonPath, key: string, value: string | boolean): Edit;
  /** The value at `path`, or a UserError with every way in which it does not fit. */
  check<T>(path: JsonPath, schema: z.ZodType<T>): T;
}

/** No format reads values that are nested deeper. */
const MAX_DEPTH = 12;

/** Null if neither the file's name nor its first characters say that it is JSON. */
export function jsonOf(document: Document | null, file: string): Json | null {
  if (!document || !(/\.json$/i.test(file) || /^\s*(?:\{\s*["}]|\[\s*\{)/.test(document.text))) return null;
  return parseJson(document.text, file);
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
  let places: Map<string, Place>;
  try {
    value = JSON.parse(text);
    places = placesIn(text);
  } catch (error) {
    const { cause = errorMessage(error), ...at } = orElse(() => syntaxErrorIn(text), undefined) ?? {};
    const message = `The task list is not valid JSON: ${cause}.`;
    throw unreadablePlan(file, { file, ...at, message, hint: 'Correct it, then run the command again.' });
  }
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
      throw unreadablePlan(file, problems);
    },
  };
}

/** `JSON.parse` says where only for some errors. */
function syntaxErrorIn(text: string): { cause: string; line: number; column: number } | undefined {
  let first: ReturnType<typeof syntaxErrorIn>;
  const onError = (code: ParseErrorCode, _start: number, _length: number, line: number, column: number): void => {
    const cause = printParseErrorCode(code)
      .replace(/(?<=.)[A-Z]/g, ' $&')
      .toLowerCase();
    first ??= { cause, line: line + 1, column: column + 1 };
  };
  visit(text, { onError }, { disallowComments: true });
  return first;
}

interface Place extends Span {
  line: number;
}

/** Where each value is, by its path. An object or an array has the span of its opening bracket. */
function placesIn(text: string): Map<string, Place> {
  const places = new Map<string, Place>();
  const add = (start: number, length: number, line: number, _column: number, pathOf: () => JsonPath): boolean => {
    const path = pathOf();
    places.set(JSON.stringify(path), { start, end: start + length, line: line + 1 });
    return path.length < MAX_DEPTH;
  };
  visit(text, {
    onObjectBegin: add,
    onArrayBegin: add,
    onLiteralValue: (_, ...where) => void add(...where),
    // Without these two, the visit never resumes after a value whose content `add` has skipped.
    onObjectEnd() {},
    onArrayEnd() {},
  });
  return places;
}
