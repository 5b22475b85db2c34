import { listBranches } from '../../git/history/branches.ts';
import type { Problem } from '../../model/problem.ts';
import type { Parked } from '../../model/records.ts';
import type { Project } from '../../project/project.ts';
import type { PlanProgress } from './plans.ts';
import type { Records, RecordsLocation } from './runs.ts';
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

export interface ParkedWork {
  tree: Records;
  plan: string;
  queue: boolean;
  parked: Parked;
}

export async function gatherStatus(location: RecordsLocation & { project: Project }): Promise<ProjectStatus> {
  const survey = surveyTrees(location);
  const { trees, live, open } = survey;
  const { worktrees, plans, problems } = await withWorktrees(survey, await plansHere(survey));
  const parked = await stillParked(survey, plans);
  const damaged = trees.flatMap(({ error }) => error?.problems ?? []);
  return { plans, live, worktrees, open, parked, problems: [...damaged, ...problems] };
}

/** The parked work of every tree, while its branch exists and its plan still has one of its units to build. */
async function stillParked({ repo, trees, stateOf }: Survey, plans: PlanProgress[]): Promise<ParkedWork[]> {
  const unbuilt = trees.flatMap((tree) =>
    [...stateOf(tree).parkedWork.values()]
      .filter(({ left }) => left.size > 0)
      .map(({ plan, workflow, parked }) => ({ tree, plan, queue: workflow === 'queue', parked })),
  );
  const branches = repo && unbuilt.length > 0 ? await listBranches(repo) : new Map();
  return unbuilt.filter(({ plan: path, parked }) => {
    const plan = plans.find((one) => one.path === path && one.state !== 'unreadable');
    return branches.has(parked.branch) && (!plan || plan.left.some((id) => Object.hasOwn(parked.units, id)));
  });
}
