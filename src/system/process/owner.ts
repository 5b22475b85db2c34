import { errorCode } from '../errors.ts';
import { bootId, livingProcess } from './table.ts';

/** A process, in a form that can be stored and still tells it from a later one with its pid. */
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

export function isAlive(owner: Owner): boolean {
  if (!Number.isInteger(owner.pid) || owner.pid <= 0 || owner.boot !== bootId()) return false;
  if (owner.start !== null) return livingProcess(owner.pid)?.start === owner.start;
  try {
    return process.kill(owner.pid, 0);
  } catch (error) {
    return errorCode(error) === 'EPERM';
  }
}
