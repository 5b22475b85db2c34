import { spawn } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import { errorMessage } from '../../system/errors.ts';

const MAX_OUTPUT_BYTES = 2 ** 30;

export interface GitCall {
  cwd: string;
  env: Record<string, string | undefined>;
  input?: Buffer;
  outputFile?: string;
}

export interface GitEnd {
  /** Null when git did not get to exit by itself. */
  exitCode: number | null;
  stdout: Buffer;
  /** Git's own words, or else how it ended. */
  said: string;
}

/** Runs git to its end, and never throws. execa would cost more for each call than most of these commands do. */
export function spawnGit(args: string[], call: GitCall): Promise<GitEnd> {
  return collect(args, call).catch((error) => ({ exitCode: null, stdout: Buffer.alloc(0), said: errorMessage(error) }));
}

function collect(args: string[], { cwd, env, input, outputFile }: GitCall): Promise<GitEnd> {
  return new Promise((resolve, reject) => {
    const file = outputFile ? openSync(outputFile, 'w') : undefined;
    try {
      const child = spawn('git', args, {
        cwd,
        env,
        stdio: [input ? 'pipe' : 'ignore', file ?? 'pipe', 'pipe'],
        // Outside the terminal's process group, a Ctrl-C cannot cut a ref update in half.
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
        const said = Buffer.concat(stderr).toString().trim();
        const end = signal ? `killed by ${signal}` : `exit code ${exitCode}`;
        resolve({ exitCode, stdout: Buffer.concat(stdout), said: said || end });
      });
      child.stdout?.on('data', into(stdout)).on('error', reject);
      child.stderr?.on('data', into(stderr)).on('error', reject);
      // Git may exit before it has read its input, and its exit code then says why.
      child.stdin?.on('error', () => {}).end(input);
    } finally {
      if (file !== undefined) closeSync(file);
    }
  });
}
