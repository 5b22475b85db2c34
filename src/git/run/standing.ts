import { randomUUID } from 'node:crypto';
import { shellQuote } from '../../system/text.ts';
import { Batch, endsWith, type Framing } from './batch.ts';
import { decodeNames, encodeNames, nulList } from './names.ts';
import { environment, FIXED_CONFIG, git, gitBytes } from './run.ts';

// Git commands that go through a process which is kept running.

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
