import { existsSync } from 'node:fs';
import type { Repo } from '../../git/repo.ts';
import type { Entry } from '../../model/events.ts';
import { findPlans } from '../../plans/formats.ts';
import type { Project } from '../../project/project.ts';
import type { JobState } from '../../state/job-state.ts';
import { type CommandLine, commandText } from '../../state/resume-command.ts';
import { foldState, type State } from '../../state/state.ts';
import { type PlanContext, type PlanProgress, planProgress } from './plans.ts';
import { endOf, type RecordedRun, type Records, type RecordsLocation, readRecords, resumeCommand } from './runs.ts';

/** What the journals of all working trees say. */
export interface Survey {
  project: Project;
  repo: Repo | null;
  trees: [Records, ...Records[]];
  stateOf(tree?: Records): State;
  live: RecordedRun[];
  /** The open jobs that no process is working on, each with the last run that did. */
  open: { run: RecordedRun; wave: JobState }[];
}

/** `run` is the last that worked on the plan. */
export type SurveyedPlan = PlanProgress & { run?: RecordedRun; resume?: CommandLine };

export function surveyTrees(location: RecordsLocation & { project: Project }): Survey {
  const { project, repo } = location;
  const trees = readRecords(location);
  const states = new Map(trees.map((tree) => [tree, foldState(tree.entries)]));
  const stateOf = (tree?: Records): State => (tree && states.get(tree)) ?? foldState([]);
  const live = trees.flatMap(({ runs }) => runs.filter(({ state }) => state === 'live'));
  const open = trees.flatMap((tree) => {
    if (!tree.root || live.some((run) => run.tree === tree)) return [];
    return [...stateOf(tree).jobs.values()].flatMap((wave) => {
      const opens = (entry: Entry): boolean => entry.job === wave.id && /^wave\.(opened|resumed)$/.test(entry.type);
      const run = tree.runs.findLast(({ entries }) => entries.some(opens));
      return run ? { run, wave } : [];
    });
  });
  return { project, repo, trees, stateOf, live, open };
}

/** Every plan of the tree that the command was started in. */
export async function plansHere(survey: Survey): Promise<SurveyedPlan[]> {
  const { project, trees } = survey;
  const plans: SurveyedPlan[] = [];
  // A step plan or a task list may be anywhere, and then only the journal knows of it.
  const named = new Set(trees[0].runs.flatMap(plansOf));
  for (const path of [...findPlans(project), ...named]) {
    if (!existsSync(path) || plans.some((plan) => plan.path === path)) continue;
    const plan = await planIn(survey, trees[0], path);
    if (!plans.some((other) => other.path === plan.path)) plans.push(plan);
  }
  return plans;
}

/** A plan, with what the runs of its tree are doing or have left of it. */
export async function planIn(survey: Survey, tree: Records | undefined, path: string): Promise<SurveyedPlan> {
  const { project, repo, trees, stateOf, open } = survey;
  const removed = tree?.here ? trees.filter(({ root }) => root === null) : [];
  const lastRun: PlanContext['lastRun'] = (plan) => tree?.runs.findLast((run) => workedOn(run, plan));
  const plan = await planProgress(path, { project, repo, states: [stateOf(tree), ...removed.map(stateOf)], lastRun });
  const run = lastRun(plan.path);
  // An agent that is at work may have ticked the plan, or broken it.
  if (run?.state === 'live' && currentPlan(run) === plan.path) return { ...plan, run, state: 'running', next: null };
  const stopped = open.find(({ wave }) => wave.plan.path === plan.path);
  if (!stopped || plan.state === 'unreadable') return { ...plan, run };
  const resume = resumeCommand(stopped.run);
  return { ...plan, run, state: 'open', resume, next: commandText(resume) };
}

function plansOf({ entries, started }: RecordedRun): string[] {
  if (started.workflow === 'verify') return [];
  return entries.flatMap((entry) => (entry.type === 'plan.scheduled' ? entry.schedule.plan.path : []));
}

export function currentPlan({ entries }: RecordedRun): string | undefined {
  return entries.findLast((entry) => entry.type === 'plan.scheduled')?.schedule.plan.path;
}

/** A run that was refused leaves the plan as the one before it did. */
function workedOn(run: RecordedRun, plan: string): boolean {
  return endOf(run)?.exitCode !== 2 && plansOf(run).includes(plan);
}
