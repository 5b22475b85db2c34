import { randomBytes } from 'node:crypto';
import { type Journal, redact } from '../journal/journal.ts';
import { type Emit, type Entry, JOURNAL_VERSION, type Listener, needsJob } from '../model/events.ts';
import type { Clock } from '../system/clock.ts';
import { applyEntry, type State } from './state.ts';

/** Sorts by time, and is safe in a ref name and a file name. */
export function newRunId(clock: Clock): string {
  const time = new Date(clock.now()).toISOString().replace(/\.\d+Z$/, 'Z');
  return `${time.replaceAll(':', '-')}-${randomBytes(2).toString('hex')}`;
}

/** Writes each event to the journal, applies it to the state, and then passes it to the listeners. */
export function recorder(parts: {
  run: string;
  clock: Clock;
  journal: Pick<Journal, 'append'>;
  state: State;
  listeners: Listener[];
}): Emit {
  return (event) => {
    if (!event.job && needsJob(event.type)) throw new Error(`The event ${event.type} names no job.`);
    const { ts = new Date(parts.clock.now()).toISOString(), ...rest } = redact(event);
    const entry: Entry = { v: JOURNAL_VERSION, ts, run: parts.run, ...rest };
    try {
      if (entry.type !== 'call.activity') parts.journal.append(entry);
    } catch (error) {
      // The user must still be told how the run ended, above all when the disk is full.
      if (entry.type !== 'run.ended') throw error;
    }
    applyEntry(parts.state, entry);
    for (const listener of parts.listeners) listener(entry);
  };
}
