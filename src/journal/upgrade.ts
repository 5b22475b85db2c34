import type { Entry } from '../model/events.ts';
import { JOURNAL_VERSION } from '../model/events.ts';
import type { JobId } from '../model/job.ts';

/** Entries that belong to the run as a whole, even while a job is open. */
const OF_THE_RUN = /^(run\.|plan\.(scheduled|checkpoint)|queue\.|baseline\.|undo\.)/;

/**
 * Upgrades one journal's entries, given in order, as they are read. The file is never rewritten.
 * Format 1 had one open job at most, and its entries did not name it.
 */
export function upgrader(): (entry: Entry) => Entry {
  let open: JobId | undefined;
  return (entry) => {
    if (entry.v !== 1) return entry;
    if (entry.type === 'wave.opened' || entry.type === 'wave.resumed') open = entry.wave;
    const job = entry.type === 'wave.undone' ? entry.wave : OF_THE_RUN.test(entry.type) ? undefined : open;
    if (entry.type === 'wave.closed') open = undefined;
    return { ...entry, v: JOURNAL_VERSION, ...(job && { job }) };
  };
}
