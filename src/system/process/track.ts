import { randomBytes } from 'node:crypto';
import { findMembers, type ProcessTree, type Search } from './process-tree.ts';
import { register, unregister } from './survivors.ts';
import { HAS_PROC, listPids, livingProcess } from './table.ts';
import { endProcessTree } from './terminate.ts';

const SCAN_EVERY_MS = HAS_PROC ? 1000 : 3000;
/** The system does not reuse a pid within this time. */
const SHORT_CALL_MS = 500;

export interface Tracker {
  /** The variable to put in the child's environment. */
  marker: string;
  started(pid: number): void;
  /** Ends every process of the call that is still alive. */
  endAll(graceMs: number): Promise<void>;
  close(): void;
}

/** Follows the processes of one call. Call it before the spawn, so that a crash in between leaves no process untracked. */
export function trackCall(): Tracker {
  // The name differs for each call, so a phase-run inside a call adds its marker to the outer one.
  const tree: ProcessTree = { marker: `PHASERUN_CALL_${randomBytes(8).toString('hex').toUpperCase()}`, members: [] };
  register(tree);
  const began = performance.now();
  const earlierPids = new Set(listPids());
  const search: Search = {
    current: true,
    get skip() {
      return performance.now() - began < SHORT_CALL_MS ? earlierPids : undefined;
    },
  };
  let timer: NodeJS.Timeout | undefined;

  // A descendant that clears its environment and leaves the session can be found later only if a scan recorded it.
  function scan(): void {
    const before = JSON.stringify(tree.members);
    if (JSON.stringify(findMembers(tree, search)) !== before) register(tree);
  }

  return {
    marker: tree.marker,
    started(pid) {
      const start = livingProcess(pid)?.start;
      tree.group = pid;
      tree.since = start;
      if (start !== undefined) tree.members = [{ pid, start }];
      register(tree);
      timer = setInterval(scan, SCAN_EVERY_MS).unref();
    },
    async endAll(graceMs) {
      await endProcessTree(tree, search, graceMs);
    },
    close() {
      clearInterval(timer);
      unregister(tree);
    },
  };
}
