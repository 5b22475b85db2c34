import { errorMessage, UserError } from '../../system/errors.ts';

export interface GitResult {
  /** Null when a signal ended git. */
  exitCode: number | null;
  signal?: string | null;
  stdout: Buffer;
  stderr: Buffer;
}

/** The stdout of a command that exited with 0 or an `allowed` code. Any other end is a UserError that quotes git. */
export async function outputOf(args: string[], running: Promise<GitResult>, allowed: number[] = []): Promise<Buffer> {
  const { exitCode, signal, stdout, stderr } = await running.catch((error) => {
    throw gitFailure(args, errorMessage(error));
  });
  if (exitCode === 0 || allowed.includes(exitCode ?? -1)) return stdout;
  const end = exitCode === null ? `killed by ${signal ?? 'a signal'}` : `exit code ${exitCode}`;
  throw gitFailure(args, stderr.toString().trim() || end);
}

function gitFailure(args: string[], cause: string): UserError {
  const command = args.find((arg, at) => !arg.startsWith('-') && args[at - 1] !== '-c');
  const full = /No space left on device|Disk quota exceeded/.test(cause);
  return new UserError(full ? 'disk' : 'git', {
    message: `git ${command} failed: ${cause}`,
    hint: full
      ? 'Free some disk space, then run the same command again.'
      : 'Fix that, then run the same command again.',
  });
}
