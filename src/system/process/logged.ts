import { Excerpt } from './excerpt.ts';
import { runProcess } from './run.ts';
import type { ProcessResult, ProcessSpec } from './spec.ts';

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
