import type { Readable } from 'node:stream';
import { maskStream } from '../mask.ts';
import { Lines, Tail } from './buffers.ts';
import type { OutputFile } from './output-file.ts';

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
