import { bootId, hasEnded, livingProcess } from './table.ts';

/** Identifies a process in a stored file, even after another process has reused its pid. */
export interface Owner {
  pid: number;
  /** Null where the system does not say. */
  start: number | null;
  boot: string;
}

let self: Owner | undefined;

export function thisProcess(): Owner {
  self ??= { pid: process.pid, start: livingProcess(process.pid)?.start ?? null, boot: bootId() };
  return self;
}

/** A process that cannot be looked up counts as alive, so its lock is not taken and its calls are not ended. */
export function isAlive({ pid, start, boot }: Owner): boolean {
  const restarted = boot !== '' && bootId() !== '' && boot !== bootId();
  return Number.isInteger(pid) && pid > 0 && !restarted && !hasEnded(pid, start);
}
