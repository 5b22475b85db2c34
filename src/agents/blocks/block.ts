import type * as z from 'zod';
import { oneLine, plain } from '../../system/text.ts';
import { lastJsonBlock } from './json.ts';
import { lastTextBlock } from './lines.ts';
import type { BlockShape } from './shape.ts';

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
