import { join } from 'node:path';
import { OUR_REFLOG } from '../../git/history/head.ts';
import type { Emit } from '../../model/events.ts';
import type { CheckResult } from '../../model/records.ts';
import type { Check } from '../../model/unit.ts';
import { Excerpt } from '../../system/process/excerpt.ts';
import { runProcess } from '../../system/process/run.ts';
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
  const excerpt = new Excerpt();
  const result = await runProcess({
    command: check.command,
    cwd: context.cwd,
    env: { ...context.env, CI: 'true', ...OUR_REFLOG },
    stdoutFile: log,
    stderrFile: log,
    onLine: (line) => excerpt.add(line),
    onStderrLine: (line) => excerpt.add(line),
    timeoutMs: context.timeoutMs,
    signal: context.signal,
  });
  context.signal.throwIfAborted();
  if (result.end === 'not-started') excerpt.add(result.stderr);
  const ok = result.end === 'exit' && result.exitCode === 0;
  return {
    ...check,
    ok,
    exitCode: result.exitCode,
    timedOut: result.end === 'timeout',
    ms: result.ms,
    log,
    excerpt: ok ? excerpt.ofSuccess() : excerpt.ofFailure(),
  };
}
