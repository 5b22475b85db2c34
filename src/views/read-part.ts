import { closeSync, openSync, readSync } from 'node:fs';

/** Up to `length` bytes of a file. None when it cannot be read. */
export function readPart(path: string, from: number, length: number): Buffer {
  let fd: number | undefined;
  try {
    fd = openSync(path, 'r');
    const buffer = Buffer.allocUnsafe(length);
    return buffer.subarray(0, readSync(fd, buffer, 0, length, from));
  } catch {
    return Buffer.alloc(0);
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}
