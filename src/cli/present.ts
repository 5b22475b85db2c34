import { gatherStatus } from '../commands/status/status.ts';
import { statusOf } from '../views/status/model.ts';
import type { Present } from '../views/status/present.ts';
import type { Location } from './location.ts';

/** Reads where the project stands, for `status`, the reports and the viewer. It takes no lock. */
export async function readPresent(location: Location): Promise<Present> {
  const project = await gatherStatus(location);
  const problems = location.configError?.problems.slice(0, 1) ?? [];
  return { project, status: statusOf(project, location.project.workspaceRoot, problems, Date.now()) };
}
