import { type AgentOptions, BUILT_IN_AGENTS, createAdapter, defaultAgent, isInstalled } from '../agents/registry.ts';
import { type Agent, checkAgents, type Run } from '../engine/index.ts';
import { JUDGES, ROLES, type Role, type RoleAgents } from '../model/records.ts';
import type { Implementer } from '../model/unit.ts';
import type { Config } from '../project/config.ts';
import type { Project } from '../project/project.ts';
import { UserError } from '../system/errors.ts';
import { type SharedFlags, settingsFrom } from './flags.ts';

/** The name under which `--agent-command` runs. */
const COMMAND = 'command';

/** The agent and model for a role. What a unit has `named` stands in for the config's entry for that role. `agent` is null when none is named or installed. */
export function agentOf(
  role: Role,
  flags: SharedFlags,
  config: Config,
  named?: Implementer,
): { agent: string | null; model?: string } {
  const gate = JUDGES.includes(role) ? { agent: flags.gateAgent, model: flags.gateModel } : {};
  const configured = config.agent ?? flags.agent ?? defaultAgent(flags.env);
  const main = flags.agent ?? configured;
  const ofRole = config.roles?.[role] ?? {};
  const own: Implementer =
    named?.agent && named.agent !== (ofRole.agent ?? configured)
      ? { agent: named.agent }
      : { ...ofRole, agent: named?.agent ?? ofRole.agent };
  const agent = gate.agent ?? (flags.agentCommand === undefined ? (own.agent ?? main) : COMMAND);
  // A model name applies only to the agent that it was set for.
  const models = [
    gate.model,
    agent === (own.agent ?? configured) ? named?.model : undefined,
    agent === (own.agent ?? configured) ? own.model : undefined,
    agent === main ? flags.model : undefined,
    agent === configured ? config.model : undefined,
  ];
  return { agent, model: models.find((model) => model !== undefined) };
}

/** The settings that override `--agent`, so that a hint can say how to switch agents. */
export function agentOverrides(flags: SharedFlags, config: Config): RoleAgents {
  const pinned = ROLES.filter((role) => config.roles?.[role]?.agent !== undefined);
  return { byCommand: flags.agentCommand !== undefined, pinned };
}

/** Looks each role's agent up when it is first needed, so that a run with nothing to do needs none. */
export function agentsFrom(flags: SharedFlags, config: Config): Run['agentsFor'] {
  const adapters = new Map<string | null, Agent['adapter']>();
  const adapter = (name: string | null): Agent['adapter'] => {
    if (!adapters.has(name)) adapters.set(name, adapterFor(name, flags, config));
    return adapters.get(name) as Agent['adapter'];
  };
  const chosen = new Map<string, ReturnType<typeof agentOf>>();
  return (role, named) => {
    const key = `${role} ${named?.agent} ${named?.model}`;
    const { agent, model } = chosen.get(key) ?? agentOf(role, flags, config, named);
    chosen.set(key, { agent, model });
    const fallbacks = (config.fallback ?? []).filter((name) => name !== agent);
    return [{ adapter: adapter(agent), model }, ...fallbacks.map((name) => ({ adapter: adapter(name) }))];
  };
}

/** Throws unless the agents of these roles are installed, are new enough, and report the usage that the budgets need. */
export async function requireAgents(
  flags: SharedFlags,
  { config, appRoot }: Pick<Project, 'config' | 'appRoot'>,
  steps: { role: Role }[],
): Promise<void> {
  const run = {
    agentsFor: agentsFrom(flags, config),
    settings: settingsFrom(flags, config),
    project: { appRoot },
    env: flags.env ?? {},
  };
  const roles = steps.map(({ role }) => role);
  await checkAgents(run, roles);
}

function adapterFor(name: string | null, flags: SharedFlags, config: Config): Agent['adapter'] {
  const otherwise = 'or give any program as the agent with --agent-command "CMD".';
  if (name === null) {
    throw new UserError('agent', {
      message: `No agent was found on PATH (looked for ${BUILT_IN_AGENTS.join(', ')}).`,
      hint: `Install one and log in, ${otherwise}`,
    });
  }
  const given = name === COMMAND && flags.agentCommand !== undefined;
  const options: AgentOptions = given ? { command: flags.agentCommand } : (config.agents?.[name] ?? {});
  const adapter = createAdapter(name, options);
  if (isInstalled(name, options, flags.env)) return adapter;
  throw new UserError('agent', {
    message: `The agent "${name}" needs the program ${options.wrap?.[0] ?? name}, which is not on PATH.`,
    hint: `Install it, ${otherwise}`,
  });
}
