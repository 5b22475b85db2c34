import type { AgentFailure, Conversation, Usage } from '../../model/records.ts';
import { isRecord, parseJson } from '../../system/json.ts';
import { runProcess } from '../../system/process/run.ts';
import type { ProcessControl, ProcessResult } from '../../system/process/spec.ts';
import type { AgentCall, CallHooks, CallOutcome } from '../adapter.ts';
import { callSpec, processFailure } from './process.ts';

export interface Launch {
  command: string[];
  env?: Record<string, string>;
  /** For stdin, where that is not the call's prompt as it stands. */
  input?: string;
}

/** What a CLI's events have said by the time its process is gone. */
export interface StreamReport {
  /** The final message. Set only by a good final event. */
  text?: string;
  /** A failure that the CLI itself reported. */
  failure?: AgentFailure;
  /** The final message counts whatever the exit code. */
  anyExitCode?: boolean;
  usage: Usage | null;
  conversation?: Conversation;
}

/** The part of an adapter that knows one CLI's events. Each call has its own. */
export interface StreamReader {
  /** Calls `control.finished()` on the final event. */
  read(event: Record<string, unknown>, control: ProcessControl): void;
  /** For a CLI that shows its retries only in its log. */
  readStderr?(line: string, control: ProcessControl): void;
  report(result: ProcessResult): StreamReport;
}

/** One call of a CLI that prints a JSON event a line. Lines that are no JSON, such as a cut-off last one, are skipped. */
export async function streamCall(
  call: AgentCall,
  hooks: CallHooks,
  launch: Launch,
  reader: StreamReader,
): Promise<CallOutcome> {
  const result = await runProcess({
    ...callSpec(call, hooks),
    command: launch.command,
    env: { ...launch.env, ...call.env },
    input: launch.input ?? call.prompt,
    idleMs: call.idleMs,
    onStderrLine: reader.readStderr,
    onLine(line, control) {
      const event = line.trimStart().startsWith('{') ? parseJson(line) : undefined;
      if (isRecord(event)) reader.read(event, control);
    },
  });
  const { text, failure, anyExitCode, ...spent } = reader.report(result);
  // A process that had to be ended after its final event has no exit code worth reading, and its answer is paid for.
  if (text?.trim() && (anyExitCode || result.end !== 'exit' || result.exitCode === 0))
    return { ok: true, text, ...spent };
  // A CLI that is told to stop may report that as an error of its own.
  const cutShort = result.end === 'aborted' || result.end === 'timeout' || result.end === 'idle';
  const reported = cutShort ? undefined : failure;
  const answered = text !== undefined && result.end === 'lingered';
  const cause = reported ?? processFailure(answered ? { ...result, exitCode: 0 } : result);
  const isSilent = cause.kind === 'no-result' && (reported !== undefined || text !== undefined);
  return { ok: false, failure: cause, ...(isSilent && { silent: true }), ...spent };
}
