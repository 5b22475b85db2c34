import type { Problem } from '../../model/problem.ts';
import type { Project } from '../../project/project.ts';
import { type ParkedWork, stillParked } from './parked.ts';
import type { RecordsLocation } from './runs.ts';
import { plansHere, type Survey, type SurveyedPlan, surveyTrees } from './survey.ts';
import { type WorktreeStatus, withWorktrees } from './worktrees.ts';

/** The status of a project, across all of its working trees. */
export interface ProjectStatus extends Pick<Survey, 'live' | 'open'> {
  plans: SurveyedPlan[];
  worktrees: WorktreeStatus[];
  parked: ParkedWork[];
  /** Records that cannot be read. */
  problems: Problem[];
}

export async function gatherStatus(location: RecordsLocation & { project: Project }): Promise<ProjectStatus> {
  const survey = surveyTrees(location);
  const { trees, live, open } = survey;
  const { worktrees, plans, problems } = await withWorktrees(survey, await plansHere(survey));
  const parked = await stillParked(survey, plans);
  const damaged = trees.flatMap(({ error }) => error?.problems ?? []);
  return { plans, live, worktrees, open, parked, problems: [...damaged, ...problems] };
}
