import { setTimeout as sleep } from 'node:timers/promises';
import { readLock } from '../../journal/locks/lock.ts';
import { tail } from '../../journal/logs/tail.ts';
import { upgrader } from '../../journal/upgrade.ts';
import type { Entry } from '../../model/events.ts';
import type { RecordedRun } from './runs.ts';

const POLL_MS = 150;

/** Gives what a live run adds, as it comes (often nothing), until it ends or its process is gone. `run` is kept current. */
export async function* followRun(run: RecordedRun): AsyncIterable<Entry[]> {
  const { store } = run.tree;
  const read = tail<Entry>(store.journal);
  const upgrade = upgrader();
  let seen = 0;
  while (run.state === 'live') {
    // The lock is read first: once it is free, the journal has all that the run will ever write.
    const isAlive = readLock(store.dir)?.pid === run.started.pid;
    const { values, restarted } = read();
    if (restarted) seen = 0;
    const own = values.map(upgrade).filter((entry) => entry.run === run.started.run);
    const fresh = own.slice(Math.max(run.entries.length - seen, 0));
    seen += own.length;
    for (const entry of fresh) run.entries.push(entry);
    if (fresh.some(({ type }) => type === 'run.ended')) run.state = 'ended';
    else if (!isAlive) run.state = 'killed';
    yield fresh;
    if (run.state === 'live') await sleep(POLL_MS);
  }
}
