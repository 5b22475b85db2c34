import debug from 'debug';
import { simpleGit } from 'simple-git';
import { decodeNames } from './names.ts';
import { type GitResult, outputOf } from './result.ts';
import { FIXED_CONFIG, gitEnvironment } from './settings.ts';

// The ordinary way to call git, through simple-git. `direct.ts` and `supervised.ts` say when to use them instead.

// If the user has DEBUG=* set for their own project, simple-git would print the whole environment, secrets included.
debug.log = () => {};

export interface GitOptions {
  /** Exit codes besides 0 that are an answer rather than a failure. */
  allow?: number[];
}

/** Runs a command that is safe to repeat, and returns its stdout. A failure is a UserError that quotes git. */
export async function git(cwd: string, args: string[], { allow }: GitOptions = {}): Promise<string> {
  // simple-git leaves git in the terminal's process group, so a Ctrl-C ends it while the run still needs its answer.
  const running = run(cwd, args).then((result) => (result.exitCode === null ? run(cwd, args) : result));
  return decodeNames(await outputOf(args, running, allow));
}

export async function gitLine(cwd: string, args: string[], options?: GitOptions): Promise<string> {
  return (await git(cwd, args, options)).replace(/\n$/, '');
}

/** For commands run with `-z`. */
export async function gitList(cwd: string, args: string[], options?: GitOptions): Promise<string[]> {
  return (await git(cwd, args, options)).split('\0').filter(Boolean);
}

function run(cwd: string, args: string[]): Promise<GitResult> {
  const env = gitEnvironment();
  return new Promise((resolve, reject) => {
    simpleGit({
      baseDir: cwd,
      // The user's identity, config and SSH settings must hold. By default simple-git refuses them in the environment.
      allowEnvironment: Object.keys(env),
      allowConfig: ['*'],
      unsafe: { allowUnsafeConfigEnvCount: true, allowAbbreviatedOptions: true },
      // By default it stops reading 50 ms after git exits, which could cut a long output short.
      completion: { onClose: true, onExit: false },
      // Only this handler gets the exit code, and the bytes of file names that are not UTF-8.
      errors(error, { exitCode, stdOut, stdErr }) {
        // A negative code means that git did not start. Stderr then holds a stack trace.
        if (exitCode < 0) reject(new Error(/^(?:Error: )?(.*)/.exec(stdErr.join(''))?.[1]));
        else resolve({ exitCode, stdout: Buffer.concat(stdOut), stderr: Buffer.concat(stdErr) });
        return error;
      },
    })
      .env(env)
      .raw([...FIXED_CONFIG, ...args])
      .catch(reject);
  });
}
