import * as z from 'zod';
import { type Parsed, parseBlock } from './block.ts';
import { asText, type BlockShape, freeText } from './fields.ts';

export interface FixAnswer {
  status: 'fixed' | 'aborted';
  notes: string;
}

const SHAPE: BlockShape = { title: 'FIX RESULT', keys: ['STATUS', 'NOTES'] };
const OTHER_TITLE = /^([^\p{L}\p{N}\n]{0,20})RESOLVE(?:[ _-]?CONFLICTS?)?[ _-]?RESULT/gimu;
const STATUS = /^[^a-z<]*(fixed|resolved|abort(?:ed)?)[*_`"'\]]*[ \t]*(?:$|\n|[.,;:(–—]|-\s)/i;

const schema = z
  .object({
    STATUS: z.unknown().transform((value, context) => {
      const word = STATUS.exec(asText(value))?.[1];
      if (word) return /^abort/i.test(word) ? 'aborted' : 'fixed';
      context.addIssue({ code: 'custom', message: 'expected fixed or aborted' });
      return z.NEVER;
    }),
    NOTES: freeText,
  })
  .transform((block): FixAnswer => ({ status: block.STATUS, notes: block.NOTES }));

/** The answer of the fixer, and of the conflict resolver. */
export function parseFixResult(text: string): Parsed<FixAnswer> {
  return parseBlock(text.replace(OTHER_TITLE, `$1${SHAPE.title}`), SHAPE, schema);
}
