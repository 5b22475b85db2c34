import type { Writable } from 'node:stream';

/** Variables that are added to this process's environment for a command. */
export type Env = Record<string, string>;

export interface ProcessSpec {
  /** A program with its arguments, or one shell line. */
  command: string[] | string;
  cwd: string;
  /** Added to this process's environment. `PWD` is always set to `cwd`. */
  env?: Record<string, string | undefined>;
  /** Written to stdin. With or without it, stdin is then closed. */
  input?: string;
  /** Takes the place of `input`, for a process that is talked to. Stdin stays open until the caller ends it. */
  onStart?(stdin: Writable, control: ProcessControl): void;
  /** Asks the process to stop, before it is ended by a signal. It is given a second. */
  beforeStop?(): Promise<void>;
  /** Output streams to these files. They may be the same file. */
  stdoutFile?: string;
  stderrFile?: string;
  /** Called for each line of stdout, the last unfinished one included. A line over 8 MB is dropped. */
  onLine?(line: string, control: ProcessControl): void;
  onStderrLine?(line: string, control: ProcessControl): void;
  timeoutMs?: number;
  /** The longest silence allowed. */
  idleMs?: number;
  signal?: AbortSignal;
  /** If it exits normally, the processes that it started are left running. */
  outlived?: boolean;
}

export interface ProcessControl {
  /** Reports that the process has given its final output. If it does not exit within a grace period, it is ended. */
  finished(): void;
  /** Ends the process now. */
  stop(): void;
}

/** The first cause wins. */
export type ProcessEnd = 'exit' | 'timeout' | 'idle' | 'lingered' | 'stopped' | 'aborted' | 'not-started';

export interface ProcessResult {
  end: ProcessEnd;
  exitCode: number | null;
  signal: string | null;
  ms: number;
  /** The last megabyte. */
  stdout: string;
  /** The last 64 KB, or why the process did not start. */
  stderr: string;
}
