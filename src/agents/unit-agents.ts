import type { Problem } from '../model/problem.ts';
import type { Unit } from '../model/unit.ts';
import type { Config } from '../project/config.ts';
import { knownAgents, unknownAgent } from '../project/known-agents.ts';
import { BUILT_IN_AGENTS } from './registry.ts';

/** A problem for each of these units whose `agent:` is neither built in nor given a command in the config. */
export function unknownUnitAgents(file: string, units: Unit[], config: Config): Problem[] {
  const known = knownAgents(config, BUILT_IN_AGENTS);
  return units.flatMap(({ implementer: { agent, line } = {} }) =>
    agent === undefined || known.includes(agent) ? [] : { file, line, ...unknownAgent(agent, known) },
  );
}
