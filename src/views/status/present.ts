import { basename } from 'node:path';
import { isBuilding, takenBack } from '../../commands/status/runs.ts';
import type { ProjectStatus } from '../../commands/status/status.ts';
import type { SurveyedPlan } from '../../commands/status/survey.ts';
import type { Entry } from '../../model/events.ts';
import type { PlanRef } from '../../model/plan-reports.ts';
import { type UnitJson, unitState } from '../../model/unit.ts';
import { hasFlag } from '../../state/resume-command.ts';
import type { RunSummary } from '../../state/run-summary.ts';
import type { Status } from './model.ts';
import { nextStepFor } from './next.ts';
import type { Since, TakenBack } from './outcome.ts';

// A run's entries tell how it ended. The plans, the worktrees and later runs tell what has become of its work.

/** The project now: what `status` gathered, and what it says of that. */
export interface Present {
  project: ProjectStatus;
  status: Status;
}

/** `later` are the runs of the same tree that came after it. */
export function takenBackIn(later: { entries: Entry[] }[]): TakenBack[] {
  const next = later.findIndex(({ entries }) => isBuilding(entries));
  return later.slice(0, next < 0 ? undefined : next).flatMap(({ entries }) => takenBack(entries) ?? []);
}

/** A run that is over, brought up to date: its summary with each task as its plan now has it, and what happened since. */
export function upToDate(
  summary: RunSummary,
  later: { entries: Entry[] }[],
  present?: Present,
): { summary: RunSummary; since: Since } {
  const since: Since = { takenBack: takenBackIn(later) };
  if (later.some(({ entries }) => isBuilding(entries))) return { summary, since: { ...since, next: null } };
  const inWorktree = hasFlag(summary.command?.argv ?? [], '--worktree');
  const planNow = (ref: PlanRef): SurveyedPlan | undefined =>
    present?.project.plans.find(({ path }) => path === ref.path) ??
    // Once a worktree is merged, the main checkout's copy of the plan takes the place of its own.
    present?.project.plans.find(({ path }) => inWorktree && basename(path) === basename(ref.path));
  const plans = summary.plans.flatMap(({ plan }) => planNow(plan) ?? []);
  if (!present || plans.length === 0) return { summary, since };

  const worktree = inWorktree ? present.status.worktrees.find(({ path }) => path === summary.treeRoot) : undefined;
  const isMerged = worktree ? worktree.state === 'merged' : inWorktree && plans.every(({ state }) => state !== 'open');
  const paths = plans.map(({ path }) => path);
  return {
    summary: withTasksNow(summary, planNow),
    since: {
      ...since,
      next: nextStepFor(present.status, paths, worktree?.path),
      isMerged: isMerged || (worktree?.state === 'ready' ? false : undefined),
    },
  };
}

function withTasksNow(summary: RunSummary, planNow: (ref: PlanRef) => SurveyedPlan | undefined): RunSummary {
  const plans = summary.plans.map((one) => {
    const { checkpoint } = one;
    const now = planNow(one.plan)?.units ?? [];
    const units = checkpoint?.units.map((unit) => unitNow(unit, now)) ?? [];
    return { ...one, checkpoint: checkpoint && { ...checkpoint, units } };
  });
  const { report } = summary;
  const list = report && planNow(report.plan);
  if (!list || list.state === 'unreadable') return { ...summary, plans };
  const forYou = report.forYou?.filter(({ unit }) => list.tasks.some((task) => task.unit === unit));
  const units = report.units.map((unit) => unitNow(unit, list.units));
  return { ...summary, plans, report: { ...report, forYou, units } };
}

function unitNow(unit: UnitJson, now: SurveyedPlan['units']): UnitJson {
  const inPlan = now.find(({ id }) => id === unit.id)?.tasks;
  const tasks = unit.tasks.map((task) => ({
    ...task,
    status: inPlan?.find(({ n }) => n === task.n)?.status ?? task.status,
  }));
  const isSame = tasks.every(({ status }, at) => status === unit.tasks[at]?.status);
  return isSame ? unit : { ...unit, tasks, state: unitState({ tasks }) };
}
