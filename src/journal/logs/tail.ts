import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { errorCode } from '../../system/errors.ts';
import { isRecord, parseJson } from '../../system/json.ts';

export interface Appended<T> {
  values: T[];
  /** Lines that held no JSON object. */
  damaged: number;
  /** The file was replaced or cut short, so these values are from its start. */
  restarted: boolean;
}

/** Follows a file of JSON lines that another process appends to. Each call gives the whole lines that are new. */
export function tail<T extends object>(path: string): () => Appended<T> {
  let [offset, inode] = [0, 0];
  return () => {
    const appended: Appended<T> = { values: [], damaged: 0, restarted: false };
    const fd = open(path);
    try {
      const { size, ino } = fd === null ? { size: 0, ino: 0 } : fstatSync(fd);
      appended.restarted = offset > 0 && (size < offset || ino !== inode);
      if (appended.restarted) offset = 0;
      inode = ino;
      if (fd === null || size === offset) return appended;
      const buffer = Buffer.allocUnsafe(size - offset);
      const bytes = buffer.subarray(0, readSync(fd, buffer, 0, buffer.length, offset));
      let at = 0;
      for (let end = bytes.indexOf(10); end >= 0; at = end + 1, end = bytes.indexOf(10, at)) {
        const line = bytes.toString('utf8', at, end).trim();
        const value = line ? parseJson(line) : undefined;
        if (isRecord(value)) appended.values.push(value as T);
        else if (line) appended.damaged++;
      }
      offset += at;
      return appended;
    } finally {
      if (fd !== null) closeSync(fd);
    }
  };
}

function open(path: string): number | null {
  try {
    return openSync(path, 'r');
  } catch (error) {
    if (['ENOENT', 'ENOTDIR'].includes(errorCode(error) ?? '')) return null;
    throw error;
  }
}
