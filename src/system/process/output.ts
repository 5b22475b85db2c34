import { closeSync, fchmodSync, fstatSync, mkdirSync, openSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Readable } from 'node:stream';
import { onDisk } from '../files.ts';
import { maskStream } from '../mask.ts';
import { Lines, Tail } from './buffers.ts';

export interface OutputOptions {
  keepBytes: number;
  file?: OutputFile;
  /** The values to mask in the file. */
  secrets: string[];
  onLine?(line: string): void;
  onData(): void;
  /** The file or `onLine` failed. */
  onError(error: unknown): void;
}

export interface Output {
  /** Settles when every writer has closed the pipe. */
  closed: Promise<void>;
  /** Stops reading, flushes what is buffered, and returns the tail. */
  finish(): string;
}

const WRITING = {
  verb: "write a command's output",
  hint: 'Free some disk space or make the folder writable, then run the same command again.',
};

export interface OutputFile {
  write(data: Buffer): void;
  close(): void;
}

/** Reads one of a child's pipes into its file, its line handler and a bounded tail. */
export function readOutput(pipe: Readable, options: OutputOptions): Output {
  const { file, onLine } = options;
  const tail = new Tail(options.keepBytes);
  const lines = onLine && new Lines(onLine);
  const masker = maskStream(options.secrets);
  let failed = false;

  function guarded(action: () => void): void {
    try {
      if (!failed) action();
    } catch (error) {
      failed = true;
      options.onError(error);
    }
  }

  pipe.on('data', (chunk: Buffer) => {
    tail.add(chunk);
    guarded(() => {
      file?.write(masker.push(chunk));
      lines?.add(chunk);
    });
    options.onData();
  });

  return {
    closed: new Promise((resolve) => pipe.once('end', resolve).once('close', resolve)),
    finish() {
      pipe.removeAllListeners('data').destroy();
      guarded(() => {
        file?.write(masker.flush());
        lines?.flush();
      });
      return tail.text();
    },
  };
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
