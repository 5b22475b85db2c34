import { randomUUID } from 'node:crypto';
import { UserError } from '../system/errors.ts';
import { shellQuote } from '../system/text.ts';
import { Batch, endsWith, type Framing } from './batch.ts';
import { decodeNames, encodeNames, nulList } from './names.ts';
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
const FIXED_CONFIG = [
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

const MAX_LINE = 32_000;
/** Ends the shell's answer, after a digit for the outcome. No file is named so. */
const END = `/${randomUUID()}/`;

const batches = new Map<string, Batch>();

/** Like `gitBytes`, for a command that reads requests from its input. It is kept running for the next one. */
export async function gitBatch(cwd: string, args: string[], input: string, framing: Framing): Promise<Buffer> {
  const batch = batchFor(cwd, ['git', ...FIXED_CONFIG, ...args]);
  // A run of its own gives git's words for what went wrong.
  return (await batch.ask(encodeNames(input), framing)) ?? gitBytes(cwd, args, { input });
}

/**
 * Like `git`, for a frequent command that is safe to repeat. A shell that is kept running starts it, since forking a
 * process of Node's size costs more than the command. `names` are its input, each ended by a NUL.
 */
export async function gitOften(cwd: string, args: string[], index: string, names?: string[]): Promise<string> {
  const command = `GIT_INDEX_FILE=${shellQuote(index)} ${['git', ...FIXED_CONFIG, ...args].map(shellQuote).join(' ')}`;
  const line = names ? `printf '%s\\0' ${names.map(shellQuote).join(' ')} | ${command}` : `${command} </dev/null`;
  // Shells differ on other bytes, and a name that arrived changed would be left out of a snapshot without a word.
  const fits = process.platform !== 'win32' && line.length < MAX_LINE && /^[ -~]*$/.test(line);
  const request = Buffer.from(`${line} && printf 0 || printf 1; printf %s ${END}\n`);
  const answer = fits ? await batchFor(cwd, ['/bin/sh']).ask(request, endsWith(END)) : null;
  const output = answer?.subarray(0, -END.length);
  if (output?.at(-1) === 0x30) return decodeNames(output.subarray(0, -1));
  // A run of its own gives git's words for what went wrong.
  return git(cwd, args, { index, input: names && nulList(names) });
}

function batchFor(cwd: string, command: [string, ...string[]]): Batch {
  const key = [cwd, ...command].join('\0');
  const known = batches.get(key);
  const batch = known?.isOpen ? known : new Batch(command, cwd, environment());
  batches.set(key, batch);
  return batch;
}

export function closeBatches(cwd: string): void {
  for (const batch of batchesIn(cwd)) batch.close();
}

/** To be awaited before a tree is renamed or removed. Windows refuses both while it is a process's folder. */
export async function endBatches(cwd: string): Promise<void> {
  await Promise.all(batchesIn(cwd).map((batch) => batch.end()));
}

function batchesIn(cwd: string): Batch[] {
  return [...batches].filter(([key]) => key.startsWith(`${cwd}\0`)).map(([, batch]) => batch);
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

function environment(): Record<string, string | undefined> {
  if (!cached) {
    cached = { ...process.env, GIT_OPTIONAL_LOCKS: '0', GIT_TERMINAL_PROMPT: '0', LC_ALL: 'C' };
    for (const name of REDIRECTING_VARIABLES) delete cached[name];
  }
  return cached;
}
