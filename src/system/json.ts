import { type ParseError, parse } from 'jsonc-parser';
import { orElse } from './errors.ts';

/** Undefined for text that is not JSON. */
export function parseJson(text: string): unknown {
  return orElse(() => JSON.parse(text), undefined);
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** JSON that may have comments and trailing commas. Undefined for any other text. */
export function parseJsonc(text: string): unknown {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true });
  return errors.length === 0 ? value : undefined;
}
