import { loadSkills, skillPath } from '../agents/prompts/skills.ts';
import type { WorkflowName } from '../model/events.ts';
import type { Schedule } from '../model/plan-reports.ts';
import type { Role } from '../model/records.ts';
import type { PlannedSending } from '../model/remote.ts';
import type { Project } from '../project/project.ts';
import { UserError } from '../system/errors.ts';
import { mask } from '../system/mask.ts';
import { scheduleJson, scheduleText } from '../views/schedule.ts';
import { plannedSendingText } from '../views/wording/remote.ts';
import type { SharedFlags } from './flags.ts';
import { agentOf, agentsFrom } from './role-agents.ts';

export function printSchedules(
  schedules: Schedule[],
  { workspaceRoot }: Project,
  flags: SharedFlags,
  workflow?: WorkflowName,
  remote?: PlannedSending,
): number {
  const text = flags.json
    ? JSON.stringify({ ...scheduleJson(schedules), remote })
    : [
        ...schedules.map((schedule) => scheduleText(schedule, workspaceRoot, workflow).trimEnd()),
        ...(remote ? [plannedSendingText(remote)] : []),
      ].join('\n\n');
  process.stdout.write(`${mask(text)}\n`);
  return 0;
}

/** The implementer's connected MCP servers, if it is installed. */
export async function serversOf(flags: SharedFlags, { config, appRoot }: Project): Promise<string[] | undefined> {
  try {
    const [{ adapter }] = agentsFrom(flags, config)('implement');
    const servers = await adapter.mcpServers(appRoot, new AbortController().signal);
    return servers.filter(({ connected }) => connected).map(({ name }) => name);
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}

/** The agent, model and prompt of the implementer, the reviewer and `otherRoles`. */
export function stepsOf(
  flags: SharedFlags,
  { config, workspaceRoot }: Project,
  otherRoles: Role[] = [],
): Schedule['steps'] {
  const roles: Role[] = flags.review === false ? ['implement'] : ['implement', 'review'];
  const skills = loadSkills(workspaceRoot);
  return [...roles, ...otherRoles].map((role) => ({
    role,
    ...agentOf(role, flags, config),
    skills: [skillPath(skills, role)],
  }));
}
