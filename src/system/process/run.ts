import { resolve } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { execa } from 'execa';
import { errorMessage } from '../errors.ts';
import { secretValues } from '../mask.ts';
import { after, watchForEnd } from './end-watcher.ts';
import { Excerpt } from './excerpt.ts';
import { type OutputFile, openOutputFile, readOutput } from './output.ts';
import type { ProcessEnd, ProcessResult, ProcessSpec } from './spec.ts';
import { type Tracker, trackCall } from './track.ts';

/** From SIGTERM to SIGKILL. An agent may need two seconds to save its conversation. */
const GRACE_MS = 3000;
const BEFORE_STOP_MS = 1000;
const LEFTOVER_GRACE_MS = 1000;
/** How long a pipe that is still open is read, once its process has gone. */
const DRAIN_MS = 100;

type Outcome = Omit<ProcessResult, 'ms'>;

interface Files {
  stdout?: OutputFile;
  stderr?: OutputFile;
}

/** It has no arguments and no output, since those may hold a prompt. */
type EndedProcess = Omit<ProcessResult, 'stdout' | 'stderr'> & { program?: string; cwd: string };

let endListener: ((ended: EndedProcess) => void) | undefined;

export interface Exit {
  exitCode: number | null;
  signal: string | null;
}

export interface Child {
  pid: number;
  stdin: Writable | null;
  stdout: Readable;
  stderr: Readable;
  /** Settles when the process itself is gone. execa's own promise also waits for whoever holds its pipes. */
  exited: Promise<Exit>;
  /** Does nothing once the process has exited. */
  kill(): void;
}

/** Reports each process that ends from now on, in place of any earlier listener. */
export function onProcessEnd(listener: (ended: EndedProcess) => void): void {
  endListener = listener;
}

/**
 * Runs a command and ends every process that it started. The command's failure is a result, never an exception.
 * Secrets are masked in the output files only: the result and the lines are as the command wrote them.
 */
export async function runProcess(spec: ProcessSpec): Promise<ProcessResult> {
  const began = performance.now();
  const files: Files = {};
  try {
    const { stdoutFile, stderrFile } = spec;
    if (stdoutFile) files.stdout = openOutputFile(stdoutFile);
    if (stderrFile) {
      const shared = stdoutFile && resolve(stdoutFile) === resolve(stderrFile);
      files.stderr = shared ? files.stdout : openOutputFile(stderrFile);
    }
    const outcome = spec.signal?.aborted ? neverRan('aborted', '') : await start(spec, files);
    const result = { ...outcome, ms: Math.round(performance.now() - began) };
    const { end, exitCode, signal, ms } = result;
    const program = typeof spec.command === 'string' ? 'sh' : spec.command[0];
    endListener?.({ program, cwd: spec.cwd, end, exitCode, signal, ms });
    return result;
  } finally {
    for (const file of new Set([files.stdout, files.stderr])) file?.close();
  }
}

async function start(spec: ProcessSpec, files: Files): Promise<Outcome> {
  const tracker = trackCall();
  try {
    const child = spawnChild(spec, tracker.marker);
    if ('reason' in child) return neverRan('not-started', await child.reason);
    tracker.started(child.pid);
    return await supervise(child, tracker, spec, files);
  } finally {
    tracker.close();
  }
}

async function supervise(child: Child, tracker: Tracker, spec: ProcessSpec, files: Files): Promise<Outcome> {
  const watcher = watchForEnd(spec);
  const errors: unknown[] = [];
  const secrets = files.stdout || files.stderr ? secretValues(process.env, spec.env ?? {}) : [];
  const read = (name: keyof Files, keepBytes: number, handler: ProcessSpec['onLine']) =>
    readOutput(child[name], {
      keepBytes,
      secrets,
      file: files[name],
      onLine: handler && ((line) => handler.call(spec, line, watcher.control)),
      onData: watcher.sawOutput,
      onError(error) {
        errors.push(error);
        watcher.end('stopped');
      },
    });
  const stdout = read('stdout', 1024 * 1024, spec.onLine);
  const stderr = read('stderr', 64 * 1024, spec.onStderrLine);
  const closed = Promise.all([stdout.closed, stderr.closed]);
  void child.exited.then(() => watcher.end('exit'));
  if (child.stdin) spec.onStart?.(child.stdin, watcher.control);

  const end = await watcher.first;
  // A process that cannot be asked is ended all the same.
  if (end !== 'exit' && spec.beforeStop)
    await within(
      BEFORE_STOP_MS,
      spec.beforeStop().catch(() => {}),
    );
  // A helper such as tee may still be passing on the last of the output.
  if (end === 'exit') await within(DRAIN_MS, closed);
  const spared = spec.outlived && (end === 'exit' || end === 'lingered');
  if (!spared) await tracker.endAll(end === 'exit' ? LEFTOVER_GRACE_MS : GRACE_MS);
  // For a system whose processes cannot be listed.
  if (end !== 'exit') child.kill();
  const exit = (await within(GRACE_MS, child.exited)) ?? { exitCode: null, signal: null };
  await within(DRAIN_MS, closed);

  const outcome = { end, ...exit, stdout: stdout.finish(), stderr: stderr.finish() };
  if (errors.length > 0) throw errors[0];
  return outcome;
}

function neverRan(end: ProcessEnd, stderr: string): Outcome {
  return { end, exitCode: null, signal: null, stdout: '', stderr };
}

function within<T>(ms: number, promise: Promise<T>): Promise<T | undefined> {
  return new Promise((settle) => {
    const timer = after(ms, () => settle(undefined));
    void promise.then(settle).finally(() => clearTimeout(timer));
  });
}

/** Runs a check or an install as CI would, with all of its output in the file `log`. Throws if `signal` aborts it. */
export async function runLogged(
  spec: Pick<ProcessSpec, 'command' | 'cwd' | 'env' | 'timeoutMs' | 'signal'>,
  log: string,
): Promise<ProcessResult & { ok: boolean; excerpt: string }> {
  const excerpt = new Excerpt();
  const onLine = (line: string): void => excerpt.add(line);
  const env = { ...spec.env, CI: 'true' };
  const result = await runProcess({ ...spec, env, stdoutFile: log, stderrFile: log, onLine, onStderrLine: onLine });
  spec.signal?.throwIfAborted();
  if (result.end === 'not-started') onLine(result.stderr);
  const ok = result.end === 'exit' && result.exitCode === 0;
  return { ...result, ok, excerpt: ok ? excerpt.ofSuccess() : excerpt.ofFailure() };
}

/** Starts the command in a session of its own, or says why it did not start. */
function spawnChild(spec: ProcessSpec, marker: string): Child | { reason: Promise<string> } {
  const shell = typeof spec.command === 'string';
  const [program = '', ...args] = typeof spec.command === 'string' ? [spec.command] : spec.command;
  try {
    const subprocess = execa(program, args, {
      shell,
      cwd: spec.cwd,
      env: { ...spec.env, PWD: spec.cwd, [marker]: '1' },
      stdin: spec.input || spec.onStart ? 'pipe' : 'ignore',
      detached: process.platform !== 'win32',
      buffer: false,
      reject: false,
    });
    const { pid, stdin, stdout, stderr } = subprocess;
    if (pid === undefined) {
      return { reason: subprocess.then((failure) => failure.originalMessage || 'It did not start.', errorMessage) };
    }
    // A child need not read its input.
    stdin?.on('error', () => {});
    if (!spec.onStart) stdin?.end(spec.input);
    const exited = new Promise<Exit>((resolve) => {
      subprocess.once('exit', (exitCode, signal) => resolve({ exitCode, signal }));
    });
    return { pid, stdin, stdout, stderr, exited, kill: () => subprocess.kill('SIGKILL') };
  } catch (error) {
    return { reason: Promise.resolve(errorMessage(error)) };
  }
}
