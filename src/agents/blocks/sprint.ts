import * as z from 'zod';
import type { Claim } from '../../model/records.ts';
import { isRecord } from '../../system/json.ts';
import { unique } from '../../system/text.ts';
import { type Parsed, parseBlock } from './block.ts';
import { asText, type BlockShape, freeText, itemList, numberList } from './fields.ts';

const SHAPE: BlockShape = {
  title: 'SPRINT RESULT',
  keys: ['COMPLETED', 'BLOCKED', 'BLOCKED_REASONS', 'MANUAL', 'CHECKS', 'NOTES', 'DECISIONS', 'FOLLOW_UPS'],
};

const schema = z.object({
  COMPLETED: numberList,
  BLOCKED: numberList,
  BLOCKED_REASONS: z.unknown().optional(),
  MANUAL: numberList,
  CHECKS: freeText,
  NOTES: freeText,
  DECISIONS: itemList,
  FOLLOW_UPS: itemList,
});

/** An implementer's claim. For a task in two lists, blocked wins over manual, and manual over completed. */
export function parseSprintResult(text: string, assigned: number[]): Parsed<{ claim: Claim; unassigned: number[] }> {
  const parsed = parseBlock(text, SHAPE, schema);
  if (!parsed.ok) return parsed;
  const block = parsed.value;
  const mine = (n: number) => assigned.includes(n);
  const blocked = block.BLOCKED.filter(mine);
  const manual = block.MANUAL.filter((n) => mine(n) && !blocked.includes(n));
  const completed = block.COMPLETED.filter((n) => mine(n) && !blocked.includes(n) && !manual.includes(n));
  const claim: Claim = {
    completed,
    blocked,
    manual,
    reasons: readReasons(block.BLOCKED_REASONS, blocked),
    checks: block.CHECKS,
    notes: block.NOTES,
    decisions: block.DECISIONS,
    followUps: block.FOLLOW_UPS,
  };
  const unassigned = unique([...block.COMPLETED, ...block.BLOCKED, ...block.MANUAL]).filter((n) => !mine(n));
  return { ok: true, value: { claim, unassigned: unassigned.sort((a, b) => a - b) } };
}

/** A reason with no task number continues the previous reason, or else applies to every blocked task. */
function readReasons(value: unknown, blocked: number[]): Record<number, string> {
  const reasons: Record<number, string> = {};
  let tasks = blocked;
  for (const item of itemList.parse(reasonLines(value))) {
    const [, label, rest = ''] =
      /^[*_`[]*((?:tasks?\s*)?#?\d(?:[\d\s,#&–-]|and\b)*)[*_`\]]*\s*(?:[:—|]|(?<=[-–] ))(.*)$/i.exec(item) ?? [];
    const named = label === undefined ? undefined : numberList.safeParse(label.replace(/[\s–-]+$/, '')).data;
    tasks = named ?? tasks;
    const reason = named ? rest.replace(/^[*_]+\s/, '').trim() : item;
    for (const n of tasks.filter((task) => blocked.includes(task))) {
      reasons[n] = reasons[n] ? `${reasons[n]} ${reason}` : reason;
    }
  }
  return reasons;
}

function reasonLines(value: unknown): unknown {
  // "3. No key" names task 3, where in any other list the number is only a marker.
  if (typeof value === 'string') return value.replace(/^([ \t]*)(\d+)[.)] /gm, '$1Task $2: ');
  if (!Array.isArray(value)) return value;
  return value.map((item) =>
    isRecord(item) && 'reason' in item ? `${item.task ?? item.n}: ${asText(item.reason)}` : item,
  );
}
