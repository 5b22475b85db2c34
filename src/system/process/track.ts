import { randomBytes } from 'node:crypto';
import { type Family, findMembers, type Search } from './family.ts';
import { forget, remember } from './survivors.ts';
import { HAS_PROC, listPids, livingProcess } from './table.ts';
import { endFamily } from './terminate.ts';

const LOOK_EVERY_MS = HAS_PROC ? 1000 : 3000;
/** Pids do not come round again this quickly. */
const SHORT_CALL_MS = 500;

export interface Tracker {
  /** The variable to put in the child's environment. */
  marker: string;
  started(pid: number): void;
  /** Ends every process of the call that is still alive. */
  endAll(graceMs: number): Promise<void>;
  close(): void;
}

/** Follows the processes of one call. Begin before the spawn, so that no instant is uncovered. */
export function trackCall(): Tracker {
  // The name differs for each call, so a phase-run inside a call adds its marker to the outer one.
  const family: Family = { marker: `PHASERUN_CALL_${randomBytes(8).toString('hex').toUpperCase()}`, members: [] };
  remember(family);
  const began = performance.now();
  const strangers = new Set(listPids());
  const search: Search = {
    current: true,
    get skip() {
      return performance.now() - began < SHORT_CALL_MS ? strangers : undefined;
    },
  };
  let timer: NodeJS.Timeout | undefined;

  // A descendant that drops both its environment and its session is known only by having been seen.
  function look(): void {
    const before = JSON.stringify(family.members);
    if (JSON.stringify(findMembers(family, search)) !== before) remember(family);
  }

  return {
    marker: family.marker,
    started(pid) {
      const start = livingProcess(pid)?.start;
      family.group = pid;
      family.since = start;
      if (start !== undefined) family.members = [{ pid, start }];
      remember(family);
      timer = setInterval(look, LOOK_EVERY_MS).unref();
    },
    async endAll(graceMs) {
      await endFamily(family, search, graceMs);
    },
    close() {
      clearInterval(timer);
      forget(family);
    },
  };
}
