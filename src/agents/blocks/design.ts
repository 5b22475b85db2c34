import * as z from 'zod';
import type { DesignSync } from '../../model/design.ts';
import { unique } from '../../system/text.ts';
import { type Parsed, parseBlock } from './block.ts';
import { asText, type BlockShape, freeText, itemList } from './fields.ts';

const SHAPE: BlockShape = {
  title: 'DESIGN SYNC RESULT',
  keys: ['STATUS', 'SCREENS_CHANGED', 'SCREENS_ADDED', 'SCREENS_REMOVED', 'TOKENS_CHANGED', 'NOTES'],
};

const status = z
  .unknown()
  .transform((value) =>
    asText(value)
      .toLowerCase()
      .replace(/^[\s*_`"']+|[\s*_`"'.]+$/g, '')
      .replace(/[_ ]/, '-'),
  )
  .pipe(z.enum(['unchanged', 'skipped', 'needs-user', 'synced']));

/** Names, without the remark that may follow each. */
const names = itemList.transform((items) =>
  unique(
    items
      .flatMap((item) => item.replace(/\([^()]*\)|(?:\s[-–—]|:)\s.*$/g, '').split(/[,;]/))
      .map((name) => name.replace(/^[\s*`"'[]+|[\s*`"'\].]+$/g, ''))
      .filter(Boolean),
  ),
);

const schema = z
  .object({
    STATUS: status,
    SCREENS_CHANGED: names,
    SCREENS_ADDED: names,
    SCREENS_REMOVED: names,
    TOKENS_CHANGED: names,
    NOTES: freeText,
  })
  .refine((block) => block.STATUS !== 'needs-user' || block.NOTES !== '', {
    path: ['NOTES'],
    message: 'needs-user must come with its question',
  })
  .transform(
    (block): DesignSync => ({
      status: block.STATUS,
      changed: block.SCREENS_CHANGED,
      added: block.SCREENS_ADDED,
      removed: block.SCREENS_REMOVED,
      tokens: block.TOKENS_CHANGED.filter((name) => !/^(?:no|false)$/i.test(name)),
      notes: block.NOTES,
    }),
  );

export function parseDesignResult(text: string): Parsed<DesignSync> {
  return parseBlock(text, SHAPE, schema);
}
