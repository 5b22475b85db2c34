import { setTimeout as sleep } from 'node:timers/promises';
import { type Family, findMembers, type Search } from './family.ts';
import type { ProcessId } from './table.ts';

/** A process that is stuck in the kernel, or belongs to root, cannot be waited for. */
const KILL_WAIT_MS = 1000;

/** Sends SIGTERM to the whole family, and SIGKILL after the grace period. Gives the pids that it ended. */
export async function endFamily(family: Family, search: Search, graceMs: number): Promise<number[]> {
  const killAt = performance.now() + graceMs;
  const signalled = new Set<number>();
  for (let pause = 2, killedAt = Infinity; ; pause = Math.min(pause * 2, 100)) {
    const members = findMembers(family, search);
    const now = performance.now();
    if (members.length === 0 || now > killedAt + KILL_WAIT_MS) return [...signalled];
    const late = now >= killAt;
    if (late) killedAt = Math.min(killedAt, now);
    // While a process is cleaning up, what it starts for that is left alone.
    if (late || !members.some(({ pid }) => signalled.has(pid))) {
      send(members, late ? 'SIGKILL' : 'SIGTERM');
      for (const { pid } of members) signalled.add(pid);
    }
    await sleep(pause);
  }
}

/** Kills a running call's family without waiting. */
export function killFamily(family: Family): void {
  // A second look finds what was forked during the first.
  for (let round = 0; round < 3; round++) {
    const members = findMembers(family, { current: true });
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
