import type { AgentFailure } from '../../model/records.ts';
import { runProcess } from '../../system/process/run.ts';
import type { ProcessResult } from '../../system/process/spec.ts';
import type { Adapter, AgentOptions } from '../adapter.ts';
import { callSpec, processFailure, shellCommand, tail } from './process.ts';

/** EX_TEMPFAIL in sysexits.h. */
const AT_LIMIT = 75;

/** Any shell line as an agent: the prompt on stdin, the final message on stdout. */
export function commandAdapter(name: string, line: string, options: AgentOptions): Adapter {
  return {
    name,
    continues: false,
    reportsCost: false,
    reportsTokens: false,
    streams: false,
    async call(call, hooks) {
      const result = await runProcess({
        ...callSpec(call, hooks),
        command: shellCommand(line, options),
        env: { PHASE_RUN_MODEL: call.model, ...call.env },
        onLine(text) {
          if (text.trim()) hooks.onActivity('text', text);
        },
      });
      if (result.end === 'exit' && result.exitCode === 0 && result.stdout.trim()) {
        return { ok: true, text: result.stdout, usage: null };
      }
      const atLimit = result.end === 'exit' && result.exitCode === AT_LIMIT;
      return { ok: false, failure: atLimit ? usageLimit(result) : processFailure(result), usage: null };
    },
    mcpServers: async () => [],
  };
}

function usageLimit({ stderr }: ProcessResult): AgentFailure {
  const seconds = [...stderr.matchAll(/^[ \t]*retry-after:[ \t]*(\d{1,9}(?:\.\d+)?)[ \t\r]*$/gim)].at(-1)?.[1];
  const failure: AgentFailure = { kind: 'usage-limit', detail: tail(stderr) };
  return seconds === undefined ? failure : { ...failure, resetAt: Date.now() + Math.ceil(Number(seconds) * 1000) };
}
