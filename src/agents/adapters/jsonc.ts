import { parseJson } from '../../system/json.ts';

/** JSON that may have comments and trailing commas. */
export function parseJsonc(text: string): unknown {
  const keepStrings = (_: string, string?: string) => string ?? '';
  return parseJson(
    text
      .replace(/("(?:[^"\\]|\\.)*")|\/\/[^\n]*|\/\*.*?\*\//gs, keepStrings)
      .replace(/("(?:[^"\\]|\\.)*")|,(?=\s*[}\]])/gs, keepStrings),
  );
}
