import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { listBranches } from '../../git/history/branches.ts';
import { readLock } from '../../journal/locks/lock.ts';
import type { Problem } from '../../model/problem.ts';
import type { Parked } from '../../model/records.ts';
import { unnumberedFiles } from '../../plans/phase/find.ts';
import type { Project } from '../../project/project.ts';
import { collecting } from '../../system/errors.ts';
import { SharedStore } from '../../workspace/shared-store.ts';
import { readWorktreeRecord, type WorktreeRecord } from '../../workspace/worktree-record.ts';
import { type Memo, readMemo } from '../finish/state.ts';
import type { PlanProgress } from './plans.ts';
import type { Records, RecordsLocation } from './runs.ts';
import { currentPlan, planIn, plansHere, type Survey, type SurveyedPlan, surveyTrees } from './survey.ts';

/** The status of a project, across all of its working trees. */
export interface ProjectStatus extends Pick<Survey, 'live' | 'open'> {
  plans: SurveyedPlan[];
  worktrees: WorktreeStatus[];
  parked: ParkedWork[];
  /** Records that cannot be read. */
  problems: Problem[];
  /** The files in docs/phases that have no phase number. */
  unnumbered: Problem[];
}

export interface ParkedWork {
  tree: Records;
  plan: string;
  queue: boolean;
  parked: Parked;
}

export interface WorktreeStatus extends Pick<WorktreeRecord, 'phase' | 'path' | 'branch'> {
  state: 'running' | 'unfinished' | 'ready' | 'merged' | 'missing';
  next: string | null;
  /** How its last finish failed, while it is still to be merged. */
  finish?: Memo['failed'];
}

export async function gatherStatus(location: RecordsLocation & { project: Project }): Promise<ProjectStatus> {
  const survey = surveyTrees(location);
  const { trees, live, open } = survey;
  const { worktrees, plans, problems } = await withWorktrees(survey, await plansHere(survey));
  const parked = await stillParked(survey, plans);
  const damaged = trees.flatMap(({ error }) => error?.problems ?? []);
  const unnumbered = collecting([], () => unnumberedFiles(location.project.workspaceRoot)) ?? [];
  return { plans, live, worktrees, open, parked, problems: [...damaged, ...problems], unnumbered };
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

/** Each phase's worktree, the plans with the worktrees' copies in their place, and the records that do not read. */
async function withWorktrees(
  survey: Survey,
  ownPlans: SurveyedPlan[],
): Promise<{ worktrees: WorktreeStatus[]; plans: SurveyedPlan[]; problems: Problem[] }> {
  const { repo, trees, live, open } = survey;
  const plans = [...ownPlans];
  const problems: Problem[] = [];
  const worktrees: WorktreeStatus[] = [];
  for (const record of repo ? worktreeRecords(repo.commonDir, problems) : []) {
    const { phase, path, branch } = record;
    const at = plans.findIndex((plan) => plan.phase === phase);
    const tree = trees.find(({ root }) => root === path);
    const file = join(path, record.plan);
    const plan = existsSync(file) ? await planIn(survey, tree, file) : undefined;
    const memo = repo && collecting(problems, () => readMemo(repo.commonDir, phase));
    const isMerged = !tree?.here && hasNoAgentWork(plans[at]) && !memo?.failed;
    // Neither a set-up nor a run that is just starting has named its plan yet.
    const isStarting =
      live.some((run) => run.tree === tree && run.started.workflow === 'phase' && !currentPlan(run)) ||
      (repo && readLock(new SharedStore(repo.commonDir).setupOf(phase).dir));
    const state = isStarting ? 'running' : worktreeState(plan, isMerged);
    const resume = open.find(({ run }) => run.tree === tree) ? plan?.next : null;
    const goOn = resume ?? `phase-run ${phase} --worktree`;
    const finish = `phase-run finish ${phase}`;
    const ready =
      memo?.failed?.reason === 'conflict' || memo?.resolving?.step === 'agent' ? `${finish} --resolve` : finish;
    const next = { running: null, unfinished: goOn, missing: goOn, ready, merged: `${finish} --cleanup` }[state];
    worktrees.push({
      phase,
      path,
      branch,
      state,
      next,
      ...(state === 'ready' && memo?.failed && { finish: memo.failed }),
    });
    // Until it is merged, the worktree's copy of the plan is the one that tells how far the phase is.
    if (!plan || state === 'merged' || plan.state === 'unreadable') continue;
    const shown = state === 'ready' ? 'waiting' : state === 'running' ? state : plan.state;
    plans.splice(at < 0 ? plans.length : at, 1, { ...plan, next, state: shown });
  }
  return { worktrees, plans, problems };
}

function worktreeState(plan: PlanProgress | undefined, isMerged: boolean): WorktreeStatus['state'] {
  if (!plan) return 'missing';
  if (plan.state === 'running') return 'running';
  if (!hasNoAgentWork(plan)) return 'unfinished';
  return isMerged ? 'merged' : 'ready';
}

/** MANUAL sprints do not hold a merge back. */
function hasNoAgentWork(plan: PlanProgress | undefined): boolean {
  return plan?.state === 'done' || plan?.state === 'waiting';
}

function worktreeRecords(commonDir: string, problems: Problem[]): WorktreeRecord[] {
  const phases = new SharedStore(commonDir).phases();
  return phases.flatMap((phase) => collecting(problems, () => readWorktreeRecord(commonDir, phase)) ?? []);
}
