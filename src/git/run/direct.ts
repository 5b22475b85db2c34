import { spawn } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import { decodeNames, encodeNames } from './names.ts';
import { type GitResult, outputOf } from './result.ts';
import type { GitOptions } from './run.ts';
import { FIXED_CONFIG, gitEnvironment } from './settings.ts';

// Starts git without simple-git, for the commands that it does not suit:
// - Snapshot plumbing. It often prints nothing, and simple-git waits 50 ms after such a command.
// - Commands that need input, an index file of their own, or their output as bytes or in a file.
// - Commands that change refs, the index or files. simple-git cannot keep a Ctrl-C from interrupting them.

const MAX_OUTPUT_BYTES = 2 ** 30;

export interface DirectOptions extends GitOptions {
  input?: string;
  /** An index file to use instead of the user's. */
  index?: string;
  env?: Record<string, string>;
  /** Streams stdout to this file instead of returning it. */
  outputFile?: string;
}

/** Returns the command's stdout. A failure is a UserError that quotes git. */
export function directBytes(cwd: string, args: string[], options: DirectOptions = {}): Promise<Buffer> {
  return outputOf(args, run(cwd, args, options), options.allow);
}

/** Returns stdout without its last line end. */
export async function directGit(cwd: string, args: string[], options?: DirectOptions): Promise<string> {
  return decodeNames(await directBytes(cwd, args, options)).replace(/\n$/, '');
}

/** For commands run with `-z`. */
export async function directList(cwd: string, args: string[], options?: DirectOptions): Promise<string[]> {
  return (await directGit(cwd, args, options)).split('\0').filter(Boolean);
}

function run(cwd: string, args: string[], { input, index, env, outputFile }: DirectOptions): Promise<GitResult> {
  return new Promise((resolve, reject) => {
    const file = outputFile ? openSync(outputFile, 'w') : undefined;
    try {
      const child = spawn('git', [...FIXED_CONFIG, ...args], {
        cwd,
        env: { ...gitEnvironment(), GIT_INDEX_FILE: index, ...env },
        stdio: [input ? 'pipe' : 'ignore', file ?? 'pipe', 'pipe'],
        // Outside the terminal's process group, a Ctrl-C does not reach it.
        detached: process.platform !== 'win32',
        windowsHide: true,
      });
      const [stdout, stderr]: [Buffer[], Buffer[]] = [[], []];
      let size = 0;
      const into = (chunks: Buffer[]) => (chunk: Buffer) => {
        size += chunk.length;
        if (size <= MAX_OUTPUT_BYTES) chunks.push(chunk);
        else {
          child.kill();
          reject(new Error('it printed more than 1 GiB'));
        }
      };
      child.on('error', reject).on('close', (exitCode, signal) => {
        resolve({ exitCode, signal, stdout: Buffer.concat(stdout), stderr: Buffer.concat(stderr) });
      });
      child.stdout?.on('data', into(stdout)).on('error', reject);
      child.stderr?.on('data', into(stderr)).on('error', reject);
      // Git may exit before it has read its input, and its exit code then says why.
      child.stdin?.on('error', () => {}).end(encodeNames(input ?? ''));
    } finally {
      if (file !== undefined) closeSync(file);
    }
  });
}
