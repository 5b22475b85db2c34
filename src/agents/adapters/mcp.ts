import { runProcess } from '../../system/process/run.ts';
import type { ProcessResult, ProcessSpec } from '../../system/process/spec.ts';

/** Most CLIs start each server to see whether it connects. */
const TIMEOUT_MS = 45_000;

/** Runs an agent's `mcp list`, with `args` after it. */
export function listMcp(
  program: string[],
  { args = [], ...spec }: Pick<ProcessSpec, 'cwd' | 'signal' | 'env'> & { args?: string[] },
): Promise<ProcessResult> {
  return runProcess({ ...spec, command: [...program, 'mcp', 'list', ...args], timeoutMs: TIMEOUT_MS });
}
