import { runProcess } from '../system/process/run.ts';
import type { Env, ProcessResult } from '../system/process/spec.ts';
import { plain } from '../system/text.ts';

const TIMEOUT_MS = 15_000;
const VERSION = /\d+\.\d+(?:[\w.+-]*\w)?/;

/** `yes` means that a login or key is there. Only a paid call would show that it is accepted. */
export interface Login {
  state: 'yes' | 'no' | 'unknown';
  /** The evidence for that answer. It never includes a key. */
  detail: string;
}

export interface CheckUp {
  /** Null when the program did not say. */
  version: string | null;
  login: Login;
  /** Why no call could work. */
  problem?: string;
}

/** Runs the agent's program with these arguments. */
export type Probe = (args: string[], env?: Record<string, string>) => Promise<ProcessResult>;

export const NO_ANSWER: Login = { state: 'unknown', detail: 'it did not say' };

export async function checkUp(
  program: string[],
  cwd: string,
  readLogin: (probe: Probe) => Login | Promise<Login>,
): Promise<CheckUp> {
  const probe: Probe = (args, env) => runProcess({ command: [...program, ...args], cwd, env, timeoutMs: TIMEOUT_MS });
  const [version, login] = await Promise.all([askVersion(program, cwd), readLogin(probe)]);
  const hidden = program.length > 1 && login.state === 'no';
  return {
    version,
    login: hidden ? { state: 'unknown', detail: 'none was found, but its wrapper may bring one' } : login,
  };
}

/** Null when the program did not say. */
export async function askVersion(program: string[], cwd: string, env?: Env): Promise<string | null> {
  const { exitCode, stdout } = await runProcess({
    command: [...program, '--version'],
    cwd,
    env,
    timeoutMs: TIMEOUT_MS,
  });
  return exitCode === 0 ? readVersion(stdout, program.at(-1) ?? '') : null;
}

/**
 * A wrapper or a version manager may print numbers of its own, so the line must open with the version or name the
 * program. A build from source calls itself 0.0.0, which says nothing.
 */
export function readVersion(output: string, name: string): string | null {
  const lines = plain(output)
    .split('\n')
    .filter((line) => VERSION.test(line));
  const own =
    lines.find((line) => /^\s*v?\d+\.\d/.test(line)) ?? lines.find((line) => line.toLowerCase().includes(name));
  const version = VERSION.exec(own ?? '')?.[0];
  return version && !version.startsWith('0.0.0') ? version : null;
}
