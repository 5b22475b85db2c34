import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readLock } from '../../journal/locks/lock.ts';
import type { Problem } from '../../model/problem.ts';
import { collecting } from '../../system/errors.ts';
import { SharedStore } from '../../workspace/shared-store.ts';
import { readWorktreeRecord, type WorktreeRecord } from '../../workspace/worktree-record.ts';
import type { PlanProgress } from './plans.ts';
import { currentPlan, planIn, type Survey, type SurveyedPlan } from './survey.ts';

export interface WorktreeStatus extends Pick<WorktreeRecord, 'phase' | 'path' | 'branch'> {
  state: 'running' | 'unfinished' | 'ready' | 'merged' | 'missing';
  next: string | null;
}

/** Each phase's worktree, the plans with the worktrees' copies in their place, and the records that do not read. */
export async function withWorktrees(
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
    const isMerged = !tree?.here && hasNoAgentWork(plans[at]);
    // Neither a set-up nor a run that is just starting has named its plan yet.
    const isStarting =
      live.some((run) => run.tree === tree && run.started.workflow === 'phase' && !currentPlan(run)) ||
      (repo && readLock(new SharedStore(repo.commonDir).setupOf(phase).dir));
    const state = isStarting ? 'running' : worktreeState(plan, isMerged);
    const resume = open.find(({ run }) => run.tree === tree) ? plan?.next : null;
    const goOn = resume ?? `phase-run ${phase} --worktree`;
    const finish = `phase-run finish ${phase}`;
    const next = { running: null, unfinished: goOn, missing: goOn, ready: finish, merged: `${finish} --cleanup` }[
      state
    ];
    worktrees.push({ phase, path, branch, state, next });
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
