import { type ChildProcess, spawn } from 'node:child_process';
import type { Socket } from 'node:net';

/** Gives the length of the whole answer once it is there, else null. It sees all that has come so far. */
export type Framing = (output: Buffer) => number | null;

/**
 * One process that answers request after request, as `git cat-file --batch` does. Starting git costs more than most
 * answers. It ends by itself when this process does, however that happens, since its input then closes.
 */
export class Batch {
  private readonly child: ChildProcess;
  private readonly exited: Promise<unknown>;
  private turn: Promise<unknown> = Promise.resolve();
  private take: ((chunk: Buffer | null) => void) | null = null;
  isOpen = true;

  constructor([program, ...args]: [string, ...string[]], cwd: string, env: Record<string, string | undefined>) {
    const detached = process.platform !== 'win32';
    this.child = spawn(program, args, { cwd, env, stdio: ['pipe', 'pipe', 'ignore'], detached, windowsHide: true });
    this.exited = new Promise((resolve) => this.child.on('exit', resolve).on('error', resolve));
    const ended = (): void => {
      this.isOpen = false;
      this.take?.(null);
    };
    this.child.on('error', ended).unref();
    this.child.stdout
      ?.on('data', (chunk: Buffer) => this.take?.(chunk))
      .on('close', ended)
      .on('error', ended);
    (this.child.stdin as Socket | null)?.on('error', () => {}).unref();
    this.output?.unref();
  }

  /** Null if it ended instead of answering. */
  ask(request: Buffer, framing: Framing): Promise<Buffer | null> {
    const answer = this.turn.then(() => (this.isOpen ? this.exchange(request, framing) : null));
    this.turn = answer;
    return answer;
  }

  close(): void {
    this.isOpen = false;
    this.child.stdin?.end();
  }

  /** Closes it, and waits until it has gone. */
  async end(): Promise<void> {
    this.close();
    this.child.ref();
    await this.exited;
  }

  private get output(): Socket | null {
    return this.child.stdout as Socket | null;
  }

  private exchange(request: Buffer, framing: Framing): Promise<Buffer | null> {
    return new Promise((resolve) => {
      let [buffer, size] = [Buffer.allocUnsafe(4096), 0];
      this.take = (chunk) => {
        if (chunk && size + chunk.length > buffer.length) buffer = Buffer.concat([buffer], 2 * (size + chunk.length));
        size += chunk?.copy(buffer, size) ?? 0;
        const length = chunk && framing(buffer.subarray(0, size));
        if (chunk && length === null) return;
        this.take = null;
        this.output?.unref();
        resolve(length === null ? null : buffer.subarray(0, length));
      };
      // Only an open request keeps this process alive.
      this.output?.ref();
      this.child.stdin?.write(request);
    });
  }
}

export function endsWith(last: string): Framing {
  return (output) =>
    output.toString('latin1', Math.max(0, output.length - last.length)) === last ? output.length : null;
}
