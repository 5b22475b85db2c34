import type * as z from 'zod';
import { isRecord, parseJson } from '../../system/json.ts';
import { oneLine, plain } from '../../system/text.ts';
import { FENCE, matchKey } from './decoration.ts';
import { lastTextBlock } from './lines.ts';
import type { BlockShape, Fields, Found } from './shape.ts';

export type Parsed<T> = { ok: true; value: T } | { ok: false; problem: string };

/**
 * The last block of a final message, validated. An invalid last block never falls back on an earlier one: prompts end
 * in an invalid block, so that an echo is no result whatever the plan or the diff holds.
 */
export function parseBlock<T>(message: string, shape: BlockShape, schema: z.ZodType<T>): Parsed<T> {
  const lines = plain(message).split('\n');
  const text = lastTextBlock(lines, shape);
  const json = lastJsonBlock(lines, shape);
  const found = json && (!text || json.line >= text.line) ? json : text;
  if (!found) return { ok: false, problem: `the message has no ${shape.title} block` };

  const [required] = shape.keys;
  if (!(required in found.fields)) return { ok: false, problem: `the ${shape.title} block has no ${required} field` };
  if (Object.values(found.fields).every((value) => typeof value === 'string' && !value.trim())) {
    return { ok: false, problem: `the ${shape.title} block is empty` };
  }
  const parsed = schema.safeParse(found.fields);
  if (parsed.success) return { ok: true, value: parsed.data };
  const issues = parsed.error.issues.map((issue) => `${String(issue.path[0] ?? shape.title)}: ${issue.message}`);
  return { ok: false, problem: oneLine(issues.join('; '), 400) };
}

/** The last JSON object with the block's keys: in a fence, or running to the end of the message. */
function lastJsonBlock(lines: string[], shape: BlockShape): Found | null {
  const opening = new RegExp(`^(?:\\W{0,6}${shape.title}[*:\\s]*|\\s{0,3})(?=\\{)`, 'i');
  let found: Found | null = null;
  for (let line = 0; line < lines.length; line++) {
    const prefix = opening.exec(lines[line] ?? '');
    if (!prefix) continue;
    let end = line + 1;
    while (end < lines.length && !FENCE.test(lines[end] ?? '')) end++;
    const fields = blockFields(parseJson(lines.slice(line, end).join('\n').slice(prefix[0].length)), shape);
    if (fields) found = { fields, line };
    line = end;
  }
  return found;
}

function blockFields(value: unknown, shape: BlockShape): Fields | null {
  if (!isRecord(value)) return null;
  const entries = Object.entries(value);
  const wrapped = entries.find(([name]) => matchKey(name, [shape.title]));
  if (wrapped) return blockFields(wrapped[1], shape);

  const fields: Fields = {};
  for (const [name, field] of entries) {
    const key = matchKey(name, shape.keys);
    if (key) fields[key] = field ?? 'NONE';
  }
  // A sample of the project's own data, such as {"id": 1, "completed": true}, is not a result block.
  const required = fields[shape.keys[0]];
  if (required === undefined || typeof required === 'boolean') return null;
  return Object.keys(fields).length * 2 >= entries.length ? fields : null;
}
