import { closeSync, fchmodSync, fstatSync, mkdirSync, openSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { onDisk } from '../files.ts';

const WRITING = {
  verb: "write a command's output",
  hint: 'Free some disk space or make the folder writable, then run the same command again.',
};

export interface OutputFile {
  write(data: Buffer): void;
  close(): void;
}

/** Creates or empties a file that only the user can read. Writes block, so a slow disk slows the child and fills no memory. */
export function openOutputFile(path: string): OutputFile {
  const fd = onDisk(path, WRITING, () => {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    const opened = openSync(path, 'w', 0o600);
    const stats = fstatSync(opened);
    if (stats.isFile() && (stats.mode & 0o077) !== 0) tighten(opened);
    return opened;
  });
  return {
    write: (data) => onDisk(path, WRITING, () => writeFileSync(fd, data)),
    close: () => onDisk(path, WRITING, () => closeSync(fd)),
  };
}

function tighten(fd: number): void {
  try {
    fchmodSync(fd, 0o600);
  } catch {
    // Some file systems have no modes.
  }
}
