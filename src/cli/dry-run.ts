import { loadSkills, skillPath } from '../agents/prompts/skills.ts';
import type { Schedule, Workflow } from '../journal/events.ts';
import type { Role } from '../journal/records.ts';
import type { Project } from '../project/project.ts';
import { mask } from '../system/mask.ts';
import { scheduleJson, scheduleText } from '../views/schedule.ts';
import { cast } from './casting.ts';
import type { SharedFlags } from './flags.ts';

export function printSchedules(
  schedules: Schedule[],
  { workspaceRoot }: Project,
  flags: SharedFlags,
  workflow?: Workflow,
): number {
  const text = flags.json
    ? JSON.stringify(scheduleJson(schedules))
    : schedules.map((schedule) => scheduleText(schedule, workspaceRoot, workflow).trimEnd()).join('\n\n');
  process.stdout.write(`${mask(text)}\n`);
  return 0;
}

/** Who implements and who reviews, and by which prompts. */
export function stepsOf(flags: SharedFlags, { config, workspaceRoot }: Project): Schedule['steps'] {
  const roles: Role[] = flags.review === false ? ['implement'] : ['implement', 'review'];
  const skills = loadSkills(workspaceRoot);
  return roles.map((role) => ({ role, ...cast(role, flags, config), skills: [skillPath(skills, role)] }));
}
