import type { Readable } from 'node:stream';
import { execa } from 'execa';
import { errorMessage } from '../errors.ts';
import type { ProcessSpec } from './spec.ts';

export interface Exit {
  exitCode: number | null;
  signal: string | null;
}

export interface Child {
  pid: number;
  stdout: Readable;
  stderr: Readable;
  /** Settles when the process itself is gone. execa's own promise also waits for whoever holds its pipes. */
  exited: Promise<Exit>;
  /** Does nothing once the process has exited. */
  kill(): void;
}

/** Starts the command in a session of its own, or says why it did not start. */
export function spawnChild(spec: ProcessSpec, marker: string): Child | { reason: Promise<string> } {
  const shell = typeof spec.command === 'string';
  const [program = '', ...args] = typeof spec.command === 'string' ? [spec.command] : spec.command;
  try {
    const subprocess = execa(program, args, {
      shell,
      cwd: spec.cwd,
      env: { ...spec.env, PWD: spec.cwd, [marker]: '1' },
      stdin: spec.input ? 'pipe' : 'ignore',
      detached: process.platform !== 'win32',
      buffer: false,
      reject: false,
    });
    const { pid, stdin, stdout, stderr } = subprocess;
    if (pid === undefined) {
      return { reason: subprocess.then((failure) => failure.originalMessage || 'It did not start.', errorMessage) };
    }
    // A child need not read its input.
    stdin?.on('error', () => {}).end(spec.input);
    const exited = new Promise<Exit>((resolve) => {
      subprocess.once('exit', (exitCode, signal) => resolve({ exitCode, signal }));
    });
    return { pid, stdout, stderr, exited, kill: () => subprocess.kill('SIGKILL') };
  } catch (error) {
    return { reason: Promise.resolve(errorMessage(error)) };
  }
}
