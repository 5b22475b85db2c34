import { runProcess } from '../../system/process/run.ts';
import type { Env } from '../../system/process/spec.ts';
import { plain } from '../../system/text.ts';
import { OUR_REFLOG } from '../history/head.ts';
import type { Repo } from '../repo.ts';
import { REDIRECTING_VARIABLES } from './settings.ts';

/** The result of a command, or its message if it failed. */
export type Answer<T> = { value: T } | { refusal: string };

export const NO_MAINTENANCE = ['-c', 'gc.auto=0', '-c', 'maintenance.auto=false'];
/** `core.safecrlf` would refuse a file for line endings that git converts anyway. */
export const GIT = ['git', ...NO_MAINTENANCE, '-c', 'core.safecrlf=false'];

const NO_PROMPTS = {
  GIT_TERMINAL_PROMPT: '0',
  GCM_INTERACTIVE: 'never',
  GH_PROMPT_DISABLED: '1',
  GH_NO_UPDATE_NOTIFIER: '1',
  // Either would make gh colour its JSON.
  GH_FORCE_TTY: undefined,
  CLICOLOR_FORCE: undefined,
};

/** Runs a command that reaches the network or runs hooks, and so may hang. Its value is its stdout. `ifSilent` is the message for a failure that prints nothing. */
export async function supervised(
  repo: Pick<Repo, 'root'>,
  command: string[],
  context: { env: Env; timeoutMs: number; signal: AbortSignal },
  ifSilent?: string,
  env: Record<string, string> = {},
): Promise<Answer<string>> {
  const result = await runProcess({
    command,
    cwd: repo.root,
    env: {
      ...context.env,
      ...Object.fromEntries(REDIRECTING_VARIABLES.map((name) => [name, undefined])),
      ...NO_PROMPTS,
      ...OUR_REFLOG,
      ...env,
    },
    timeoutMs: context.timeoutMs,
    signal: context.signal,
  });
  if (result.end === 'exit' && result.exitCode === 0) return { value: result.stdout };
  if (result.end === 'timeout') return { refusal: 'It timed out.' };
  const said = plain(`${result.stdout}\n${result.stderr}`).replace(/(?<=:\/\/)[^\s/]+@/g, '');
  const end = `It ended with ${result.signal ?? `exit code ${result.exitCode}`}.`;
  return { refusal: said.trim().slice(-4000) || (result.signal ? end : (ifSilent ?? end)) };
}
