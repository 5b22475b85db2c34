import { rmSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { readStored, type Store } from '../../../journal/store/store.ts';
import { namesIn } from '../../../project/folders.ts';
import { writeAtomic } from '../../../system/files.ts';
import { digest } from '../../../system/hash.ts';

const ledgerSchema = z.object({
  version: z.literal(1),
  /** The paths in a checkout that tool calls may have written, and that have yet to be looked at. Times are epoch milliseconds. */
  suspects: z.array(z.object({ root: z.string(), path: z.string(), recursive: z.boolean(), since: z.number() })),
  /** The files that did change. `head` is the commit that their checkout was at. */
  leaks: z.array(z.object({ root: z.string(), path: z.string(), head: z.string().nullable() })),
  /** Each checkout's commit when the last call that named it began. */
  heads: z.record(z.string(), z.string().nullable()),
});

/** What one isolated job's agents wrote outside its workspace. It is on disk, so that a leak survives a retry or a kill. */
export type IsolatedLedger = z.infer<typeof ledgerSchema>;

const FOLDER = 'leaks';

export function ledgerFile(store: Store, job: string): string {
  return join(store.dir, FOLDER, `${digest(job)}.json`);
}

export function readIsolatedLedger(file: string): IsolatedLedger {
  const hint =
    'Update phase-run. Or look for stray changes with `git status`, delete this file, and run the same command again.';
  const fits = (value: IsolatedLedger): boolean => ledgerSchema.safeParse(value).success;
  return readStored(file, fits, "The leak check's record", hint) ?? { version: 1, suspects: [], leaks: [], heads: {} };
}

export function writeIsolatedLedger(store: Store, job: string, ledger: IsolatedLedger): void {
  store.folder(FOLDER);
  writeAtomic(ledgerFile(store, job), JSON.stringify(ledger));
}

export function removeLedgersExcept(store: Store, jobs: string[]): void {
  const kept = jobs.map((job) => ledgerFile(store, job));
  const files = namesIn(join(store.dir, FOLDER)).map((name) => join(store.dir, FOLDER, name));
  for (const file of files) if (!kept.includes(file)) rmSync(file, { force: true });
}
