import * as z from 'zod';
import { type Parsed, parseBlock } from './block.ts';
import { type BlockShape, freeText, itemList } from './fields.ts';

const SHAPE: BlockShape = {
  title: 'WAVE TEST RESULT',
  keys: ['STATUS', 'AFFECTED_SPRINTS', 'FAILURES', 'ISSUES', 'DESIGN_ISSUES', 'NOTES'],
};

export interface WaveTestAnswer {
  status: 'PASS' | 'WARN' | 'FAIL';
  /** As written, such as `4.2, 4.3`. */
  affected: string;
  failures: string[];
  issues: string[];
  notes: string;
}

// A line that names several statuses was copied from the prompt, and is not an answer.
const status = freeText
  .transform((text) =>
    (text.split('\n')[0] ?? '')
      .split(/\s[—–(-]/)[0]
      ?.replace(/^[\s*_`["']+|[\s*_`\]"'.]+$/g, '')
      .toUpperCase(),
  )
  .pipe(z.enum(['PASS', 'WARN', 'FAIL'], 'expected one of PASS, WARN or FAIL'));

const schema = z
  .object({
    STATUS: status,
    AFFECTED_SPRINTS: freeText,
    FAILURES: itemList,
    ISSUES: itemList,
    DESIGN_ISSUES: itemList,
    NOTES: freeText,
  })
  .transform(
    (block): WaveTestAnswer => ({
      // An answer that lists a failure is not a pass, whatever its status says.
      status: block.FAILURES.length > 0 ? 'FAIL' : block.STATUS,
      affected: block.AFFECTED_SPRINTS,
      failures: block.FAILURES,
      issues: [...block.ISSUES, ...block.DESIGN_ISSUES],
      notes: block.NOTES,
    }),
  );

export function parseWaveTestResult(text: string): Parsed<WaveTestAnswer> {
  return parseBlock(text, SHAPE, schema);
}
