import { type ChildProcess, spawn, spawnSync } from 'node:child_process';
import { constants } from 'node:os';
import { until, within } from './scratch.ts';

export interface Outcome {
  /** The exit code; for death by a signal, 128 plus its number, as a shell gives it. */
  code: number;
  stdout: string;
  stderr: string;
  /** Both streams, as they came. */
  output: string;
}

/** A running command with no terminal. Its stdin stays open and silent, as it does for a job in the background. */
export class CliProcess {
  readonly child: ChildProcess;
  output = '';
  #ended: Promise<Outcome>;

  constructor(command: string[], cwd: string, env: Record<string, string>) {
    this.child = spawn(command[0], command.slice(1), { cwd, env, detached: true });
    const streams = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'] as const) {
      this.child[name]?.setEncoding('utf8').on('data', (text) => {
        streams[name] += text;
        this.output += text;
      });
    }
    this.#ended = new Promise((done, reject) => {
      this.child.on('error', reject);
      this.child.on('close', (code, signal) => {
        done({ code: code ?? 128 + constants.signals[signal as NodeJS.Signals], ...streams, output: this.output });
      });
    });
  }

  get pid() {
    return this.child.pid as number;
  }

  ended() {
    return within(this.#ended, () => `the command did not end. It printed:\n${this.output}`);
  }

  /** Signals this process alone, and waits for its end. */
  kill(signal: NodeJS.Signals) {
    this.child.kill(signal);
    return this.ended();
  }

  waitFor(pattern: RegExp) {
    return until(
      () => pattern.exec(this.output),
      () => `${pattern} was not printed in:\n${this.output}`,
    );
  }
}

/** A zombie counts as gone: in a container, nothing may be there to reap it. */
export function isRunning(pid: number) {
  const state = spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' });
  if (state.error) throw state.error;
  return /^\s*[^Z\s]/.test(state.stdout);
}

/** The `phase-run …` command lines in some output, as a person would copy them. */
export function printedCommands(output: string) {
  return [...output.matchAll(/`(phase-run [^`\n]+)`|(?:^\s*|: +|\s\s)(phase-run \S.*?)(?: {2,}.*)?$/gm)].map(
    (match) => match[1] ?? match[2],
  );
}

/** Matches these patterns one after another, with anything between them. */
export const inOrder = (...parts: string[]) => new RegExp(parts.join('[\\s\\S]*'));
