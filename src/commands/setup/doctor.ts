import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { loadSkills } from '../../agents/prompts/skills.ts';
import { type Plan, unitState } from '../../model/unit.ts';
import { CONFIG_FILE } from '../../project/config.ts';
import type { Project } from '../../project/project.ts';
import { UserError } from '../../system/errors.ts';
import { relativePath } from '../../system/files.ts';
import { openProject, ROOTS_ONLY } from '../../workspace/open-project.ts';
import type { Diagnosis } from './diagnosis.ts';
import { type AgentOfRole, examineAgents } from './doctor-agents.ts';
import { examineBrowser, examineChecks, examineGh, examineGit } from './doctor-tools.ts';
import { readPlans } from './read-plans.ts';

/** Looks at all that a run needs. It calls no model, runs no check and writes nothing. */
export async function examine(cwd: string, agentOf: AgentOfRole): Promise<Diagnosis[]> {
  const { project, config } = await examineConfig(cwd);
  const { plans, diagnosis } = examinePlans(project);
  const open = plans
    .map((plan) => ({ ...plan, units: plan.units.filter((unit) => unitState(unit) === 'open') }))
    .filter(({ units }) => units.length > 0);
  const [git, agents, gh] = await Promise.all([
    examineGit(project, open),
    examineAgents(project, agentOf),
    examineGh(project, plans),
  ]);
  return [...git, config, ...agents, examineChecks(project), examineBrowser(project, open), ...gh, diagnosis];
}

async function examineConfig(cwd: string): Promise<{ project: Project; config: Diagnosis }> {
  const name = 'config';
  try {
    const project = await openProject({ cwd, phases: true });
    const { workspaceRoot, appRoot } = project;
    loadSkills(workspaceRoot);
    const file = existsSync(join(workspaceRoot, CONFIG_FILE))
      ? `${CONFIG_FILE} is valid`
      : `no ${CONFIG_FILE}, so the defaults hold`;
    const app = appRoot === workspaceRoot ? '' : `; the app is in ${relativePath(workspaceRoot, appRoot)}`;
    return { project, config: { name, status: 'ok', detail: file + app } };
  } catch (error) {
    if (!(error instanceof UserError) || error.kind !== 'config') throw error;
    const project = await openProject({ cwd, phases: true, ...ROOTS_ONLY });
    const detail = 'it cannot be used, so the lines below assume the defaults';
    return { project, config: { name, status: 'fail', detail, problems: error.problems } };
  }
}

function examinePlans(project: Project): { plans: Plan[]; diagnosis: Diagnosis } {
  const { plans, errors, warnings } = readPlans(project);
  const diagnose = (status: Diagnosis['status'], detail: string, rest?: Partial<Diagnosis>) => ({
    plans,
    diagnosis: { name: 'plans', status, detail, ...rest },
  });
  if (errors.length > 0)
    return diagnose('fail', 'there are errors', {
      problems: errors,
      fix: 'Mend them; `phase-run check` lists them all.',
    });
  if (plans.length === 0) {
    return diagnose('warn', 'none was found', {
      fix: 'Have one drafted with `phase-run new "what to build"`, or get a template with `phase-run init`.',
    });
  }
  const detail = `${plans.length} found, with no errors`;
  if (warnings.length === 0) return diagnose('ok', detail);
  return diagnose('warn', detail, { problems: warnings, fix: '`phase-run check` lists every warning.' });
}
