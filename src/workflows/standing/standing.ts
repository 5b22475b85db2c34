import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { foldState, type State } from '../../engine/state.ts';
import type { WaveState } from '../../engine/wave-state.ts';
import { listBranches } from '../../git/branches.ts';
import { readLock } from '../../journal/lock.ts';
import { SharedStore } from '../../journal/shared-store.ts';
import { readWorktreeRecord, type WorktreeRecord } from '../../journal/worktrees.ts';
import { findPlans } from '../../plans/formats.ts';
import type { Project } from '../../project/project.ts';
import { type Problem, UserError } from '../../system/errors.ts';
import { resumeCommand } from './commands.ts';
import { type ParkedWork, parkedWork } from './parked.ts';
import { type PlanStanding, planStanding, type Setting } from './plans.ts';
import { endOf, type RecordedRun, type Records, readRecords, type Whereabouts } from './runs.ts';

export interface WorktreeStanding extends Pick<WorktreeRecord, 'phase' | 'path' | 'branch'> {
  state: 'running' | 'unfinished' | 'ready' | 'merged' | 'missing';
  next: string | null;
}

/** Where a project stands, in all of its working trees. */
export interface Standing {
  /** `run` is the last that worked on the plan. */
  plans: (PlanStanding & { run?: RecordedRun })[];
  live: RecordedRun[];
  worktrees: WorktreeStanding[];
  open: { run: RecordedRun; wave: WaveState }[];
  parked: ParkedWork[];
  /** Records that do not read. */
  problems: Problem[];
}

export async function gatherStanding(place: Whereabouts & { project: Project }): Promise<Standing> {
  const { project, repo } = place;
  const trees = readRecords(place);
  const states = new Map(trees.map((tree) => [tree, foldState(tree.entries)]));
  const stateOf = (tree?: Records): State => (tree && states.get(tree)) ?? foldState([]);
  const problems = trees.flatMap(({ error }) => error?.problems ?? []);
  const live = trees.flatMap(({ runs }) => runs.filter(({ state }) => state === 'live'));
  const open = trees.flatMap((tree) => {
    const { wave } = stateOf(tree);
    const run = tree.runs.findLast(({ entries }) => entries.some(({ type }) => /^wave\.(opened|resumed)$/.test(type)));
    return wave && run && tree.root && !live.some((one) => one.tree === tree) ? { run, wave } : [];
  });

  const planIn = async (tree: Records | undefined, path: string): Promise<Standing['plans'][number]> => {
    const removed = tree?.here ? trees.filter(({ root }) => root === null) : [];
    const lastRun: Setting['lastRun'] = (plan) => tree?.runs.findLast((run) => workedOn(run, plan));
    const plan = await planStanding(path, { project, repo, states: [stateOf(tree), ...removed.map(stateOf)], lastRun });
    const run = lastRun(plan.path);
    // An agent that is at work may have ticked the plan, or broken it.
    if (run?.state === 'live' && currentPlan(run) === plan.path) return { ...plan, run, state: 'running', next: null };
    const stopped = open.find(({ wave }) => wave.plan.path === plan.path);
    if (!stopped || plan.state === 'unreadable') return { ...plan, run };
    return { ...plan, run, state: 'open', next: resumeCommand(stopped.run) };
  };
  const plans: Standing['plans'] = [];
  // A step plan or a task list may be anywhere, and then only the journal knows of it.
  const named = new Set(trees[0].runs.flatMap(plansOf));
  for (const path of [...findPlans(project), ...named]) {
    if (!existsSync(path) || plans.some((plan) => plan.path === path)) continue;
    const plan = await planIn(trees[0], path);
    if (!plans.some((other) => other.path === plan.path)) plans.push(plan);
  }

  const worktrees: WorktreeStanding[] = [];
  for (const record of repo ? worktreeRecords(repo.commonDir, problems) : []) {
    const { phase, path, branch } = record;
    const at = plans.findIndex((plan) => plan.phase === phase);
    const tree = trees.find(({ root }) => root === path);
    const file = join(path, record.plan);
    const plan = existsSync(file) ? await planIn(tree, file) : undefined;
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

  const mayHaveParked = repo && trees.some(({ entries }) => entries.some(({ type }) => type === 'park.finished'));
  const branches = mayHaveParked ? await listBranches(repo) : new Map();
  const parked = trees
    .flatMap((tree) => parkedWork(tree, branches))
    .filter((work) => {
      const plan = plans.find(({ path, state }) => path === work.plan && state !== 'unreadable');
      return !plan || plan.left.some((id) => Object.hasOwn(work.parked.units, id));
    });
  return { plans, live, worktrees, open, parked, problems };
}

function worktreeState(plan: PlanStanding | undefined, isMerged: boolean): WorktreeStanding['state'] {
  if (!plan) return 'missing';
  if (plan.state === 'running') return 'running';
  if (!hasNoAgentWork(plan)) return 'unfinished';
  return isMerged ? 'merged' : 'ready';
}

/** MANUAL sprints do not hold a merge back. */
function hasNoAgentWork(plan: PlanStanding | undefined): boolean {
  return plan?.state === 'done' || plan?.state === 'waiting';
}

function plansOf({ entries, started }: RecordedRun): string[] {
  if (started.workflow === 'verify') return [];
  return entries.flatMap((entry) => (entry.type === 'plan.scheduled' ? entry.schedule.plan.path : []));
}

function currentPlan({ entries }: RecordedRun): string | undefined {
  return entries.findLast((entry) => entry.type === 'plan.scheduled')?.schedule.plan.path;
}

/** A run that was refused leaves the plan as the one before it did. */
function workedOn(run: RecordedRun, plan: string): boolean {
  return endOf(run)?.exitCode !== 2 && plansOf(run).includes(plan);
}

function worktreeRecords(commonDir: string, problems: Problem[]): WorktreeRecord[] {
  return new SharedStore(commonDir).phases().flatMap((phase) => {
    try {
      return readWorktreeRecord(commonDir, phase) ?? [];
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      problems.push(...error.problems);
      return [];
    }
  });
}
