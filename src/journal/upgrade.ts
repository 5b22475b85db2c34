import type { Entry, EventOf, Invocation } from '../model/events.ts';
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
    return {
      ...entry,
      ...(entry.type === 'run.started' && argumentsOf(entry)),
      v: JOURNAL_VERSION,
      ...(job && { job }),
    };
  };
}

/** Format 1 stored shell lines alone, and no folder but the project root. */
function argumentsOf({ command, flags, root }: EventOf<'run.started'>): Invocation & { flagArgs?: string[] } {
  return { argv: split(command), cwd: root, ...(flags && { flagArgs: split(flags) }) };
}

/** The reverse of `shellJoin`, which wrote the line. A damaged entry may hold anything in its place. */
function split(line: unknown): string[] {
  const words = typeof line === 'string' ? line.match(/(?:'[^']*'|\\.|[^\s'\\])+/g) : null;
  return (words ?? []).map((word) => word.replace(/'([^']*)'|\\(.)/g, '$1$2'));
}
