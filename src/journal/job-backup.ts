import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Entry } from '../model/events.ts';
import { writeAtomic } from '../system/files.ts';
import { type Journal, readJournal } from './journal.ts';
import { Store } from './store/store.ts';

/**
 * A second copy of what the open wave is judged against: its base, and the plan and settings as it found them.
 * It lies beside the store in this working tree's own git directory, and exists only while a wave is open.
 * Without it, if the store were deleted, the next run would mistake the agent's unchecked changes for the user's own.
 */
export class JobBackup {
  private readonly store: Store;
  private readonly backup: Store;
  private readonly file: string;
  /** The start of the latest run or, while a wave is open, all that is backed up. */
  private entries: Entry[] = [];

  constructor(gitDir: string, store: Store) {
    this.store = store;
    this.backup = new Store(join(gitDir, 'PHASE_RUN_WAVE'));
    this.file = join(this.backup.dir, 'entries.jsonl');
  }

  exists(): boolean {
    return existsSync(this.file);
  }

  /** Restores what the store has lost of the open wave. Returns whether the journal had lost the wave itself. */
  recover(journal: Journal): boolean {
    const saved = readJournal(this.file);
    const wave = openedIn(saved)[0];
    const isLost = wave !== undefined && !openedIn(journal.entries).includes(wave);
    for (const entry of isLost ? saved : []) {
      journal.append(entry);
      journal.entries.push(entry);
    }
    copyMissing(saved, this.backup, this.store);
    for (const entry of journal.entries) this.keep(entry);
    this.write();
    return isLost;
  }

  /** Updates the backup for an entry that has just been journalled. */
  append(entry: Entry): void {
    if (this.keep(entry)) this.write();
  }

  /** Returns whether the entry matters to the backup. Calls and verdicts do not: they can be made again. */
  private keep(entry: Entry): boolean {
    const [open] = openedIn(this.entries);
    const isOpen = open !== undefined;
    // An isolated job's changes are never in the checkout, so nothing can take them for the user's.
    const isOurs = entry.type === 'wave.opened' ? !entry.placement : !entry.job || entry.job === open;
    if (!isOurs) return false;
    const start = this.entries.filter(({ type }) => type === 'run.started').slice(-1);
    if (entry.type === 'wave.opened') this.entries = [...start, entry];
    else if (entry.type === 'wave.closed') this.entries = start;
    else if (entry.type === 'run.started') this.entries = isOpen ? [...this.entries, entry] : [entry];
    else if (isOpen && /^(wave|park)\./.test(entry.type)) this.entries.push(entry);
    else return false;
    return true;
  }

  private write(): void {
    if (openedIn(this.entries).length === 0) {
      rmSync(this.file, { force: true });
      rmSync(this.backup.dir, { recursive: true, force: true });
      return;
    }
    this.backup.folder();
    copyMissing(this.entries, this.store, this.backup);
    writeAtomic(this.file, this.entries.map((entry) => `${JSON.stringify(entry)}\n`).join(''));
  }
}

function openedIn(entries: Entry[]): string[] {
  return entries.flatMap((entry) => (entry.type === 'wave.opened' ? entry.wave : []));
}

/** Copies the guarded files that the entries name. */
function copyMissing(entries: Entry[], from: Store, to: Store): void {
  const names = entries.flatMap((entry) => ('guarded' in entry ? Object.values(entry.guarded) : []));
  for (const name of names) if (name && from.has(name) && !to.has(name)) to.save(from.load(name));
}
