import { existsSync, realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Schedule } from '../../model/plan-reports.ts';
import { type StepSource, stepSource } from '../../plans/steps/source.ts';
import type { Project } from '../../project/project.ts';
import { relativePath } from '../../system/files.ts';
import { completionReport } from '../../views/steps/wording.ts';
import { runSteps } from '../../workflows/steps/run.ts';
import { type StepsOptions, stepsSchedule } from '../../workflows/steps/schedule.ts';
import { stepsOf } from '../dry-run.ts';
import { type SharedFlags, switches } from '../flags.ts';
import { requireAgents } from '../role-agents.ts';
import { requireCleanTree, session } from '../session.ts';

export interface StepsFlags extends SharedFlags, Partial<Omit<StepsOptions, 'steps'>> {}

export async function steps(file: string, flags: StepsFlags): Promise<number> {
  const sourceIn = ({ workspaceRoot, appRoot }: Project): StepSource =>
    stepSource(existsSync(file) ? realpathSync(file) : resolve(file), { appDir: relativePath(workspaceRoot, appRoot) });
  const scheduleIn = (project: Project): Schedule => {
    const source = sourceIn(project);
    return stepsSchedule(project, source.read(), source.model().status === 'completed', optionsFrom(flags, project));
  };
  return session(flags, {
    workflow: 'steps',
    async preflight(project, repo) {
      const schedule = scheduleIn(project);
      if (flags.commit) await requireCleanTree(repo, (path, root) => resolve(root, path) === schedule.plan.path);
      if (schedule.waves.length > 0) await requireAgents(flags, project, schedule.steps);
    },
    schedules: async ({ project }) => [scheduleIn(project)],
    work: (run) => runSteps(run, sourceIn(run.project), optionsFrom(flags, run.project), completionReport),
  });
}

function optionsFrom(flags: StepsFlags, project: Project): StepsOptions {
  return {
    ...switches(flags, 'continue', 'finalize', 'commit', 'allowRed'),
    check: flags.check,
    steps: stepsOf(flags, project).filter(({ role }) => !flags.finalize || role !== 'implement'),
  };
}
