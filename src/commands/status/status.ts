import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { listBranches } from '../../git/history/branches.ts';
import { isAncestor } from '../../git/history/head.ts';
import type { Repo } from '../../git/repo.ts';
import { readLock } from '../../journal/locks/lock.ts';
import type { Problem } from '../../model/problem.ts';
import type { Parked } from '../../model/records.ts';
import { unnumberedFiles } from '../../plans/phase/find.ts';
import type { Project } from '../../project/project.ts';
import { collecting } from '../../system/errors.ts';
import { SharedStore } from '../../workspace/shared-store.ts';
import { idOf, startCommand, type WorktreeRecord, worktreeRecords } from '../../workspace/worktree-record.ts';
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

export interface WorktreeStatus extends Pick<WorktreeRecord, 'phase' | 'list' | 'path' | 'branch'> {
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

/** Each worktree, the plans with the worktrees' copies in their place, and the records that do not read. */
async function withWorktrees(
  survey: Survey,
  ownPlans: SurveyedPlan[],
): Promise<{ worktrees: WorktreeStatus[]; plans: SurveyedPlan[]; problems: Problem[] }> {
  const { repo, trees, live, open } = survey;
  const plans = [...ownPlans];
  const problems: Problem[] = [];
  const worktrees: WorktreeStatus[] = [];
  for (const record of repo ? worktreeRecords(repo.commonDir, problems) : []) {
    const { phase, list, path, branch } = record;
    const id = idOf(record);
    const at = plans.findIndex((plan) =>
      list ? plan.path === join(survey.trees[0].root ?? '', record.plan) : plan.phase === phase,
    );
    const tree = trees.find(({ root }) => root === path);
    const file = join(path, record.plan);
    const plan = existsSync(file)
      ? await planIn(
          list ? { ...survey, project: { ...survey.project, workspaceRoot: path, repoRoot: path } } : survey,
          tree,
          file,
        )
      : undefined;
    const memo = repo && collecting(problems, () => readMemo(repo.commonDir, id));
    const isMerged = !tree?.here && hasNoAgentWork(plans[at]) && !memo?.failed;
    // Neither a set-up nor a run that is just starting has named its plan yet.
    const isStarting =
      live.some(
        (run) => run.tree === tree && run.started.workflow === (list ? 'queue' : 'phase') && !currentPlan(run),
      ) ||
      (repo && readLock(new SharedStore(repo.commonDir).setupOf(id).dir));
    const isStopped = open.some(({ run }) => run.tree === tree);
    const hasCommits = list && repo ? await hasUnmergedCommits(repo, record) : undefined;
    // A list's commits can be merged while it still has open tasks.
    const isReady = hasCommits && !isStopped && plan && plan.state !== 'running';
    const state = isStarting ? 'running' : isReady ? 'ready' : worktreeState(plan, list ? !hasCommits : isMerged);
    const resume = isStopped ? plan?.next : null;
    const goOn = resume ?? startCommand(record);
    const finish = `phase-run finish ${id}`;
    const ready =
      memo?.failed?.reason === 'conflict' || memo?.resolving?.step === 'agent' ? `${finish} --resolve` : finish;
    const next = { running: null, unfinished: goOn, missing: goOn, ready, merged: `${finish} --cleanup` }[state];
    worktrees.push({
      phase,
      list,
      path,
      branch,
      state,
      next,
      ...(state === 'ready' && memo?.failed && { finish: memo.failed }),
    });
    // Until it is merged, the worktree's copy of the plan is the one that tells how far the phase is.
    if (!plan || state === 'merged' || plan.state === 'unreadable') continue;
    const own = plans[at];
    // A list that is merged so far may have grown since.
    if (list && own && state === 'unfinished' && !isStopped) {
      plans[at] = { ...own, next: own.next && next };
      continue;
    }
    const shown = state === 'ready' && hasNoAgentWork(plan) ? 'waiting' : state === 'running' ? state : plan.state;
    plans.splice(at < 0 ? plans.length : at, 1, { ...plan, next, state: shown });
  }
  return { worktrees, plans, problems };
}

async function hasUnmergedCommits(repo: Repo, { branch, startedFrom }: WorktreeRecord): Promise<boolean> {
  const branches = await listBranches(repo);
  const [tip, base] = [branches.get(branch), branches.get(startedFrom)];
  return tip !== undefined && !(base && (await isAncestor(repo, tip, base)));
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
