import { join } from 'node:path';
import type { AgentFailure } from '../../model/records.ts';
import { runProcess } from '../../system/process/run.ts';
import type { ProcessResult, ProcessSpec } from '../../system/process/spec.ts';
import { plain, shellQuote } from '../../system/text.ts';
import type { AgentCall, AgentOptions, CallHooks } from '../adapter.ts';

const DETAIL_LENGTH = 2000;

/** Most CLIs start each server to see whether it connects. */
const TIMEOUT_MS = 45_000;

/** The part of a process that is the same for every agent. */
export function callSpec(call: AgentCall, hooks: CallHooks): Omit<ProcessSpec, 'command'> {
  return {
    cwd: call.cwd,
    env: call.env,
    input: call.prompt,
    stdoutFile: join(call.dir, 'stdout.log'),
    stderrFile: join(call.dir, 'stderr.log'),
    timeoutMs: call.timeoutMs,
    signal: hooks.signal,
    outlived: call.outlived,
  };
}

/** The command for an agent that the config gives as a shell line. */
export function shellCommand(line: string, { args = [], wrap = [] }: AgentOptions): ProcessSpec['command'] {
  const whole = [line.trim(), ...args.map(shellQuote)].join(' ');
  return wrap.length > 0 ? [...wrap, 'sh', '-c', whole] : whole;
}

/** The failure of a process that gave no reason of its own. */
export function processFailure(result: ProcessResult): AgentFailure {
  const stderr = tail(result.stderr);
  if (result.end === 'aborted') return { kind: 'interrupted', detail: stderr };
  if (result.end === 'timeout' || result.end === 'idle') return { kind: result.end, detail: stderr };
  if (result.end === 'not-started') return { kind: 'crash', detail: stderr };
  if (result.exitCode === 0) return { kind: 'no-result', detail: stderr || 'no final message' };
  const ending = result.signal ? `ended by ${result.signal}` : `exit code ${result.exitCode}`;
  return { kind: 'crash', detail: stderr ? `${ending}: ${stderr}` : ending };
}

export function tail(text: string): string {
  return plain(text).trim().slice(-DETAIL_LENGTH);
}

/** Runs an agent's `mcp list`, with `args` after it. */
export function listMcp(
  program: string[],
  { args = [], ...spec }: Pick<ProcessSpec, 'cwd' | 'signal' | 'env'> & { args?: string[] },
): Promise<ProcessResult> {
  return runProcess({ ...spec, command: [...program, 'mcp', 'list', ...args], timeoutMs: TIMEOUT_MS });
}
