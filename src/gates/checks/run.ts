import { join } from 'node:path';
import { OUR_REFLOG } from '../../git/history/head.ts';
import type { Emit } from '../../model/events.ts';
import type { CheckResult } from '../../model/records.ts';
import type { Check } from '../../model/unit.ts';
import type { Config } from '../../project/config.ts';
import { runLogged } from '../../system/process/run.ts';
import type { Env } from '../../system/process/spec.ts';
import { type KnownFailures, withKnownFailures } from './known.ts';
import { collectResults } from './results/collect.ts';
import { readResults, storeResults } from './stored.ts';

export interface CheckContext extends KnownFailures {
  /** The root of the working tree. */
  root: string;
  cwd: string;
  env: Env;
  /** Gets each check's whole output. */
  dir: string;
  timeoutMs: number;
  signal: AbortSignal;
  emit: Emit;
  config: Pick<Config, 'junit' | 'check_retries'>;
  /** Whether source was changed or deleted since this time. A check that did so is not run again. */
  isRewrittenSince?(time: number): Promise<boolean>;
  /** Stop at the first that fails. */
  bail?: boolean;
}

/** Runs each distinct command in order. One that is required anywhere is required. */
export async function runChecks(checks: Check[], context: CheckContext): Promise<CheckResult[]> {
  const results: CheckResult[] = [];
  for (const command of new Set(checks.map((check) => check.command))) {
    const optional = checks.every((check) => check.command !== command || check.optional);
    context.emit({ type: 'check.started', command });
    const result = await runWithRetries({ command, optional }, `check-${results.length + 1}`, context);
    context.emit({ type: 'check.finished', result });
    results.push(result);
    if (context.bail && !result.ok) break;
  }
  return results;
}

/** A required check that fails may be flaky, so it runs again. The last run counts. */
async function runWithRetries(check: Check, name: string, context: CheckContext): Promise<CheckResult> {
  const retries = check.optional ? 0 : (context.config.check_retries ?? 1);
  const began = Date.now();
  const failed: CheckResult[] = [];
  let last = await runOnce(check, name, context);
  while (!last.ok && failed.length < retries && !(await context.isRewrittenSince?.(began))) {
    failed.push(last);
    context.emit({ type: 'check.repeated', command: check.command });
    last = await runOnce(check, `${name}-run-${failed.length + 1}`, context);
  }
  if (failed.length === 0) return last;
  const flaky = flakyTests(failed, last);
  const ms = failed.reduce((sum, run) => sum + run.ms, last.ms);
  return { ...last, ms, ...((last.ok || flaky.length > 0) && { flaky }) };
}

function flakyTests(earlier: CheckResult[], last: CheckResult): string[] {
  const failed = new Set(earlier.flatMap(({ tests }) => tests?.failed ?? []));
  const now = readResults(last.tests);
  // A test that the last run never reached has not passed.
  return [...failed].filter((id) => (now.has(id) ? now.get(id)?.status === 'passed' : last.ok));
}

async function runOnce(check: Check, name: string, context: CheckContext): Promise<CheckResult> {
  const { root, cwd, timeoutMs, signal, config } = context;
  const { command } = check;
  const path = join(context.dir, name);
  const log = `${path}.log`;
  const reader = await collectResults(command, {
    root,
    cwd,
    env: context.env,
    dir: `${path}-raw`,
    junit: config.junit,
  });
  const env = { ...context.env, ...reader.env, ...OUR_REFLOG };
  const { ok, exitCode, end, ms, excerpt } = await runLogged({ command, cwd, env, timeoutMs, signal }, log);
  const result = { ...check, ok, exitCode, timedOut: end === 'timeout', ms, log, excerpt };
  const run = await reader.read({ log, exitCode: end === 'exit' ? exitCode : null });
  if (!run) return result;
  return withKnownFailures({ ...result, tests: storeResults(`${path}.json`, run) }, context);
}
