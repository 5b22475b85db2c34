import { UserError } from '../../system/errors.ts';
import { decodeNames, encodeNames } from './names.ts';
import { spawnGit } from './spawn.ts';

export interface GitOptions {
  input?: string;
  /** An index file to use instead of the user's. */
  index?: string;
  env?: Record<string, string>;
  /** Exit codes besides 0 that are an answer rather than a failure. */
  allow?: number[];
  /** Streams stdout to this file instead of returning it. */
  outputFile?: string;
}

/** Variables that would point git at another repository, or change what a command prints. */
export const REDIRECTING_VARIABLES = [
  'GIT_DIR',
  'GIT_WORK_TREE',
  'GIT_INDEX_FILE',
  'GIT_COMMON_DIR',
  'GIT_PREFIX',
  'GIT_EXTERNAL_DIFF',
  'GIT_DIFF_OPTS',
  'GIT_LITERAL_PATHSPECS',
  'GIT_GLOB_PATHSPECS',
  'GIT_NOGLOB_PATHSPECS',
  'GIT_ICASE_PATHSPECS',
];

/** Settings under which git would trust a cache over the files, or refuse to read one. */
export const FIXED_CONFIG = [
  'core.fsmonitor=false',
  'core.untrackedCache=false',
  'core.splitIndex=false',
  'core.ignoreStat=false',
  'core.trustctime=true',
  'core.checkStat=default',
  'core.safecrlf=false',
  'core.quotePath=false',
  'index.sparse=false',
].flatMap((setting) => ['-c', setting]);

/** Runs one plumbing command and returns its stdout. A failure is a UserError that holds git's own words. */
export async function git(cwd: string, args: string[], options: GitOptions = {}): Promise<string> {
  return decodeNames(await gitBytes(cwd, args, options));
}

export async function gitLine(cwd: string, args: string[], options: GitOptions = {}): Promise<string> {
  return (await git(cwd, args, options)).replace(/\n$/, '');
}

/** For commands run with `-z`. */
export async function gitList(cwd: string, args: string[], options: GitOptions = {}): Promise<string[]> {
  return (await git(cwd, args, options)).split('\0').filter(Boolean);
}

export async function gitBytes(cwd: string, args: string[], options: GitOptions = {}): Promise<Buffer> {
  const { exitCode, stdout, said } = await spawnGit([...FIXED_CONFIG, ...args], {
    cwd,
    env: { ...environment(), ...(options.index ? { GIT_INDEX_FILE: options.index } : {}), ...options.env },
    input: options.input === undefined ? undefined : encodeNames(options.input),
    outputFile: options.outputFile,
  });
  if (exitCode !== 0 && !options.allow?.includes(exitCode ?? -1)) throw gitFailure(args, said);
  return stdout;
}

export function gitFailure(args: string[], cause: string): UserError {
  const full = /No space left on device|Disk quota exceeded/.test(cause);
  return new UserError(full ? 'disk' : 'git', {
    message: `git ${args[0]} failed: ${cause}`,
    hint: full
      ? 'Free some disk space, then run the same command again.'
      : 'Mend that, then run the same command again.',
  });
}

let cached: Record<string, string | undefined> | undefined;

export function environment(): Record<string, string | undefined> {
  if (!cached) {
    cached = { ...process.env, GIT_OPTIONAL_LOCKS: '0', GIT_TERMINAL_PROMPT: '0', LC_ALL: 'C' };
    for (const name of REDIRECTING_VARIABLES) delete cached[name];
  }
  return cached;
}
