import type { LeftOut } from '../../model/unit.ts';
import { oneLine } from '../../system/text.ts';
import { count, list, shownPath } from '../format.ts';
import { type Message, section } from './passage.ts';

const MOST_REASONS = 8;
const MOST_RANGES = 8;

/** The checkboxes and task rows that no run builds: a line for each reason in each file, the open ones first. */
export function leftOutPassages(leftOut: LeftOut[], root: string): Message[] {
  const groups = new Map<string, LeftOut[]>();
  for (const box of leftOut.toSorted((a, b) => Number(b.open) - Number(a.open))) {
    const key = `${box.open} ${box.file} ${box.reason}`;
    if (!groups.get(key)?.push(box)) groups.set(key, [box]);
  }
  const lines = [...groups.values()].slice(0, MOST_REASONS).map((boxes) => groupLine(boxes, root));
  const more = [...groups.values()].slice(MOST_REASONS).flat().length;
  if (more > 0) lines.push(`… and ${more} more, which \`phase-run check --json\` lists`);
  const open = leftOut.filter((box) => box.open).length;
  const counts = [
    open && count(open, 'open box', 'open boxes'),
    open < leftOut.length && count(leftOut.length - open, 'closed box', 'closed boxes'),
  ];
  return section(open > 0 ? 'warn' : 'quiet', `Left out: ${counts.filter(Boolean).join(', ')}`, lines);
}

function groupLine(boxes: LeftOut[], root: string): string {
  const { file, line, reason, text, open } = boxes[0] as LeftOut;
  const others = boxes.length > 1 ? ` and ${boxes.length - 1} more (lines ${list(ranges(boxes), MOST_RANGES)})` : '';
  return `${shownPath(file, root)}:${line}: ${oneLine(reason)}: ${open ? '[ ]' : '[x]'} ${oneLine(text, 60)}${others}`;
}

function ranges(boxes: LeftOut[]): string[] {
  const runs: [number, number][] = [];
  for (const { line } of boxes) {
    const last = runs.at(-1);
    if (last?.[1] === line - 1) last[1] = line;
    else runs.push([line, line]);
  }
  return runs.map(([from, to]) => (from === to ? `${from}` : `${from}-${to}`));
}

/** The same as plain lines. */
export function leftOutLines(leftOut: LeftOut[], root: string): string[] {
  return leftOutPassages(leftOut, root).flatMap(({ head, body }) => [head, ...body.map((line) => `  ${line}`)]);
}
