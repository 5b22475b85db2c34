import { type ParseError, parse } from 'jsonc-parser';

/** JSON that may have comments and trailing commas. Undefined for any other text. */
export function parseJsonc(text: string): unknown {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true });
  return errors.length === 0 ? value : undefined;
}
