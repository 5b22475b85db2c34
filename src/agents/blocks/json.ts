import { isRecord, parseJson } from '../../system/json.ts';
import { FENCE, matchKey } from './decoration.ts';
import type { BlockShape, Fields, Found } from './shape.ts';

/** The last JSON object with the block's keys: in a fence, or running to the end of the message. */
export function lastJsonBlock(lines: string[], shape: BlockShape): Found | null {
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
