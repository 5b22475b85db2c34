import { setTimeout as sleep } from 'node:timers/promises';
import { findMembers, type ProcessTree, type Search } from './process-tree.ts';
import type { ProcessId } from './table.ts';

/** A process that is stuck in the kernel, or belongs to root, cannot be waited for. */
const KILL_WAIT_MS = 1000;

/** Sends SIGTERM to the whole process tree, and SIGKILL after the grace period. Gives the pids that it ended. */
export async function endProcessTree(tree: ProcessTree, search: Search, graceMs: number): Promise<number[]> {
  const killAt = performance.now() + graceMs;
  const signalled = new Set<number>();
  for (let pause = 2, killedAt = Infinity; ; pause = Math.min(pause * 2, 100)) {
    const members = findMembers(tree, search);
    const now = performance.now();
    if (members.length === 0 || now > killedAt + KILL_WAIT_MS) return [...signalled];
    const late = now >= killAt;
    if (late) killedAt = Math.min(killedAt, now);
    // Children that a process starts while it handles SIGTERM are not signalled, so that it can clean up.
    if (late || !members.some(({ pid }) => signalled.has(pid))) {
      send(members, late ? 'SIGKILL' : 'SIGTERM');
      for (const { pid } of members) signalled.add(pid);
    }
    await sleep(pause);
  }
}

/** Kills a running call's process tree without waiting. */
export function killProcessTree(tree: ProcessTree): void {
  // A second scan finds what was forked during the first.
  for (let round = 0; round < 3; round++) {
    const members = findMembers(tree, { current: true });
    if (members.length === 0) return;
    send(members, 'SIGKILL');
  }
}

function send(members: ProcessId[], signal: NodeJS.Signals): void {
  for (const { pid } of members) {
    try {
      process.kill(pid, signal);
    } catch {
      // It ended by itself, or it runs as another user.
    }
  }
}
