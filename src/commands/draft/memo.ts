import { rmSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import type { Store } from '../../journal/store/store.ts';
import { readText } from '../../system/encoding.ts';
import { writeAtomic } from '../../system/files.ts';
import { parseJson } from '../../system/json.ts';

const FILE = 'draft.json';

const memo = z.object({
  /** The first release wrote none. */
  version: z.literal(1).optional(),
  /** The digest of what was asked for. */
  key: z.string(),
  phase: z.int(),
  /** The snapshot from before the planner began, until its other changes have been reported. */
  unreported: z.string().optional(),
});

/** The draft that is not finished, so that the same request goes on with it. */
export type Memo = z.infer<typeof memo>;

export function readMemo(store: Store): Memo | undefined {
  return memo.safeParse(parseJson(readText(join(store.dir, FILE)))).data;
}

export function keepMemo(store: Store, kept: Memo | null): void {
  if (kept) writeAtomic(join(store.dir, FILE), JSON.stringify({ ...kept, version: 1 }));
  else rmSync(join(store.dir, FILE), { force: true });
}
