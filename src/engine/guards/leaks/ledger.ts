import * as z from 'zod';
import { readStored } from '../../../journal/store/store.ts';
import { writeAtomic } from '../../../system/files.ts';
import type { MainCheckoutState } from './main-checkout.ts';

/** A period in which implementers ran. */
export interface WatchWindow {
  units: string[];
  before: MainCheckoutState;
  /** The paths in the main checkout that their tool calls named. */
  named: string[];
  /** One of them does not stream its tool calls, so `named` may be incomplete. */
  blind: boolean;
}

/** A job's observations of the main checkout. They are stored on disk, so that a leak survives a retry or a kill. */
export interface Ledger {
  /** The id of the job. */
  wave: string;
  open?: WatchWindow;
  /** `committed` holds the leaks that an agent committed there. */
  closed: (WatchWindow & { leaks: string[]; notes: string[]; committed?: string[] })[];
}

/** Reads this job's ledger, ignoring an earlier job's. An unreadable one is an error, since it may record a leak. */
export function readLedger(file: string, job: string): Ledger {
  const hint =
    'Update phase-run. Or look for stray changes with `git status` in the main checkout, delete this file, and run the same command again.';
  const stored = readStored(file, isLedger, "The leak check's record", hint);
  return stored?.wave === job ? stored : { wave: job, closed: [] };
}

export function writeLedger(file: string, ledger: Ledger): void {
  writeAtomic(file, JSON.stringify({ version: 1, ...ledger }));
}

function isLedger(value: Ledger): boolean {
  const names = z.array(z.string());
  const before = z.object({
    tree: z.string(),
    head: z.string().nullable(),
    busy: z.boolean(),
    journalSize: z.number(),
  });
  const window = z.object({ units: names, before, named: names, blind: z.boolean() });
  const closed = z.array(window.extend({ leaks: names, notes: names, committed: names.optional() }));
  // The first ledgers had no version.
  const ledger = z.object({ version: z.literal(1).optional(), wave: z.string(), open: window.optional(), closed });
  return ledger.safeParse(value).success;
}
