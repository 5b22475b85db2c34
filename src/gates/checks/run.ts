import { join } from 'node:path';
import { OUR_REFLOG } from '../../git/history/head.ts';
import type { Emit } from '../../model/events.ts';
import type { CheckResult } from '../../model/records.ts';
import type { Check } from '../../model/unit.ts';
import { runLogged } from '../../system/process/run.ts';
import type { Env } from '../../system/process/spec.ts';

export interface CheckContext {
  cwd: string;
  env: Env;
  /** Gets each check's whole output. */
  dir: string;
  timeoutMs: number;
  signal: AbortSignal;
  emit: Emit;
  /** Stop at the first that fails. */
  bail?: boolean;
}

/** Runs each distinct command once, in order. One that is required anywhere is required. */
export async function runChecks(checks: Check[], context: CheckContext): Promise<CheckResult[]> {
  const results: CheckResult[] = [];
  for (const command of new Set(checks.map((check) => check.command))) {
    const optional = checks.every((check) => check.command !== command || check.optional);
    context.emit({ type: 'check.started', command });
    const result = await runCheck({ command, optional }, join(context.dir, `check-${results.length + 1}.log`), context);
    context.emit({ type: 'check.finished', result });
    results.push(result);
    if (context.bail && !result.ok) break;
  }
  return results;
}

async function runCheck(check: Check, log: string, context: CheckContext): Promise<CheckResult> {
  const { cwd, env, timeoutMs, signal } = context;
  const spec = { command: check.command, cwd, env: { ...env, ...OUR_REFLOG }, timeoutMs, signal };
  const { ok, exitCode, end, ms, excerpt } = await runLogged(spec, log);
  return { ...check, ok, exitCode, timedOut: end === 'timeout', ms, log, excerpt };
}
