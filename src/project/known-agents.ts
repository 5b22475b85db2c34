import type { Problem } from '../model/problem.ts';
import { nearest } from '../system/suggest.ts';
import { oneLine, unique } from '../system/text.ts';
import type { Config } from './schema.ts';

/** The built-in agents, and those that the config gives a command. */
export function knownAgents({ agents = {} }: Config, builtIn: string[]): string[] {
  return unique([
    ...builtIn,
    ...Object.keys(agents).filter((name) => (agents[name]?.command ?? agents[name]?.acp) !== undefined),
  ]);
}

export function unknownAgent(name: string, known: string[]): Problem {
  const meant = nearest(name, known);
  const hint = meant
    ? `Did you mean "${meant}"?`
    : `Use one of ${known.join(', ')}, or give agents.${oneLine(name, 60)} a \`command\` or an \`acp\` line.`;
  return { message: `Unknown agent "${oneLine(name, 60)}".`, hint };
}
