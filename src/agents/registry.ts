import { UserError } from '../system/errors.ts';
import type { Env } from '../system/process/spec.ts';
import { findProgram } from '../system/programs.ts';
import type { Adapter, AgentOptions, BuiltInAgent } from './adapter.ts';
import { acpAdapter } from './adapters/acp/adapter.ts';
import { claude } from './adapters/claude.ts';
import { codex } from './adapters/codex.ts';
import { commandAdapter } from './adapters/command.ts';
import { copilot } from './adapters/copilot.ts';
import { gemini } from './adapters/gemini.ts';
import { opencode } from './adapters/opencode.ts';
import { requireVersion } from './version.ts';

export type { AgentOptions };

/** In the order in which a default is looked for. A new agent goes last, so that nobody's default changes. */
export const AGENTS: BuiltInAgent[] = [claude, codex, gemini, opencode, copilot];

export const BUILT_IN_AGENTS: string[] = AGENTS.map(({ name }) => name);

export function createAdapter(name: string, options: AgentOptions): Adapter {
  if (options.command !== undefined && options.acp !== undefined) {
    throw new UserError('agent', {
      message: `Agent "${name}" has both \`command\` and \`acp\`.`,
      hint: 'Keep `acp` if the program speaks the Agent Client Protocol, and `command` if it reads a prompt.',
    });
  }
  const line = options.command ?? options.acp;
  if (options.allow_writes?.length && (name !== 'claude' || line !== undefined)) {
    throw new UserError('agent', {
      message: `Agent "${name}" has \`allow_writes\`, which only \`claude\` takes.`,
      hint: "Remove it, and use the agent's own settings.",
    });
  }
  if (line !== undefined) {
    if (!line.trim()) {
      throw new UserError('agent', {
        message: `The command of agent "${name}" is empty.`,
        hint: 'Give it a shell line to run.',
      });
    }
    if (options.sandbox) {
      throw new UserError('agent', {
        message: `Agent "${name}" is ${options.acp ? 'an ACP agent' : 'a plain command'}, which has no sandbox to turn on.`,
        hint: 'Remove `sandbox`, and confine the command with `wrap` instead.',
      });
    }
    return (options.acp ? acpAdapter : commandAdapter)(name, line, options);
  }
  const agent = builtIn(name);
  if (agent) {
    return {
      ...agent.create(options),
      requireVersion: (cwd, env) => requireVersion(agent, options.wrap ?? [], cwd, env),
    };
  }
  throw new UserError('agent', {
    message: `Unknown agent "${name}". Built in: ${BUILT_IN_AGENTS.join(', ')}.`,
    hint: `Use one of those, or give agents.${name} a \`command\` or an \`acp\` line in phase-run.yaml.`,
  });
}

/** A shell line cannot be checked without running it, and a wrapper such as a container may supply the agent itself. */
export function isInstalled(name: string, options: AgentOptions, env?: Env): boolean {
  const line = options.command ?? options.acp;
  if (line === undefined && !builtIn(name)) return false;
  const wrapper = options.wrap?.[0];
  // A relative path is resolved in the folder of each call.
  if (wrapper !== undefined) return /^[^/\\].*[/\\]/.test(wrapper) || findProgram(wrapper, env) !== null;
  return line !== undefined || findProgram(name, env) !== null;
}

export function defaultAgent(env?: Env): string | null {
  return BUILT_IN_AGENTS.find((name) => findProgram(name, env) !== null) ?? null;
}

export function howToLogIn(name: string): string {
  return builtIn(name)?.howToLogIn ?? 'Log the agent in, or set its API key.';
}

export function builtIn(name: string): BuiltInAgent | undefined {
  return AGENTS.find((agent) => agent.name === name);
}
